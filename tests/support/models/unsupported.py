"""Models that onnxruntime has no version, operator or kernel for."""

import numpy as np
from onnx import ModelProto

from tests.support.models.blocks import (
    BF16,
    BOOL,
    F32,
    F64,
    I32,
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


@case("kernel-missing")
def where_bool() -> ModelProto:
    """Where selects between bool tensors, which ONNX allows."""
    return model(
        [node("Where", "cond a b", "y")],
        [value(name, BOOL, "batch", 4) for name in ("cond", "a", "b")],
        [value("y", BOOL, "batch", 4)],
    )


@case("kernel-missing")
def where_bool_in_if() -> ModelProto:
    """A bool Where sits in the branch that a true flag does not take."""
    return model(
        [branch(node("And", "a b", "t"), node("Where", "cond a b", "e"), BOOL, 4)],
        [value("flag", BOOL), *(value(name, BOOL, 4) for name in ("cond", "a", "b"))],
        [value("y", BOOL, 4)],
    )


@case("kernel-missing")
def add_bfloat16() -> ModelProto:
    """Add on bfloat16, between Casts so that the inputs are ordinary float32."""
    return model(
        [
            node("Cast", "x", "low", to=BF16),
            node("Add", "low low", "sum"),
            node("Cast", "sum", "y", to=F32),
        ],
        [value("x", F32, "batch", 4)],
        [value("y", F32, "batch", 4)],
    )


@case("kernel-missing")
def conv_double() -> ModelProto:
    """Conv on float64, as exported from a model after `.double()`."""
    return model(
        [node("Conv", "x w", "y", kernel_shape=[3, 3])],
        [value("x", F64, 1, 1, 8, 8)],
        [value("y", F64, 1, 2, 6, 6)],
        [weight("w", 2, 1, 3, 3, dtype=np.float64)],
    )


@case("kernel-missing")
def erf_double_in_loop() -> ModelProto:
    """Erf on float64 in a Loop body."""
    return model(
        [loop([node("Erf", "acc", "acc_out")], "x", "y", F64, 4)],
        [value("x", F64, 4)],
        [value("y", F64, 4)],
        loop_constants(),
    )


@case("ir-version-too-new")
def ir_too_new() -> ModelProto:
    """A plain opset-17 graph stamped with IR version 15."""
    return dense(ir_version=15)


@case("opset-too-new")
def opset_too_new() -> ModelProto:
    """A plain graph stamped with opset 29, which onnx 1.24 writes by default."""
    return dense(opset=29)


@case("op-unregistered")
def op_not_in_opset() -> ModelProto:
    """Trilu (since opset 14) in a model that declares opset 13."""
    return model(
        [node("Trilu", "x", "y")], [value("x", F32, 4, 4)], [value("y", F32, 4, 4)], opset=13
    )


@case("op-unregistered")
def custom_domain_op() -> ModelProto:
    """An operator from a plug-in domain whose library is not registered."""
    return model(
        [node("Relu", "x", "h"), node("FusedSwish", "h", "y", domain="com.example")],
        [value("x", F32, 1, 4)],
        [value("y", F32, 1, 4)],
        domains={"com.example": 1},
    )


@case("op-unregistered")
def tensorrt_plugin_op() -> ModelProto:
    """A TensorRT plug-in node placed in the default domain."""
    return model(
        [node("BatchedNMSDynamic_TRT", "boxes scores", "count")],
        [value("boxes", F32, 1, 8, 4), value("scores", F32, 1, 8, 2)],
        [value("count", I32, 1, 1)],
    )
