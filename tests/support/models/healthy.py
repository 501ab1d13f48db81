"""Healthy models that look suspicious."""

import numpy as np
from onnx import ModelProto, helper

from tests.support.models.blocks import (
    BOOL,
    F16,
    F32,
    WithData,
    branch,
    const,
    dense,
    dense_external,
    loop,
    loop_constants,
    model,
    node,
    value,
    weight,
)
from tests.support.models.registry import case


@case()
def ok_dynamic_dims() -> ModelProto:
    """Dynamic dimensions with a constant Reshape target that uses 0 and -1."""
    return model(
        [node("Reshape", "x shape", "heads"), node("Softmax", "heads", "y")],
        [value("x", F32, "batch", "sequence", 8)],
        [value("y", F32, "batch", "sequence", 2, 4)],
        [const("shape", [0, -1, 2, 4])],
    )


@case()
def ok_subgraphs() -> ModelProto:
    """Loop and If bodies that read outer values; sibling branches share a name."""
    return model(
        [
            loop([node("Add", "acc x", "acc_out")], "x", "total", F32, 4),
            branch(node("Relu", "total", "out"), node("Neg", "total", "out"), F32, 4),
        ],
        [value("flag", BOOL), value("x", F32, 4)],
        [value("y", F32, 4)],
        loop_constants(),
    )


@case()
def ok_local_function() -> ModelProto:
    """An operator in a private domain that the model itself defines."""
    body = [node("Sigmoid", "a", "gate"), node("Mul", "a gate", "b")]
    swish = helper.make_function(
        "com.example", "FusedSwish", ["a"], ["b"], body, [helper.make_opsetid("", 17)]
    )
    return model(
        [node("FusedSwish", "x", "y", domain="com.example")],
        [value("x", F32, "batch", 4)],
        [value("y", F32, "batch", 4)],
        domains={"com.example": 1},
        functions=[swish],
    )


@case()
def ok_external_data() -> WithData:
    """External weights, with the .data file present."""
    return WithData(*dense_external("ok_external_data"))


@case()
def ok_contrib_op() -> ModelProto:
    """A com.microsoft operator that onnxruntime ships."""
    return model(
        [node("BiasGelu", "x b", "y", domain="com.microsoft")],
        [value("x", F32, "batch", 4)],
        [value("y", F32, "batch", 4)],
        [weight("b", 4)],
        domains={"com.microsoft": 1},
    )


@case()
def ok_old_opset() -> ModelProto:
    """Opset 7 and IR 3, where initializers must also be graph inputs."""
    proto = dense(opset=7, ir_version=3)
    proto.graph.input.extend([value("w", F32, 32, 16), value("b", F32, 16)])
    return proto


@case()
def ok_fp16_on_cpu() -> ModelProto:
    """Float16 Conv and Erf: the x86 CPU provider has no such kernels and adds Casts."""
    return model(
        [node("Conv", "x w", "h", kernel_shape=[3, 3]), node("Erf", "h", "y")],
        [value("x", F16, 1, 1, 8, 8)],
        [value("y", F16, 1, 2, 6, 6)],
        [weight("w", 2, 1, 3, 3, dtype=np.float16)],
    )


@case()
def ok_legacy_layernorm() -> ModelProto:
    """LayerNormalization under opset 13, as onnxruntime's own optimizer writes it."""
    return model(
        [node("LayerNormalization", "x scale", "y")],
        [value("x", F32, "batch", 4)],
        [value("y", F32, "batch", 4)],
        [weight("scale", 4)],
        opset=13,
    )
