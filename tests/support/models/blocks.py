"""Short ways to write small ONNX models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from onnx import (
    FunctionProto,
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    external_data_helper,
    helper,
    numpy_helper,
)

F16, F32, F64 = TensorProto.FLOAT16, TensorProto.FLOAT, TensorProto.DOUBLE
BF16, BOOL = TensorProto.BFLOAT16, TensorProto.BOOL
I32, I64 = TensorProto.INT32, TensorProto.INT64


@dataclass(frozen=True)
class WithData:
    """A model and the bytes of its `<name>.data` file (None: not written)."""

    model: ModelProto
    data: bytes | None


def save(built: ModelProto | WithData | bytes, path: Path) -> Path:
    if isinstance(built, WithData):
        if built.data is not None:
            path.with_name(f"{path.name}.data").write_bytes(built.data)
        built = built.model
    path.write_bytes(built if isinstance(built, bytes) else built.SerializeToString())
    return path


def value(name: str, dtype: int, *shape: int | str) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, dtype, shape)


def const(name: str, data: npt.ArrayLike, dtype: npt.DTypeLike = np.int64) -> TensorProto:
    return numpy_helper.from_array(np.asarray(data, dtype=dtype), name)


def weight(name: str, *shape: int, dtype: npt.DTypeLike = np.float32) -> TensorProto:
    ramp = np.arange(int(np.prod(shape))) * 7 % 17 - 8
    return const(name, ramp.reshape(shape) / 16, dtype)


def node(op: str, inputs: str, output: str, **attrs: Any) -> NodeProto:
    """Make a one-output node; `inputs` is a space-separated list of names."""
    attrs.setdefault("name", f"{op}_{output}")
    return helper.make_node(op, inputs.split(), [output], **attrs)


def model(
    nodes: Sequence[NodeProto],
    inputs: Sequence[ValueInfoProto],
    outputs: Sequence[ValueInfoProto],
    initializers: Sequence[TensorProto] = (),
    *,
    opset: int = 17,
    ir_version: int = 8,
    domains: Mapping[str, int] | None = None,
    value_info: Sequence[ValueInfoProto] = (),
    functions: Sequence[FunctionProto] = (),
) -> ModelProto:
    graph = helper.make_graph(nodes, "main", inputs, outputs, initializers, value_info=value_info)
    opsets = {"": opset, **(domains or {})}
    return helper.make_model(
        graph,
        ir_version=ir_version,
        opset_imports=[helper.make_opsetid(*item) for item in opsets.items()],
        functions=functions,
        producer_name="tests",
    )


def dense(**options: Any) -> ModelProto:
    """A sound dense layer, for the faults that lie outside the graph."""
    return model(
        [node("MatMul", "x w", "h"), node("Add", "h b", "a"), node("Relu", "a", "y")],
        [value("x", F32, "batch", 32)],
        [value("y", F32, "batch", 16)],
        [weight("w", 32, 16), weight("b", 16)],
        **options,
    )


def dense_external(name: str) -> tuple[ModelProto, bytes]:
    """The dense layer with its matrix moved to `<name>.onnx.data`."""
    proto = dense()
    matrix = proto.graph.initializer[0]
    data = matrix.raw_data
    external_data_helper.set_external_data(matrix, f"{name}.onnx.data", 0, len(data))
    matrix.ClearField("raw_data")
    return proto, data


def loop(body: Sequence[NodeProto], state: str, output: str, dtype: int, *shape: int) -> NodeProto:
    """A Loop of `trips` rounds whose body turns `acc` into `acc_out`."""
    graph = helper.make_graph(
        [node("Identity", "go", "go_out"), *body],
        "body",
        [value("i", I64), value("go", BOOL), value("acc", dtype, *shape)],
        [value("go_out", BOOL), value("acc_out", dtype, *shape)],
    )
    return node("Loop", f"trips always {state}", output, body=graph)


def loop_constants() -> list[TensorProto]:
    return [const("trips", 3), const("always", True, np.bool_)]


def branch(then: NodeProto, otherwise: NodeProto, dtype: int, *shape: int) -> NodeProto:
    """An If on `flag` with one node in each branch, giving `y`."""
    then_graph, else_graph = (
        helper.make_graph([only], name, [], [value(only.output[0], dtype, *shape)])
        for only, name in ((then, "then"), (otherwise, "else"))
    )
    return node("If", "flag", "y", then_branch=then_graph, else_branch=else_graph)
