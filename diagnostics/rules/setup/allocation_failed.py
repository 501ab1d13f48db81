"""The memory arena could not get a buffer. Its size tells a large tensor from a full device."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.rules.rule import Ask, Verdict, rule
from diagnostics.rules.setup._memory import memory_fixes, size_of, where

FAILED = Signature(
    r"Failed to allocated? memory for requested buffer of size (?P<size>\d{1,20})",
    r"Failed to allocated? memory for requested buffer",
    r"BFC ?Arena ran out of memory",
    r"AllocateRawInternal\([^)\n]*\) Failed",  # Cut off, as a title is.
)
_SMALL = 256 * 1024**2
_ABSURD = 1024**5


@rule(Cause.OUT_OF_MEMORY, supersedes=["cudnn-not-initialized"])
def check(facts: Facts) -> Iterator[Verdict | Ask]:
    if not (error := facts.find(FAILED)):
        return
    size = int(error.get("size", "0"))
    if size >= _ABSURD:
        # No device has that much: the size is garbage, from a bad input or a bug in a provider.
        yield Ask(
            f"{size_of(size)} cannot be a real request, so more memory will not help. Which "
            "input shapes do you feed, and does it also fail with `CPUExecutionProvider` alone?"
        )
        return
    crowded = 0 < size < _SMALL
    explanation = (
        "So small a request fails only when the memory is full already."
        if crowded
        else "That one tensor or workspace does not fit beside what is in use."
    )
    yield Verdict(
        title=f"Out of memory: {size_of(size) if size else 'a buffer'} could not be "
        f"allocated{where(error)}",
        explanation=f"{explanation} Each session keeps the memory that it once took.",
        evidence=[error],
        fixes=memory_fixes(facts, crowded=crowded),
    )
