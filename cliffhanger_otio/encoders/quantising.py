"""Faster stand-ins for the linear layers of an encoder that runs on the processor."""

import numpy as np
import torch

from .devices import onnx_session

# Activations get a scale for each block. SigLIP has outliers, which ruin one for the whole tensor.
_BLOCK = 128


class _Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        from onnx import TensorProto, helper, numpy_helper

        super().__init__()
        outputs, inputs = linear.weight.shape
        blocks = linear.weight.detach().numpy().reshape(outputs, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        constants = {
            "weights": (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8),
            "scales": scales,
            "bias": linear.bias.detach().numpy(),
        }
        product = helper.make_node(
            "MatMulNBits",
            ["x", "weights", "scales", "", "", "bias"],
            ["y"],
            domain="com.microsoft",
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )
        x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
        stored = [numpy_helper.from_array(value, name) for name, value in constants.items()]
        model = helper.make_model(
            helper.make_graph([product], "linear", [x], [y], stored),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        self._session = onnx_session(model.SerializeToString())

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.from_numpy(self._session.run(None, {"x": x.numpy()})[0])


def quantise(network: torch.nn.Module) -> None:
    """To 8-bit integers, for processors without bfloat16."""
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, _Int8Linear(child))
