import ast
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagnostics.fixes.steps import literal, pip_install, shell


def test_a_shell_hands_over_every_word_unchanged(tmp_path):
    words = [
        "a b",
        "it's",
        '"',
        "$(touch x)",
        "`id`",
        "a\nb",
        "*",
        "~",
        "a>=1,<2",
        "",
        "x!=1",
        "\\",
    ]
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]

    printed = subprocess.check_output(["sh", "-c", shell([*echo, *words]).code], cwd=tmp_path)

    assert json.loads(printed) == words
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("word", "language", "written"),
    [
        ("my model.onnx", "shell", '"my model.onnx"'),
        ("1,128", "powershell", '"1,128"'),
        ("it's $x", "powershell", "'it''s $x'"),
        ("it\u2019s", "powershell", "'it\u2019\u2019s'"),
    ],
)
def test_windows_gets_powershell_only_where_it_differs(word, language, written):
    step = shell(["tool", word], "windows")

    assert (step.language, step.code) == (language, f"tool {written}")


def test_requirements_are_quoted_for_every_shell_alike():
    step = pip_install("onnx", "onnxruntime-gpu[cuda,cudnn]>=1.21,<1.27")

    assert step.code == 'python -m pip install onnx "onnxruntime-gpu[cuda,cudnn]>=1.21,<1.27"'


@given(st.text())
def test_a_literal_is_one_printable_line_that_means_its_text(text):
    assert ast.literal_eval(literal(text)) == text
    assert literal(text).isprintable()
