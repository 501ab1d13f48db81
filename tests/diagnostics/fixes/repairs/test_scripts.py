"""How repairs become steps: quoting, installing, chaining and naming the output."""

import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper

from diagnostics.facts.environment import Environment
from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.free_reshape import FollowInput
from diagnostics.fixes.repairs.ir_version import SetIrVersion
from diagnostics.fixes.repairs.repair import Chain
from diagnostics.fixes.repairs.retype_inputs import RetypeInputs
from diagnostics.fixes.repairs.script import literal
from diagnostics.fixes.repairs.sort_nodes import SortNodes
from diagnostics.fixes.repairs.static_shapes import StaticShapes
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from tests.support.following import apply, run, session
from tests.support.models.blocks import (
    I64,
    const,
    dense,
    model,
    save,
    value,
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


def test_onnxruntime_is_not_installed_over_a_gpu_build():
    repair, reporter = StaticShapes({"batch": 1}), Environment(packages={"onnxruntime-gpu": "1.20"})
    assert repair.fix().steps[0].code.endswith("install onnx onnxruntime")
    assert repair.fix(None, reporter).steps[0].code.endswith("install onnx")


def test_a_command_for_powershell_reads_as_the_same_words():
    repair = StaticShapes(inputs={"serving input:0": (1, 3)})
    posix, windows = (repair.fix(None, Environment(os=name)).steps[1] for name in (None, "windows"))
    assert windows.language == "powershell"
    assert shlex.split(windows.code) == shlex.split(posix.code)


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


def test_rules_can_import_every_repair_without_onnx():
    script = (
        "import importlib, pkgutil, sys, diagnostics.fixes.repairs as package\n"
        "for module in pkgutil.iter_modules(package.__path__):\n"
        "    importlib.import_module(f'{package.__name__}.{module.name}')\n"
        "sys.exit(bool({'onnx', 'onnx_ir', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_converting_the_whole_model_makes_earlier_casts_needless():
    chain = Chain((CastAround(("Conv",), "double", "float"), BOOL_WHERE))
    assert chain.then(ToFloat32("float64")).repairs == (ToFloat32("float64"), BOOL_WHERE)
