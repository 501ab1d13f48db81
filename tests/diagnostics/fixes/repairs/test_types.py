"""The repairs that cast values, or change their types."""

from pathlib import Path

import numpy as np
import onnx

from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.keep_float32 import KeepInFloat32
from diagnostics.fixes.repairs.match_float_types import MatchFloatTypes
from diagnostics.fixes.repairs.retype_inputs import RetypeInputs
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from tests.support.following import apply, interface, reference, run, session
from tests.support.models import write_model
from tests.support.models.blocks import (
    F16,
    F32,
    F64,
    I64,
    const,
    model,
    node,
    save,
    value,
    weight,
)


def test_casts_leave_indices_and_other_types_alone(folder):
    proto = model(
        [node("Pad", "x pads", "y"), node("Pad", "f pads", "z")],
        [value("x", I64, 2), value("f", F32, 2)],
        [value("y", I64, 4), value("z", F32, 4)],
        [const("pads", [1, 1])],
    )
    fixed = apply(CastAround(("Pad",), "int64", "double"), save(proto, folder / "model.onnx"))
    assert [each.op_type for each in onnx.load(fixed).graph.node] == ["Cast", "Pad", "Cast", "Pad"]


def test_overflowing_ops_stay_float32_from_one_to_the_next(folder):
    original = write_model("fp16_overflow_hidden", folder)
    fixed = apply(KeepInFloat32(("Mul", "ReduceMean", "Sqrt")), original)
    assert interface(fixed) == interface(original)
    with np.errstate(over="ignore"):
        assert not reference(original)[0].any()
    np.testing.assert_allclose(reference(fixed), 1, atol=0.01)


def test_an_output_too_large_for_float16_becomes_float32(folder):
    fixed = apply(KeepInFloat32(("Mul", "ReduceSum"), ("y",)), write_model("fp16_overflow", folder))
    assert [output.name for output in session(fixed).get_outputs()] == ["y"]
    np.testing.assert_allclose(run(fixed), 4 * 300**2, rtol=0.01)


def test_a_cast_that_overflows_is_retargeted(folder):
    nodes = [
        node("Add", "x big", "h"),
        node("Cast", "h", "half", to=F16),
        node("Sqrt", "half", "y"),
    ]
    proto = model(nodes, [value("x", F32, 2)], [value("y", F16, 2)], [const("big", 1e6, "f")])
    fixed = apply(KeepInFloat32(("Cast", "Sqrt")), save(proto, folder / "model.onnx"))
    np.testing.assert_allclose(reference(fixed), 1000)


def test_a_float64_constant_among_float32_values_is_cast(folder):
    inputs, outputs = [value("x", F32, 2)], [value("y", F32, 2)]
    proto = model([node("Pow", "x two", "h"), node("Add", "h two", "y")], inputs, outputs)
    proto.graph.initializer.append(const("two", 2, np.float64))
    fixed = apply(MatchFloatTypes(), save(proto, folder / "model.onnx"))
    assert [each.op_type for each in onnx.load(fixed).graph.node] == ["Pow", "Cast", "Add"]


def test_the_lowest_float64_stays_finite_in_float32(folder):
    proto = model(
        [node("Mul", "x lowest", "y")],
        [value("x", F64, 8)],
        [value("y", F64, 8)],
        [const("lowest", np.finfo(np.float64).min, np.float64)],
    )
    assert np.isfinite(run(apply(ToFloat32("double"), save(proto, folder / "model.onnx")))).all()


def test_int32_inputs(folder):
    proto = model(
        [node("Add", "ids one", "y")],
        [value("ids", I64, "batch")],
        [value("y", I64, "batch")],
        [const("one", 1)],
    )
    fixed = apply(RetypeInputs(), save(proto, folder / "model.onnx"))
    assert session(fixed).run(None, {"ids": np.array([4], np.int32)})[0].tolist() == [5]


def test_converted_weights_get_a_data_file_of_their_own(folder):
    matrix = weight("w", 32, 16, dtype=np.float64)
    inputs, outputs = [value("x", F64, 1, 32)], [value("y", F64, 1, 16)]
    proto = model([node("MatMul", "x w", "y")], inputs, outputs, [matrix])
    onnx.save(proto, "model.onnx", save_as_external_data=True, location="weights")
    fixed = apply(ToFloat32("double"), folder / "model.onnx")
    assert Path("out.onnx.data").stat().st_size == 32 * 16 * 4
    np.testing.assert_allclose(run(fixed), run(folder / "model.onnx"))
