"""DirectML could not allocate GPU memory. Windows words the message in its own language."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.memory import FEWER_SESSIONS, SMALLER_INPUTS
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    onnx_error,
)

FULL = Signature(
    r"\b8007000E\b",
    r"0x8007000E",
    r"enough memory resources",
    r"E_OUTOFMEMORY",
    r"There is not enough GPU video memory",
)
_DIRECTML = Signature(r"DmlExecutionProvider", r"directml", r"\bdml\b")
_TORCH = Signature(r"torch", r"tensorflow", r"Could not allocate tensor")  # They have DirectML too.


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    error = onnx_error(facts, FULL) or (None if facts.find(_TORCH) else facts.find(FULL))
    if not (error and facts.find(_DIRECTML)):
        return
    adapter = Fix(
        "Check that `device_id` picks the GPU with the most memory: on a laptop, 0 is often the "
        "integrated one."
    )
    yield Verdict(
        title="DirectML is out of GPU memory",
        explanation="`8007000E` is `E_OUTOFMEMORY`: the weights and buffers do not fit.",
        evidence=[error],
        fixes=[SMALLER_INPUTS, FEWER_SESSIONS, adapter],
    )
