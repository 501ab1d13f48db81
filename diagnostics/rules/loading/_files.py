"""File names in errors."""

import re

from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature
from diagnostics.fixes.steps import literal, pip_install, python
from diagnostics.report import Fix

_LOADED = Signature(
    r"Load model from (?P<path>[^\n]+?) failed",
    r"parse proto from file: (?P<path>[^\n]+?)\. Please",
)
_SEPARATORS = re.compile(r"[/\\]")


def file_name(path: str) -> str:
    return _SEPARATORS.split(path.strip("\"' "))[-1]


def loaded_path(error: Event) -> str:
    """The file that an error is about, or "" where the model came as bytes."""
    event = _LOADED.search(
        error.before(600).rpartition("\n\n")[2][-600:]
        + error.text
        + error.after(400).partition("\n")[0]
    )
    return event["path"] if event else ""


def merge_weights(facts: Facts) -> Fix:
    name = facts.model_name
    single = f"{name.removesuffix('.onnx')}.single.onnx"
    script = f"import onnx\n\nonnx.save(onnx.load({literal(name)}), {literal(single)})"
    return Fix(
        "If the model is under 2 GB, make it a single file, in a folder that has its data file.",
        (pip_install("onnx"), python(script)),
    )
