"""Static quantization keeps the intermediate tensors of every calibration sample in memory."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_FULL = Signature(
    r"out[ -]of[ -](?:memory|ram)\b|\bOOM\b|\bkilled\b|MemoryError|内存(?:不足|溢出|爆)"
)
_CALIBRATES = Signature(r"calibrat", r"quantize_static")


@rule(Cause.OUT_OF_MEMORY, supersedes=["quantizer-rejects-graph"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (facts.says(_CALIBRATES) and (said := complaint(facts, _FULL))):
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
