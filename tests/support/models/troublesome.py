"""Valid models on which onnxruntime 1.32 itself goes wrong, or never ends."""

import numpy as np
from onnx import ModelProto

from tests.support.models.blocks import F32, F64, I32, I64, const, loop, model, node, value


def crashing() -> ModelProto:
    """The smallest integer divided by -1 traps on x86."""
    return model(
        [node("Mul", "x smallest", "a"), node("Neg", "x", "b"), node("Div", "a b", "y")],
        [value("x", I32, 1)],
        [value("y", I32, 1)],
        [const("smallest", -(2**31), np.int32)],
    )


def crashing_on_old_releases() -> ModelProto:
    """The same trap in Mod, which 1.17 has and 1.32 does not."""
    return model(
        [node("Mul", "x smallest", "a"), node("Neg", "x", "b"), node("Mod", "a b", "y")],
        [value("x", I64, 4)],
        [value("y", I64, 4)],
        [const("smallest", -(2**63))],
    )


def hanging() -> ModelProto:
    return model(
        [loop([node("Neg", "acc", "acc_out")], "x", "y", F32, 4)],
        [value("x", F32, 4)],
        [value("y", F32, 4)],
        [const("trips", 2**62), const("always", True, np.bool_)],
    )


def refused_by_the_optimizer() -> ModelProto:
    """The fusion of Relu and Clip does not expect float64."""
    return model(
        [node("Relu", "x", "r"), node("Clip", "r low high", "y")],
        [value("x", F64, 4)],
        [value("y", F64, 4)],
        [const("low", -1, np.float64), const("high", 6, np.float64)],
    )


def changed_by_the_optimizer() -> ModelProto:
    """The fusion of Transpose and MatMul loses the transposition when the other is a vector."""
    return model(
        [node("Transpose", "x", "t"), node("MatMul", "t v", "y")],
        [value("x", F32, 4, 4), value("v", F32, 4)],
        [value("y", F32, 4)],
    )
