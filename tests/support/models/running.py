"""Models that load, and go wrong when they run."""

import numpy as np
from onnx import ModelProto

from tests.support.models.blocks import F16, F32, const, model, node, value, weight
from tests.support.models.registry import case


@case("baked-shape")
def reshape_baked_batch() -> ModelProto:
    """The input's batch is dynamic but Reshape holds batch 1; batch 1 runs."""
    return model(
        [node("Reshape", "x shape", "flat"), node("MatMul", "flat w", "y")],
        [value("x", F32, "batch", 2, 4)],
        [value("y", F32, "batch", 3)],
        [const("shape", [1, 8]), weight("w", 8, 3)],
    )


@case("baked-shape")
def add_baked_sequence() -> ModelProto:
    """A position table was frozen at length 16; lengths 16 and 1 (broadcast) run."""
    return model(
        [node("Add", "x positions", "y")],
        [value("x", F32, "batch", "sequence", 4)],
        [value("y", F32, "batch", "sequence", 4)],
        [weight("positions", 1, 16, 4)],
    )


@case("float16-overflow")
def fp16_overflow() -> ModelProto:
    """A float16 sum of squares passes 65504; the same graph in float32 is finite."""
    return model(
        [
            node("Add", "x offset", "h"),
            node("Mul", "h h", "squares"),
            node("ReduceSum", "squares axes", "y"),
        ],
        [value("x", F16, "batch", 4)],
        [value("y", F16, "batch", 1)],
        [const("offset", [300] * 4, np.float16), const("axes", [1])],
    )


@case("float16-overflow")
def fp16_overflow_hidden() -> ModelProto:
    """An RMS norm squares 300 in float16: true float16 gives 0, float32 gives about 1."""
    return model(
        [
            node("Add", "x offset", "h"),
            node("Mul", "h h", "squares"),
            node("ReduceMean", "squares", "mean", axes=[1]),
            node("Sqrt", "mean", "rms"),
            node("Div", "h rms", "y"),
        ],
        [value("x", F16, "batch", 4)],
        [value("y", F16, "batch", 4)],
        [const("offset", [300] * 4, np.float16)],
    )


@case("index-out-of-range")
def gather_constant_index() -> ModelProto:
    """Gather takes constant index 4 from an axis of length 4."""
    return model(
        [node("Gather", "x index", "y", axis=1)],
        [value("x", F32, "batch", 4)],
        [value("y", F32, "batch")],
        [const("index", 4)],
    )
