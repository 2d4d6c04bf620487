"""The pretrained encoders: where their files are, and that they are whole."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.cache import digest
from ..core.errors import ModelError
from ..core.files import checksum
from ..core.progress import log
from .devices import turn_on
from .pins import PINS

if TYPE_CHECKING:
    import torch

FOLDER_VARIABLE = "CLIFFHANGER_ENCODERS"


@dataclass(frozen=True)
class Encoder:
    """A model on the Hugging Face hub, and the files of it that are used. `PINS` names each."""

    name: str
    files: tuple[str, ...]
    megabytes: int

    @property
    def identity(self) -> str:
        """What belongs in the key of anything that the encoder makes."""
        return f"{self.name}@{PINS[self.name].revision}"

    def folder(self) -> Path:
        """Its files, all intact. A damaged one may well load, and give wrong results."""
        root = offline_root()
        folder = root / self.name if root else self._hub_folder()
        for path in (folder / file for file in self.files):
            if not self._intact_when_last_written(path):
                fault = "damaged" if os.path.lexists(path) else "missing or incomplete"
                remedy = (
                    f"Run `cliffhanger fetch` with internet, unset {FOLDER_VARIABLE}, or copy "
                    "the folder again from a machine that ran `cliffhanger fetch FOLDER`."
                    if root
                    else "Run `cliffhanger fetch` to mend it."
                )
                raise ModelError(f"{path}: the {PINS[self.name].role} encoder is {fault}. {remedy}")
        return folder

    def is_intact(self, path: Path) -> bool:
        """Whether one of its files is byte for byte as published. Reads all of it."""
        try:
            return checksum(path) == PINS[self.name].checksums[path.name]
        except OSError:
            return False

    def fetch(self, file: str) -> Path:
        """One file in the Hugging Face cache, downloaded if it is missing or damaged."""
        path = self._cached(file) or self._download(file)
        if not self.is_intact(path):
            log.info("%s is damaged, so it is downloaded again.", path)
            if not self.is_intact(self._download(file, again=True)):
                raise ModelError(
                    f"{path}: the download is not the published file. Check the disk and any "
                    "proxy, then run `cliffhanger fetch` again."
                )
        return path

    def load(self, architecture: Any, device: "torch.device", dtype: "torch.dtype") -> Any:
        """The part of the weights that a `transformers` class uses, ready for inference."""
        from transformers.utils import logging

        folder = self.folder()
        verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            network = architecture.from_pretrained(folder, dtype=dtype, local_files_only=True)
        except Exception as error:  # Each file's reader has errors of its own.
            raise ModelError(
                f"{folder}: the encoder cannot be loaded ({type(error).__name__}). "
                "Run `cliffhanger fetch` to check its files. If they are intact, free some "
                "memory, or install cliffhanger again."
            ) from error
        finally:
            logging.set_verbosity(verbosity)
            if had_bars:
                logging.enable_progress_bar()
        with turn_on(device):
            return network.to(device).eval()

    def _intact_when_last_written(self, path: Path) -> bool:
        """Weights take seconds to read, so an empty file notes each that has passed."""
        from huggingface_hub import cached_assets_path

        note = None
        with suppress(OSError, ValueError):
            status = path.stat()
            written = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            notes = cached_assets_path("cliffhanger", subfolder="intact")
            note = notes / digest(self.identity, path.resolve(), written)
            if note.exists():
                return True
        intact = self.is_intact(path)
        if intact and note:
            with suppress(OSError):
                note.touch()
        return intact

    def _hub_folder(self) -> Path:
        """The network is touched only if files are missing."""
        paths = [self._cached(file) or self._download(file) for file in self.files]
        return paths[0].parent

    def _cached(self, file: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.name, file, revision=PINS[self.name].revision)
        return Path(found) if isinstance(found, str) else None

    def _download(self, file: str, *, again: bool = False) -> Path:
        from huggingface_hub import hf_hub_download

        if file.endswith(".safetensors") and not again:
            log.info("Downloading %s (%d MB). This happens once.", self.name, self.megabytes)
        revision = PINS[self.name].revision
        try:
            return Path(hf_hub_download(self.name, file, revision=revision, force_download=again))
        except Exception as error:  # The client passes on its transport's errors as they are.
            raise ModelError(
                f"{self.name}: cannot be downloaded ({type(error).__name__}). Check the connection "
                f"and free space, or set {FOLDER_VARIABLE} to a folder from `cliffhanger fetch`."
            ) from error


def offline_root() -> Path | None:
    """The folder of encoders that the user has set, if any."""
    setting = os.environ.get(FOLDER_VARIABLE)
    return Path(setting).expanduser() if setting else None
