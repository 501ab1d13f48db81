"""An old TensorRT parser warns of the model's IR version, and then fails on the model."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_NEWER = Signature(
    r"newer ir_version \(0\.0\.(?P<ir>\d\d?)\) than this parser was built against "
    r"\(0\.0\.(?P<limit>\d\d?)\)"
)
_IR = Signature(r"\bir[ _]version")
_FAILED = Signature(r"While parsing node number", r"Failed to parse", r"Assertion failed")


@rule(Cause.IR_VERSION_TOO_NEW)
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((warning := facts.find(_NEWER)) and (facts.find(_FAILED) or facts.titled(_IR))):
        return
    yield Verdict(
        title=f"The model's IR version {warning['ir']} is newer than this TensorRT's parser",
        explanation=f"The parser was built for IR version {warning['limit']}, and misreads what "
        "later exporters write.",
        evidence=[warning.as_description()],  # A rule that knows the failure ranks higher.
        fixes=[
            Fix("Upgrade TensorRT, whose parser comes with it."),
            Fix(
                "Export again with an exporter and opset as old as the parser. In PyTorch, "
                "pass `keep_initializers_as_inputs=True`."
            ),
        ],
        basis=Basis.LIKELY,
    )
