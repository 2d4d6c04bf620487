"""Faster stand-ins for the linear layers of an encoder that runs on the processor."""

from collections.abc import Iterator

import numpy as np
import torch

from .encoders import onnx_session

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


class _PackedLinear(torch.nn.Module):
    """Lays its weights out for oneDNN once, where `torch.nn.Linear` does so on every call."""

    def __init__(self, linear: torch.nn.Linear, *, gelu: bool) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach())
        self._bias = linear.bias.detach()
        self._activation: tuple[str, list[float], str] = (
            ("gelu", [], "tanh") if gelu else ("none", [], "")
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        product = torch.ops.mkldnn._linear_pointwise
        result: torch.Tensor = product(x, self._weight, self._bias, *self._activation)
        return result


def quantise(network: torch.nn.Module) -> None:
    """To 8-bit integers, for processors without bfloat16."""
    for parent, name, linear in _linear_layers(network):
        setattr(parent, name, _Int8Linear(linear))


def pack(network: torch.nn.Module) -> None:
    """For bfloat16. The activation of each of SigLIP's MLPs moves into its first layer."""
    for parent, name, linear in _linear_layers(network):
        setattr(parent, name, _PackedLinear(linear, gelu=name == "fc1"))
        if name == "fc1":
            parent.activation_fn = torch.nn.Identity()


def _linear_layers(
    network: torch.nn.Module,
) -> Iterator[tuple[torch.nn.Module, str, torch.nn.Linear]]:
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, torch.nn.Linear):
                yield parent, name, child
