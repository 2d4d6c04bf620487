"""The pretrained encoders: where their files are, and what they run on."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, ModelError
from ..progress import log

if TYPE_CHECKING:
    import torch

FOLDER_VARIABLE = "CLIFFHANGER_ENCODERS"


@dataclass(frozen=True)
class Encoder:
    """A model on the Hugging Face hub, and the files of it that are used."""

    name: str
    files: tuple[str, ...]
    megabytes: int

    def folder(self) -> Path:
        """Where the files are. The network is touched only if some are missing."""
        if offline := os.environ.get(FOLDER_VARIABLE):
            return self._offline_folder(Path(offline).expanduser())
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.name, file) for file in self.files]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
        return self._download()

    def _offline_folder(self, root: Path) -> Path:
        folder = root / self.name
        if not all((folder / file).is_file() for file in self.files):
            raise ModelError(
                f"{folder}: the encoder {self.name} is missing or incomplete. Run "
                f"`cliffhanger fetch FOLDER` on a machine with internet, or unset {FOLDER_VARIABLE}."
            )
        return folder

    def _download(self) -> Path:
        from huggingface_hub import hf_hub_download

        log.info("Downloading %s (%d MB). This happens once.", self.name, self.megabytes)
        try:
            paths = [hf_hub_download(self.name, file) for file in self.files]
        except Exception as error:  # The client passes on its transport's errors as they are.
            raise ModelError(
                f"{self.name}: cannot be downloaded ({type(error).__name__}). Check the connection "
                f"and free space, or set {FOLDER_VARIABLE} to a folder from `cliffhanger fetch`."
            ) from error
        return Path(paths[0]).parent


def pick_device(name: str) -> "torch.device":
    """`auto` is CUDA or Apple's GPU where there is one, and otherwise the processor."""
    import torch

    usable = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    kinds = [kind for kind, present in usable.items() if present]
    if name == "auto":
        return torch.device(kinds[0])
    if name not in kinds:
        raise InputError(f"This machine has no device {name!r}. Use auto, {', '.join(kinds)}.")
    return torch.device(name)


def pick_dtype(device: "torch.device") -> "torch.dtype":
    """The narrowest float that the device computes natively."""
    import torch

    if device.type != "cpu":
        return torch.float16
    native = torch.backends.cpu.get_cpu_capability() == "AVX512" and (
        torch.cpu._is_avx512_bf16_supported()
    )
    return torch.bfloat16 if native else torch.float32
