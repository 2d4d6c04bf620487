"""Linear layers in 8-bit integers, for encoders on processors without bfloat16."""

import math
from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from ..core.spans import Floats
from .devices import onnx_session

BLOCK = 64
"""The length of an input is a multiple of this."""
# Without VNNI, two products are summed in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_LEAST_SCALE = 1e-12
_ROWS_AT_ONCE = 256  # Their intermediate values stay in the processor's cache.


def quantise(
    network: torch.nn.Module, *, spare: Collection[torch.nn.Module] = (), stored: Path | None = None
) -> None:
    """Replace each linear layer but those to `spare`.

    Mapped weights stay in memory once they are read. Given the safetensors file that has them
    `stored` under the network's own names, they are read from that, a layer at a time.
    """
    names = {id(parameter): name for name, parameter in network.named_parameters()}

    def read(parameter: torch.Tensor) -> Floats:
        if stored is None:
            return parameter.detach().numpy()
        with safe_open(stored, "pt") as file:
            return np.asarray(file.get_tensor(names[id(parameter)]))

    for path, layer in list(network.named_modules()):
        if isinstance(layer, torch.nn.Linear) and layer not in spare:
            bias = None if layer.bias is None else read(layer.bias)
            network.set_submodule(path, Int8Linear(read(layer.weight), bias))


class Int8Linear(torch.nn.Module):
    """Each row of the input, and of the weights, is rotated and then gets a scale of its own."""

    def __init__(self, weights: Floats, bias: Floats | None = None) -> None:
        super().__init__()
        self._outputs, inputs = weights.shape
        rounded, scales = zip(*map(_rounded, _in_parts(weights)), strict=True)
        constants = {
            "weights": np.concatenate(rounded).T,
            "scales": np.concatenate(scales),
            "bias": np.zeros(self._outputs, np.float32) if bias is None else bias,
            "rotation": _rotation(),
            "as_blocks": np.array([-1, BLOCK], np.int64),
            "as_rows": np.array([-1, inputs], np.int64),
            "least": np.array(_LEAST_SCALE, np.float32),
            "step": np.array(1 / 127, np.float32),
            "zero": np.array(128, np.uint8),
        }
        node = helper.make_node
        steps = [
            node("Reshape", ["x", "as_blocks"], ["blocks"]),
            node("MatMul", ["blocks", "rotation"], ["rotated_blocks"]),
            node("Reshape", ["rotated_blocks", "as_rows"], ["rotated"]),
            node("Abs", ["rotated"], ["sizes"]),
            node("ReduceMax", ["sizes"], ["largest"], axes=[1]),
            node("Add", ["largest", "least"], ["row_scales"]),
            node("Div", ["rotated", "row_scales"], ["scaled"]),
            node("QuantizeLinear", ["scaled", "step", "zero"], ["bytes"]),
            node(
                "MatMulIntegerToFloat",
                ["bytes", "weights", "step", "scales", "zero"],
                ["scaled_product"],
                domain="com.microsoft",
            ),
            node("Mul", ["scaled_product", "row_scales"], ["product"]),
            node("Add", ["product", "bias"], ["y"]),
        ]
        x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
        stored = [numpy_helper.from_array(value, name) for name, value in constants.items()]
        model = helper.make_model(
            helper.make_graph(steps, "linear", [x], [y], stored),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        self._session = onnx_session(model.SerializeToString())

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.numpy().reshape(-1, x.shape[-1])
        parts = [self._session.run(["y"], {"x": part})[0] for part in _in_parts(rows)]
        y = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return torch.from_numpy(y.reshape(*x.shape[:-1], self._outputs))


def _in_parts(rows: Floats) -> list[Floats]:
    return [rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE)]


def _rounded(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    rotated = (weights.reshape(-1, BLOCK) @ _rotation()).reshape(weights.shape)
    scales = np.abs(rotated).max(axis=1) / _LARGEST_WEIGHT + _LEAST_SCALE
    return np.rint(rotated / scales[:, None]).astype(np.int8), scales


@cache
def _rotation() -> Floats:
    """Hadamard's. It changes no product, and spreads an outlier that would set its row's scale."""
    places = np.arange(BLOCK)
    signs = (-1.0) ** np.bitwise_count(places[:, None] & places)
    return np.asarray(signs / math.sqrt(BLOCK), np.float32)
