"""The repairs that make sizes static, or free them."""

import pytest

from diagnostics.fixes.repairs.free_reshape import FreeReshape, repair_for_error
from diagnostics.fixes.repairs.static_shapes import StaticShapes
from tests.support.following import apply, interface
from tests.support.models.blocks import (
    F32,
    dense,
    model,
    node,
    save,
    value,
)


def test_static_shapes_use_onnxruntimes_tool(folder):
    repair = StaticShapes({"batch": 2})
    assert "make_dynamic_shape_fixed --dim_param batch --dim_value 2" in repair.fix().steps[1].code
    fixed = apply(repair, save(dense(), folder / "my model.onnx"), external_data=False)
    assert interface(fixed) == ["%x[FLOAT, 2x32]", "%y[FLOAT, 2x16]"]


def test_a_computed_output_shape_is_taken_from_onnxruntime(folder):
    nodes = [node("Shape", "x", "s"), node("Abs", "s", "t"), node("ConstantOfShape", "t", "y")]
    proto = model(nodes, [value("x", F32, "n$")], [value("y", F32, "length")])
    repair = StaticShapes({"n$": 5}, ask_runtime=True)
    assert interface(apply(repair, save(proto, folder / "model.onnx")))[1] == "%y[FLOAT, 5]"


@pytest.mark.parametrize(
    ("actual", "requested", "free"),
    [
        ((3, 2, 4), (1, 8), (-1, 8)),
        ((2, 5, 384), (1, 16, 12, 32), (0, 0, 12, 32)),
        ((7, 1, 512), (16, 8, 64), (-1, 8, 64)),
        ((3, 5), (4, 4), None),
        ((3, 5), (-1, 4), None),
    ],
)
def test_the_shapes_in_an_error_give_the_free_target(actual, requested, free):
    assert repair_for_error(actual, requested) == (free and FreeReshape({requested: free}))
