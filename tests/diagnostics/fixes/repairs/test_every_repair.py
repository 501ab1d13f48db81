"""What all repairs keep: the interface, the values, functions and external data."""

import numpy as np
import onnx
import pytest
from onnx import helper

from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.cast_operand import CastOperand
from diagnostics.fixes.repairs.free_reshape import FollowInput, FreeReshape
from diagnostics.fixes.repairs.ir_version import SetIrVersion
from diagnostics.fixes.repairs.match_float_types import MatchFloatTypes
from diagnostics.fixes.repairs.opset import ConvertOpset, RestampOpset, restamp_is_safe
from diagnostics.fixes.repairs.sort_nodes import SortNodes
from diagnostics.fixes.repairs.stale_annotations import RefreshAnnotations
from diagnostics.fixes.repairs.static_shapes import StaticShapes
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from diagnostics.fixes.repairs.unique_names import UniqueNodeNames, UniqueValueNames
from tests.support.following import apply, interface, reference, run, session
from tests.support.models import write_model
from tests.support.models.blocks import (
    BOOL,
    F32,
    F64,
    branch,
    model,
    node,
    save,
    value,
)

BOOL_WHERE = CastAround(("Where",), "bool", "int32")


def with_function(body, inputs, dtype):
    function = helper.make_function(
        "local", "Block", inputs.split(), ["out"], body, [helper.make_opsetid("", 17)]
    )
    return model(
        [node("Block", inputs, "y", domain="local")],
        [value(name, dtype, "batch", 4) for name in inputs.split()],
        [value("y", dtype, "batch", 4)],
        domains={"local": 1},
        functions=[function],
    )


@pytest.mark.parametrize("known", [{}, {"external_data": False, "functions": False}])
@pytest.mark.parametrize(
    ("case", "repair"),
    [
        ("duplicate_output_names", UniqueValueNames()),
        ("duplicate_node_names", UniqueNodeNames()),
        ("wrong_shape_annotation", RefreshAnnotations()),
        ("fp16_stale_cast", RefreshAnnotations()),
        ("fp16_stale_cast", MatchFloatTypes()),
        ("where_bool", BOOL_WHERE),
        ("where_bool_in_if", BOOL_WHERE),
        ("add_bfloat16", CastAround(("Add",), "bfloat16", "float")),
        ("add_bfloat16", ToFloat32("bfloat16")),
        ("conv_double", CastAround(("Conv",), "double", "float")),
        ("erf_double_in_loop", CastAround(("Erf",), "double", "float")),
        ("ir_too_new", SetIrVersion(10)),
        ("opset_too_new", ConvertOpset(17)),
        ("op_not_in_opset", RestampOpset(14)),
    ],
)
def test_a_repair_keeps_the_interface_and_the_values(folder, case, repair, known):
    original = write_model(case, folder)
    fixed = apply(repair, original, **known)
    assert interface(fixed) == interface(original)
    np.testing.assert_allclose(run(fixed), reference(original), atol=1e-6)


@pytest.mark.parametrize(
    ("case", "repair"),
    [
        ("fp16_unsorted", SortNodes()),
        ("fp16_unsorted_in_loop", SortNodes()),
        ("fp16_mixed_inputs", MatchFloatTypes()),
        ("fp16_mixed_in_if", MatchFloatTypes()),
        ("float_gather_indices", CastOperand("Gather", 1, "float", "int64")),
        ("reshape_baked_batch", FreeReshape({(1, 8): (-1, 8)})),
        ("reshape_baked_batch", FollowInput({(1, 8): (0, "x", 0)})),
    ],
)
def test_a_model_that_nothing_could_evaluate_becomes_valid_and_runs(folder, case, repair):
    original = write_model(case, folder)
    fixed = apply(repair, original)
    assert interface(fixed) == interface(original)
    np.testing.assert_allclose(run(fixed), reference(fixed), atol=1e-3)


@pytest.mark.parametrize(
    ("body", "inputs", "dtype", "repair"),
    [
        ([node("Where", "c a b", "out")], "c a b", BOOL, BOOL_WHERE),
        ([node("Erf", "a", "out")], "a", F64, ToFloat32("double")),
        ([node("Neg", "h", "out"), node("Relu", "a", "h")], "a", F32, SortNodes()),
        (
            [node("Neg", "a", "h"), node("Exp", "h", "h", name=""), node("Neg", "h", "out")],
            "a",
            F32,
            UniqueValueNames(),
        ),
    ],
)
def test_repairs_reach_into_functions(folder, body, inputs, dtype, repair):
    fixed = apply(repair, save(with_function(body, inputs, dtype), folder / "model.onnx"))
    np.testing.assert_allclose(run(fixed), reference(fixed), atol=1e-6)


def test_a_value_that_shadows_an_outer_one_is_renamed(folder):
    nodes = [node("Exp", "x", "h"), branch(node("Neg", "h", "h"), node("Neg", "h", "e"), F32, 4)]
    proto = model(nodes, [value("flag", BOOL), value("x", F32, 4)], [value("y", F32, 4)])
    fixed = apply(UniqueValueNames(), save(proto, folder / "model.onnx"))
    (y,) = session(fixed).run(None, {"flag": np.array(True), "x": np.zeros(4, np.float32)})
    assert y.tolist() == [-1] * 4


def test_opset_conversion_keeps_functions_and_lowers_the_ir_version(folder):
    proto = with_function([node("Relu", "a", "out")], "a", F32)
    proto.opset_import[0].version = proto.functions[0].opset_import[0].version = 23
    proto.ir_version = 11
    original = save(proto, folder / "model.onnx")
    fixed = apply(ConvertOpset(17).variants()[0], original)
    assert (len(onnx.load(fixed).functions), onnx.load(fixed).ir_version) == (1, 8)
    np.testing.assert_array_equal(run(fixed), run(original))


def test_restamping_is_unsafe_only_across_a_change_of_meaning():
    assert not restamp_is_safe(["Relu", "Softmax"], 11, 14)
    assert not restamp_is_safe(["Softmax"], 13, 12)
    assert restamp_is_safe(["Softmax"], 13, 14)


@pytest.mark.parametrize(
    "repair",
    [StaticShapes({"batch": 3}), SortNodes(), ConvertOpset(18), UniqueValueNames(), BOOL_WHERE],
)
def test_external_data_stays_external_and_whole(folder, repair):
    original = write_model("ok_external_data", folder)
    fixed = apply(repair, original, external_data=True)
    assert fixed.stat().st_size < 1000
    np.testing.assert_array_equal(run(fixed), run(original))
