"""Static quantization keeps the intermediate tensors of every calibration sample in memory."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import SAID_FULL

_KILLED = Signature(r"\bkilled\b", r"MemoryError")
_CALIBRATES = Signature(r"calibrat", r"quantize_static")


@rule(Cause.OUT_OF_MEMORY, supersedes=["quantizer-rejects-graph"])
def check(facts: Facts) -> Iterator[Verdict]:
    said = facts.says(_CALIBRATES) and (complaint(facts, SAID_FULL) or complaint(facts, _KILLED))
    if not said:
        return
    yield Verdict(
        title="Calibration runs out of memory",
        explanation="The histogram methods keep every intermediate tensor of every sample.",
        evidence=[said],
        fixes=[
            Fix(
                "Use fewer calibration samples (a hundred or two), at batch size 1, and "
                "`CalibrationMethod.MinMax`, which keeps only two numbers for each tensor."
            )
        ],
        basis=Basis.LIKELY,
    )
