"""The memory arena could not get a buffer. Its size tells a large tensor from a full device."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import memory_fixes, size_of, where

FAILED = Signature(
    r"Failed to allocated? memory for requested buffer of size (?P<size>\d{1,20})",
    r"Failed to allocated? memory for requested buffer",
    r"BFC ?Arena ran out of memory",
)
_SMALL = 256 * 1024**2
_ABSURD = 1024**4


@rule(Cause.OUT_OF_MEMORY, supersedes=["cudnn-not-initialized"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(FAILED)):
        return
    size = int(error.get("size", "0"))
    fixes = memory_fixes(facts, crowded=0 < size < _SMALL)
    if size >= _ABSURD:
        explanation = "No device has that much, so a size is wrong or grows out of bounds."
        advice = (
            "Check the input shapes, any input that holds a size, and that no two threads write "
            "to one buffer. If those are right, upgrade onnxruntime."
        )
        fixes.insert(0, Fix(advice))
    elif 0 < size < _SMALL:
        explanation = "So small a request fails only when the memory is full already."
    else:
        explanation = "That one tensor or workspace does not fit beside what is in use."
    yield Verdict(
        title=f"Out of memory: {size_of(size) if size else 'a buffer'} could not be "
        f"allocated{where(error)}",
        explanation=f"{explanation} Each session keeps the memory that it once took.",
        evidence=[error],
        fixes=fixes,
        basis=Basis.LIKELY if size >= _ABSURD else Basis.CERTAIN,
    )
