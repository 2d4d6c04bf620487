"""Turn MediaPipe's two face networks into the ONNX files that the package carries.

    pip install ai-edge-litert
    pip download --no-deps --only-binary :all: --python-version 3.12 mediapipe==0.10.21
    python models/convert_faces.py mediapipe-0.10.21-*.whl

The weights are unchanged. Each result is checked against Google's own interpreter.
"""

import hashlib
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from onnx import TensorProto, helper, numpy_helper

from cliffhanger_otio.encoders.devices import onnx_session

FOLDER = Path(__file__).parents[1] / "cliffhanger_otio/encoders/mediapipe"
NETWORKS = {
    "blazeface.onnx": (
        "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
        "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    ),
    "face_mesh.onnx": (
        "mediapipe/modules/face_landmark/face_landmark.tflite",
        "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    ),
}
KINDS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
CHANNELS_FIRST, CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


class Translation:
    """Pictures go in and come out with their channels last. In between, channels come first."""

    def __init__(self, flatbuffer):
        self.model = schema.ModelT.InitFromPackedBuf(flatbuffer, 0)
        self.graph = self.model.subgraphs[0]
        self.original = Interpreter(
            model_content=flatbuffer,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            experimental_preserve_all_tensors=True,
        )
        self.original.allocate_tensors()
        self.noise = np.random.default_rng(0).random((1, 192, 192, 3), np.float32)
        self.original.set_tensor(self.graph.inputs[0], self.noise)
        self.original.invoke()  # Which also unpacks the sparse weights.
        self.nodes, self.constants = [], []

    def node(self, kind, *inputs, **attributes):
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, array):
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def weights(self, tensor, order=None):
        values = self.original.get_tensor(tensor).transpose(order)
        assert np.array_equal(values, values.astype(np.float16))
        return self.node("Cast", self.constant(values.astype(np.float16)), to=TensorProto.FLOAT)

    def layer(self, kind, operator, made):
        first, *rest = operator.inputs
        options, given = operator.builtinOptions, made[first]
        shape = self.graph.tensors[operator.outputs[0]].shape.tolist()
        if hasattr(options, "padding"):
            padding = "SAME_UPPER" if options.padding == schema.Padding.SAME else "VALID"
            window = {"auto_pad": padding, "strides": [options.strideH, options.strideW]}
        match kind:
            case "CONV_2D":
                kernel, bias = self.weights(rest[0], CHANNELS_FIRST), self.weights(rest[1])
                return self.node("Conv", given, kernel, bias, **window)
            case "DEPTHWISE_CONV_2D":
                kernel, bias = self.weights(rest[0], [3, 0, 1, 2]), self.weights(rest[1])
                return self.node("Conv", given, kernel, bias, group=shape[3], **window)
            case "MAX_POOL_2D":
                size = [options.filterHeight, options.filterWidth]
                return self.node("MaxPool", given, kernel_shape=size, **window)
            case "PRELU":
                return self.node("PRelu", given, self.weights(rest[0], [2, 0, 1]))
            case "ADD":
                return self.node("Add", given, made[rest[0]])
            case "PAD":
                pads = self.original.get_tensor(rest[0])[CHANNELS_FIRST].T.ravel()
                return self.node("Pad", given, self.constant(pads.astype(np.int64)))
            case "RESIZE_BILINEAR":
                size = self.constant(np.array(shape)[CHANNELS_FIRST])
                return self.node("Resize", given, "", "", size, mode="linear")
            case "DEPTH_TO_SPACE":
                return self.node("DepthToSpace", given, blocksize=options.blockSize)
            case "RESHAPE":
                rows = self.node("Transpose", given, perm=CHANNELS_LAST)
                return self.node("Reshape", rows, self.constant(np.array(shape)))
        raise NotImplementedError(kind)

    def translated(self):
        made = {self.graph.inputs[0]: self.node("Transpose", "picture", perm=CHANNELS_FIRST)}
        for operator in self.graph.operators:
            code = self.model.operatorCodes[operator.opcodeIndex]
            kind = KINDS[max(code.builtinCode, code.deprecatedBuiltinCode)]
            if kind not in ("DEQUANTIZE", "DENSIFY"):
                result = self.layer(kind, operator, made)
                is_rectified = getattr(operator.builtinOptions, "fusedActivationFunction", 0)
                made[operator.outputs[0]] = self.node("Relu", result) if is_rectified else result
        graph = helper.make_graph(
            self.nodes,
            "mediapipe",
            [helper.make_tensor_value_info("picture", TensorProto.FLOAT, self.noise.shape)],
            [helper.make_empty_tensor_value_info(made[n]) for n in self.graph.outputs],
            self.constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        results = onnx_session(model.SerializeToString()).run(None, {"picture": self.noise})
        for tensor, ours in zip(self.graph.outputs, results, strict=True):
            theirs = self.original.get_tensor(tensor)
            np.testing.assert_allclose(ours.ravel(), theirs.ravel(), atol=0.01)
        return model


if __name__ == "__main__":
    with ZipFile(sys.argv[1]) as wheel:
        for name, (member, sha256) in NETWORKS.items():
            flatbuffer = wheel.read(member)
            assert hashlib.sha256(flatbuffer).hexdigest() == sha256, f"{member} has changed."
            onnx.save(Translation(flatbuffer).translated(), FOLDER / name)
