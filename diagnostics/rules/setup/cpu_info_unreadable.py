"""onnxruntime aborts on an ARM machine that hides `/sys/devices/system/cpu`, such as AWS Lambda."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

UNREADABLE = Signature(
    r"Error in cpuinfo: failed to parse (?:both lists|the list) of (?:possible|present)"
)
_ABORTED = Signature(
    r"Attempt to use DefaultLogger but none has been registered", r"Failed to initialize CPU info"
)


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((error := facts.find(UNREADABLE)) and (aborted := facts.find(_ABORTED))):
        return
    yield Verdict(
        title="onnxruntime cannot read the processor's description, and aborts at start-up",
        explanation="On ARM it reads `/sys/devices/system/cpu`, which this sandbox "
        "does not provide.",
        evidence=[aborted, error],
        fixes=[Fix("Run on x86_64, or upgrade onnxruntime to the latest release.")],
    )
