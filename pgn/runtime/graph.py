"""Writing an ONNX graph as plain Python, and running it in ONNX Runtime.

    g = Graph()
    program = g.compile(y=g.Softmax(g.input("x") @ weight + 1.0))
    program(x=array)["y"]

A capitalised method is the operator of that name: https://onnx.ai/onnx/operators/
"""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

# By default it reports its use to Microsoft. It reads this as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Arrays = dict[str, NDArray[Any]]

_OPSETS = {"": 21, "com.microsoft": 1}  # Python 3.10's last ONNX Runtime lacks parts of 23
_MICROSOFTS = {"DynamicQuantizeLSTM", "FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}
_LARGEST_INLINE = 1024  # weights stay outside the graph's own bytes, which may not pass 2 GB


def _operator(name: str, reflected: bool = False) -> Callable[["Value", Any], "Value"]:
    return lambda a, b: a.graph.apply(name, *((b, a) if reflected else (a, b)))


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor that the graph will compute."""

    graph: "Graph"
    name: str

    __add__, __sub__, __rsub__ = _operator("Add"), _operator("Sub"), _operator("Sub", True)
    __mul__, __truediv__, __matmul__ = _operator("Mul"), _operator("Div"), _operator("MatMul")

    def reshape(self, *shape: int) -> "Value":
        """A 0 keeps that dimension's size."""
        return self.graph.Reshape(self, shape)

    def permute(self, *order: int) -> "Value":
        return self.graph.Transpose(self, perm=order)

    def clamp(self, min: float | None = None, max: float | None = None) -> "Value":
        return self.graph.Clip(self, min, max)

    def sigmoid(self) -> "Value":
        """The operator of that name is rough near 0, where a gate's small values matter."""
        return self.graph.Reciprocal(self.graph.Exp(self.graph.Neg(self)) + 1.0)

    def sum(self) -> "Value":
        """Over the last dimension, which is kept. So is `amax`."""
        return self.graph.ReduceSum(self, [-1])

    def amax(self) -> "Value":
        return self.graph.ReduceMax(self, [-1])

    def float(self) -> "Value":
        return self.graph.Cast(self, to=TensorProto.FLOAT)

    def long(self) -> "Value":
        return self.graph.Cast(self, to=TensorProto.INT64)

    def through(self, layer: Any) -> "Value":
        """An nn.Linear, exactly."""
        y = self @ layer.weight.T
        return y if layer.bias is None else y + layer.bias

    def chunk(self, count: int, axis: int = -1) -> list["Value"]:
        return self.graph.node("Split", [self], count, axis=axis, num_outputs=count)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, int] = {}
        self._constants: Arrays = {}

    def input(self, name: str, dtype: DTypeLike = np.float32) -> Value:
        self._inputs[name] = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return Value(self, name)

    def constant(self, value: Any) -> Value:
        """A tensor, an array, a number or a list of them. Python's floats become float32."""
        array = np.asarray(value.detach() if isinstance(value, torch.Tensor) else value, order="C")
        name = f"constant{len(self._constants)}"
        self._constants[name] = array.astype(np.float32) if array.dtype == float else array
        return Value(self, name)

    def node(self, operator: str, inputs: Any, outputs: int, **attributes: Any) -> list[Value]:
        """An input may be a constant, or None where the operator can do without it."""
        given = [x if x is None or isinstance(x, Value) else self.constant(x) for x in inputs]
        results = [f"{operator}{len(self._nodes)}.{index}" for index in range(outputs)]
        domain = "com.microsoft" if operator in _MICROSOFTS else ""
        names = [x.name if x else "" for x in given]
        self._nodes.append(helper.make_node(operator, names, results, domain=domain, **attributes))
        return [Value(self, name) for name in results]

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        return self.node(operator, inputs, 1, **attributes)[0]

    def __getattr__(self, operator: str) -> Callable[..., Value]:
        if not operator[0].isupper():
            raise AttributeError(operator)
        return partial(self.apply, operator)

    def compile(self, threaded: bool = False, **outputs: Value) -> "Program":
        """`threaded` gives it as many threads as torch has. A small graph is quicker with one."""
        large = {name: a for name, a in self._constants.items() if a.size > _LARGEST_INLINE}
        graph = helper.make_graph(
            self._nodes,
            "pgn",
            [helper.make_tensor_value_info(*named, None) for named in self._inputs.items()],
            [helper.make_empty_tensor_value_info(value.name) for value in outputs.values()],
            [
                _placeholder(name, array) if name in large else numpy_helper.from_array(array, name)
                for name, array in self._constants.items()
            ],
        )
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return Program(model.SerializeToString(), large, list(outputs), threaded)


class Program:
    """A graph that is ready to run, from any number of threads."""

    def __init__(self, model: bytes, weights: Arrays, outputs: list[str], threaded: bool) -> None:
        self._model, self._outputs, self._threaded = model, outputs, threaded
        self._weights = {n: onnxruntime.OrtValue.ortvalue_from_numpy(a) for n, a in weights.items()}
        self._sessions: dict[int, Any] = {}
        self._lock = threading.Lock()
        self._session()

    def __call__(self, **inputs: NDArray[Any]) -> Arrays:
        # Sharp attention is full of denormal numbers, on which x86 is ten times slower.
        torch.set_flush_denormal(True)  # for this thread, and so for ONNX Runtime too
        try:
            return dict(zip(self._outputs, self._session().run(None, inputs), strict=True))
        finally:
            torch.set_flush_denormal(False)

    def _session(self) -> Any:
        """A session's threads do not survive a fork, so a forked worker opens its own."""
        owner = os.getpid() if self._threaded else 0
        if owner not in self._sessions:
            with self._lock:
                self._sessions[owner] = self._sessions.get(owner) or self._open()
        return self._sessions[owner]

    def _open(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads() if self._threaded else 1
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.set_denormal_as_zero", "1")
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
        options.log_severity_level = 3
        options.add_external_initializers(list(self._weights), list(self._weights.values()))
        session = onnxruntime.InferenceSession(self._model, options, ["CPUExecutionProvider"])
        torch.set_flush_denormal(False)  # the first session leaves it on for the caller
        return session


def _placeholder(name: str, array: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="memory")
    return tensor
