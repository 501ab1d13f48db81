"""The NNAPI, CoreML, WebNN or a like provider leaves nodes with dynamic shapes to the CPU."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import make_static
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

DYNAMIC = Signature(
    r"Dynamic shape is not supported(?: for now)?,? for input: ?(?P<name>\S*[\w])",
    r"Dynamic shape is not supported for now",
    r"has shape with dynamic dimension",
    r"has unbounded dimension which is not supported",
    r"Input \((?P<name>[^)\n]+)\) has a dynamic shape",
    r"CoreML does not support shapes with dimension values of 0",
    r"freeDimensionOverrides to set a fixed shape",
    r"NNAPI (?:does not|doesn't) support dynamic",
)
PROVIDER = Signature(r"(?P<name>NNAPI|CoreML|WebNN|XNNPACK)")


@rule(
    Cause.DYNAMIC_DIMS_UNSUPPORTED,
    supersedes=["consumer-dynamic-shape", Cause.CPU_FALLBACK, Cause.PERFORMANCE_QUESTION],
)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(DYNAMIC)):
        return
    named = facts.find(PROVIDER)
    spelled = {name.lower(): name for name in ("NNAPI", "CoreML", "WebNN", "XNNPACK")}
    provider = f"The {spelled[named['name'].lower()]} provider" if named else "This provider"
    yield Verdict(
        title=f"{provider} needs static shapes for these nodes",
        explanation=(
            "It compiles its part of the graph ahead of time. What it cannot compile runs on the "
            "CPU provider, or fails."
        ),
        evidence=[error],
        fixes=[
            make_static(facts, input_name=error.get("name")),
            Fix(
                "Fix each named dimension when you create the session, with "
                "`add_free_dimension_override_by_name` (`freeDimensionOverrides` in JavaScript). "
                "If the size must vary, stay on the CPU provider."
            ),
        ],
    )
