"""The process ran out of main memory while it loaded or ran a model."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import memory_fixes, where
from diagnostics.rules.setup._reading import (
    onnx_error,
)

FULL = Signature(
    r"(?:Status Message|initialization|ERROR_MESSAGE|failed):\s?(?:std::bad_alloc|bad allocation)",
    r"std::bad_alloc",
    r"\bbad allocation",
    r"java\.lang\.OutOfMemoryError",
    r"System\.OutOfMemoryException",
    r"-packages[/\\]+onnx(?:runtime)?[/\\][^\n]*\n(?:[^\n]*\n){1,2}MemoryError",
)
_IN_A_BROWSER = Signature(
    r"onnxruntime-web", r"\bwasm", r"transformers\.js", r"Can't create a session"
)
_IN_THE_RUNTIME = Signature(r"onnx", r"Ort(?:::|Session|Exception)", r"Status Message")


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, FULL)) or facts.find(_IN_A_BROWSER):
        return
    is_ours = _IN_THE_RUNTIME.search(error.before(400) + error.after(600))
    fixes = memory_fixes(facts, on_gpu=False)
    if error.text.lower().startswith(("java", "system")):
        if not is_ours:
            return
        advice = (
            "Create the session from the model's file path, not from a byte array, so that the "
            "model is not copied onto the managed heap. Close each result and tensor after use."
        )
        fixes.insert(0, Fix(advice))
    yield Verdict(
        title=f"The process is out of main memory{where(error)}",
        explanation="An allocation failed. Loading can take twice the model's size in RAM, and "
        "running takes more with larger inputs.",
        evidence=[error],
        fixes=fixes,
        basis=Basis.CERTAIN if is_ours else Basis.LIKELY,
    )
