"""Models that break the ONNX specification."""

import numpy as np
from onnx import ModelProto

from tests.support.models.blocks import (
    BOOL,
    F16,
    F32,
    I64,
    branch,
    dense,
    loop,
    loop_constants,
    model,
    node,
    value,
    weight,
)
from tests.support.models.registry import case


@case("graph-invalid")
def fp16_unsorted() -> ModelProto:
    """A float16 converter appended the input Cast after its consumer."""
    return model(
        [
            node("MatMul", "x_half w", "y_half"),
            node("Cast", "x", "x_half", to=F16, name="graph_input_cast0"),
            node("Cast", "y_half", "y", to=F32, name="graph_output_cast0"),
        ],
        [value("x", F32, "batch", 8)],
        [value("y", F32, "batch", 4)],
        [weight("w", 8, 4, dtype=np.float16)],
    )


@case("graph-invalid")
def fp16_unsorted_in_loop() -> ModelProto:
    """A float16 converter appended a Cast after its consumer in a Loop body."""
    body = [
        node("Sqrt", "wide", "root"),
        node("Cast", "acc", "wide", to=F32),
        node("Cast", "root", "acc_out", to=F16),
    ]
    return model(
        [loop(body, "x", "y", F16, 4)], [value("x", F16, 4)], [value("y", F16, 4)], loop_constants()
    )


@case("graph-invalid")
def cycle() -> ModelProto:
    """Graph surgery wired a Relu's output back into the Add that feeds it."""
    return model(
        [node("Add", "x r", "s"), node("Relu", "s", "r"), node("Sigmoid", "r", "y")],
        [value("x", F32, 1, 4)],
        [value("y", F32, 1, 4)],
    )


@case("graph-invalid")
def duplicate_output_names() -> ModelProto:
    """Two merged graphs both write a value named `h`."""
    return model(
        [node("Relu", "x", "h"), node("Tanh", "x", "h"), node("Add", "h x", "y")],
        [value("x", F32, 1, 4)],
        [value("y", F32, 1, 4)],
    )


@case("graph-invalid")
def duplicate_node_names() -> ModelProto:
    """Converting to float16 twice left two nodes with one name."""
    return model(
        [
            node("Cast", "x", "half", to=F16, name="graph_input_cast0"),
            node("Cast", "half", "y", to=F32, name="graph_input_cast0"),
        ],
        [value("x", F32, 1, 4)],
        [value("y", F32, 1, 4)],
    )


@case("graph-invalid")
def dangling_input() -> ModelProto:
    """An initializer was deleted while an Add still reads it."""
    proto = dense()
    del proto.graph.initializer[1]
    return proto


@case("graph-invalid")
def wrong_shape_annotation() -> ModelProto:
    """A stale value_info says `h` is [1, 5]; it is [1, 4]."""
    return model(
        [node("MatMul", "x w", "h"), node("Add", "h b", "y")],
        [value("x", F32, 1, 8)],
        [value("y", F32, 1, 4)],
        [weight("w", 8, 4), weight("b", 4)],
        value_info=[value("h", F32, 1, 5)],
    )


@case("graph-invalid")
def wrong_output_shape() -> ModelProto:
    """The graph output is declared [1, 1000] after the head was cut to 10 classes."""
    return model(
        [node("MatMul", "x w", "y")],
        [value("x", F32, 1, 8)],
        [value("y", F32, 1, 1000)],
        [weight("w", 8, 10)],
    )


@case("type-constraint")
def fp16_mixed_inputs() -> ModelProto:
    """A float16 conversion missed the bias: Add gets float16 and float32."""
    return model(
        [node("MatMul", "x w", "h"), node("Add", "h b", "y")],
        [value("x", F16, "batch", 8)],
        [value("y", F16, "batch", 4)],
        [weight("w", 8, 4, dtype=np.float16), weight("b", 4)],
    )


@case("type-constraint")
def fp16_mixed_in_if() -> ModelProto:
    """Mul gets float16 and float32 in the branch that a true flag does not take."""
    return model(
        [branch(node("Neg", "x", "t"), node("Mul", "x scale", "e"), F16, 4)],
        [value("flag", BOOL), value("x", F16, 4)],
        [value("y", F16, 4)],
        [weight("scale", 4)],
    )


@case("type-constraint")
def fp16_stale_cast() -> ModelProto:
    """A converter retyped a Cast's output as float16 but left `to` at float32."""
    return model(
        [node("Cast", "mask", "m", to=F32), node("Neg", "m", "y")],
        [value("mask", I64, "batch", 4)],
        [value("y", F32, "batch", 4)],
        value_info=[value("m", F16, "batch", 4)],
    )


@case("type-constraint")
def float_gather_indices() -> ModelProto:
    """Token ids were exported as float32; Gather allows only int32 and int64."""
    return model(
        [node("Gather", "table ids", "y")],
        [value("ids", F32, "batch")],
        [value("y", F32, "batch", 4)],
        [weight("table", 10, 4)],
    )
