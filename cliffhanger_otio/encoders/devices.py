"""What the networks run on."""

import os
import threading
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from ..core.errors import InputError

if TYPE_CHECKING:
    import torch

# Two threads on Apple's GPU at once kill the process.
_TURNS = {"mps": threading.RLock()}


def turn_on(device: "torch.device") -> AbstractContextManager[object]:
    """Hold this from putting anything on a device until the result is back from it."""
    return _TURNS.get(device.type) or nullcontext()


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
    native = (
        torch.cpu.get_capabilities().get("avx512_bf16", False)
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkldnn.is_available()
    )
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
