"""Each repair's posted steps, run on a model that has the fault."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper
from onnx.reference import ReferenceEvaluator

from diagnostics.facts.environment import Environment
from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.cast_operand import CastOperand
from diagnostics.fixes.repairs.free_reshape import FollowInput, FreeReshape, repair_for_error
from diagnostics.fixes.repairs.ir_version import SetIrVersion
from diagnostics.fixes.repairs.keep_float32 import KeepInFloat32
from diagnostics.fixes.repairs.match_float_types import MatchFloatTypes
from diagnostics.fixes.repairs.opset import ConvertOpset, RestampOpset, restamp_is_safe
from diagnostics.fixes.repairs.repair import Chain, Job
from diagnostics.fixes.repairs.retype_inputs import RetypeInputs
from diagnostics.fixes.repairs.script import literal
from diagnostics.fixes.repairs.sort_nodes import SortNodes
from diagnostics.fixes.repairs.stale_annotations import RefreshAnnotations
from diagnostics.fixes.repairs.static_shapes import StaticShapes
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from diagnostics.fixes.repairs.unique_names import UniqueNodeNames, UniqueValueNames
from tests.support.models import write_model
from tests.support.models.blocks import (
    BOOL,
    F16,
    F32,
    F64,
    I64,
    branch,
    const,
    dense,
    model,
    node,
    save,
    value,
    weight,
)

BOOL_WHERE = CastAround(("Where",), "bool", "int32")
AWKWARD_NAMES = [
    "two words",
    "it's",
    'say "hi"',
    "$(touch owned)",
    "`touch owned`",
    "line\nbreak",
    "'); open('owned', 'w'); ('",
    '"); open("owned", "w"); ("',
    "back\\slash\\",
    "--help",
    "$names {0} %s",
    "größe\u202e",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


def apply(repair, path, **known):
    """Follow the steps as a reporter would, and return the valid model that they write."""
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    fix = repair.fix_for(Job(path.name, "out.onnx", **known))
    assert " pip install " in fix.steps[0].code
    for step in fix.steps[1:]:
        if step.language == "python":
            exec(step.code, {})
        else:
            subprocess.run(step.code, shell=True, check=True)
    assert {file: file.read_bytes() for file in before} == before
    onnx.checker.check_model(fix.output, full_check=True)
    return Path(fix.output)


def session(path):
    return onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])


def feeds(path, size=3):
    random = np.random.default_rng(0)
    made = {}
    for given_input in onnx.load(path, load_external_data=False).graph.input:
        tensor = given_input.type.tensor_type
        shape = [dim.dim_value or size for dim in tensor.shape.dim]
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        made[given_input.name] = np.asarray(random.integers(0, 2, shape), dtype)
    return made


def run(path, size=3):
    return session(path).run(None, feeds(path, size))


def reference(path, size=3):
    return ReferenceEvaluator(onnx.load(path)).run(None, feeds(path, size))


def interface(path):
    graph = onnx.load(path, load_external_data=False).graph
    return [helper.printable_value_info(each) for each in (*graph.input, *graph.output)]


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


def test_static_shapes_use_onnxruntimes_tool(folder):
    repair = StaticShapes({"batch": 2})
    assert "make_dynamic_shape_fixed --dim_param batch --dim_value 2" in repair.fix().steps[1].code
    fixed = apply(repair, save(dense(), folder / "my model.onnx"), external_data=False)
    assert interface(fixed) == ["%x[FLOAT, 2x32]", "%y[FLOAT, 2x16]"]


def test_onnxruntime_is_not_installed_over_a_gpu_build():
    repair, reporter = StaticShapes({"batch": 1}), Environment(packages={"onnxruntime-gpu": "1.20"})
    assert repair.fix().steps[0].code.endswith("install onnx onnxruntime")
    assert repair.fix(None, reporter).steps[0].code.endswith("install onnx")


def test_a_command_for_powershell_reads_as_the_same_words():
    repair = StaticShapes(inputs={"serving input:0": (1, 3)})
    posix, windows = (repair.fix(None, Environment(os=name)).steps[1] for name in (None, "windows"))
    assert windows.language == "powershell"
    assert shlex.split(windows.code) == shlex.split(posix.code)


def test_a_computed_output_shape_is_taken_from_onnxruntime(folder):
    nodes = [node("Shape", "x", "s"), node("Abs", "s", "t"), node("ConstantOfShape", "t", "y")]
    proto = model(nodes, [value("x", F32, "n$")], [value("y", F32, "length")])
    repair = StaticShapes({"n$": 5}, ask_runtime=True)
    assert interface(apply(repair, save(proto, folder / "model.onnx")))[1] == "%y[FLOAT, 5]"


@pytest.mark.parametrize(
    "repair",
    [StaticShapes({"batch": 3}), SortNodes(), ConvertOpset(18), UniqueValueNames(), BOOL_WHERE],
)
def test_external_data_stays_external_and_whole(folder, repair):
    original = write_model("ok_external_data", folder)
    fixed = apply(repair, original, external_data=True)
    assert fixed.stat().st_size < 1000
    np.testing.assert_array_equal(run(fixed), run(original))


def test_converted_weights_get_a_data_file_of_their_own(folder):
    matrix = weight("w", 32, 16, dtype=np.float64)
    inputs, outputs = [value("x", F64, 1, 32)], [value("y", F64, 1, 16)]
    proto = model([node("MatMul", "x w", "y")], inputs, outputs, [matrix])
    onnx.save(proto, "model.onnx", save_as_external_data=True, location="weights")
    fixed = apply(ToFloat32("double"), folder / "model.onnx")
    assert Path("out.onnx.data").stat().st_size == 32 * 16 * 4
    np.testing.assert_allclose(run(fixed), run(folder / "model.onnx"))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_data(folder, name):
    proto = model(
        [helper.make_node("Reshape", [name, "shape"], ["y"])],
        [value(name, I64, name, 4)],
        [value("y", I64, name, 4)],
        [const("shape", [1, 4])],
    )
    repairs = (
        FollowInput({(1, 4): (0, name, 0)}),
        RetypeInputs(names=(name,)),
        StaticShapes({name: 2}, {name: (2, 4)}),
    )
    file_name = "model.onnx" if sys.platform == "win32" else f"{name}.onnx"
    fixed = apply(Chain(repairs), save(proto, folder / file_name))
    assert [(each.name, each.type, each.shape) for each in session(fixed).get_inputs()] == [
        (name, "tensor(int32)", [2, 4])
    ]
    assert {file.name for file in folder.iterdir()} == {file_name, "out.onnx"}


@given(st.text() | st.sampled_from(AWKWARD_NAMES))
def test_a_literal_reads_back_as_its_value(text):
    data = {text: [(text,), None, -1]}
    assert eval(literal(data)) == data


def test_a_model_under_a_text_formats_extension_is_read_as_protobuf(folder):
    assert run(apply(StaticShapes({"batch": 3}), save(dense(), folder / "model.json")))


def test_neighbours_in_a_chain_share_one_script():
    chain = Chain((SortNodes(),)).then(BOOL_WHERE).then(SetIrVersion(8))
    install, first, second = chain.then(CastAround(("Equal",), "bool", "int32")).fix().steps
    assert install.code == 'python -m pip install onnx "onnx-ir>=1.2"'
    assert first.code.count("ir.load(") == 1
    assert '"Equal"' in first.code
    assert 'onnx.load("model.fixed.onnx"' in second.code


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("C:\\models\\net.onnx", "net.fixed.onnx"),
        ("../net.fixed.onnx", "net.fixed.fixed.onnx"),
        (None, "model.fixed.onnx"),
    ],
)
def test_the_output_lies_beside_the_model(name, output):
    assert SortNodes().fix(name).output == output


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


def test_rules_can_import_every_repair_without_onnx():
    script = (
        "import importlib, pkgutil, sys, diagnostics.fixes.repairs as package\n"
        "for module in pkgutil.iter_modules(package.__path__):\n"
        "    importlib.import_module(f'{package.__name__}.{module.name}')\n"
        "sys.exit(bool({'onnx', 'onnx_ir', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
