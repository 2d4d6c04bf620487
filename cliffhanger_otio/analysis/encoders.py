"""The pretrained encoders: where their files are, and what they run on."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
        offline = os.environ.get(FOLDER_VARIABLE)
        return self._offline_folder(Path(offline).expanduser()) if offline else self.hub_folder()

    def hub_folder(self) -> Path:
        """The files in the Hugging Face cache. The network is touched only if some are missing."""
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.name, file) for file in self.files]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
        return self._download()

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
                "Delete this folder, and fetch it again."
            ) from error
        finally:
            logging.set_verbosity(verbosity)
            if had_bars:
                logging.enable_progress_bar()
        return network.to(device).eval()

    def _offline_folder(self, root: Path) -> Path:
        folder = root / self.name
        if not all((folder / file).is_file() for file in self.files):
            raise ModelError(
                f"{folder}: the encoder is missing or incomplete. Run `cliffhanger fetch FOLDER` "
                f"on a machine with internet, or unset {FOLDER_VARIABLE}."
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
    native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def onnx_session(model: str | bytes) -> Any:
    """An ONNX Runtime session that runs on the calling thread, and reports to nobody."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
