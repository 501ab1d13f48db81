"""A `TracerWarning` on an assertion or a test of a shape, which does not make the export wrong."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.tracing import tracer_warnings
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import has_crashed
from diagnostics.facts.signature import Signature
from diagnostics.quoting import code
from diagnostics.report import Severity
from diagnostics.rules.rule import Verdict, rule

ASKS = Signature(r"warning|\bmessage\b|警告|경고")


@rule(Cause.TRACE_FROZE_VALUE)
def check(facts: Facts) -> Iterator[Verdict]:
    warnings = [warning for warning in tracer_warnings(facts) if warning.source]
    if not (warnings and facts.about_onnx and all(warning.is_harmless for warning in warnings)):
        return
    yield Verdict(
        title="The `TracerWarning` is not an error"
        if len(warnings) == 1
        else "The `TracerWarning`s are not errors",
        explanation=(
            f"{code(warnings[0].source)} checks something or reads a shape, and the trace keeps "
            "the answer that the example gave. That is harmless for inputs of the same shape. "
            "With dynamic axes, compare the outputs once at another size."
        ),
        evidence=[warnings[0].event],
        severity=Severity.NOTE,
        answers=bool(facts.says(ASKS)) and not has_crashed(facts),
    )
