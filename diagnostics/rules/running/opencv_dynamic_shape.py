"""OpenCV's DNN module cannot import a graph that computes with the sizes of a dynamic input."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import EXPORT_STATIC, fold_shapes, make_static
from diagnostics.rules.rule import Verdict, rule

DYNAMIC = Signature(
    r"dynamic 'zero' shapes are not supported(?:, input (?P<name>[a-z_][\w.]*) \[)?",
    r"!isDynamicShape",
    r"!hasDynamicShapes",
)
EMPTY_SHAPE = Signature(r"total\(os\[i\]\) > 0")
SAYS_DYNAMIC = Signature(r"dynamic|动态")


@rule(Cause.DYNAMIC_DIMS_UNSUPPORTED, supersedes=["static-shapes-required", "consumer-lacks-op"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(DYNAMIC) or (facts.says(SAYS_DYNAMIC) and facts.find(EMPTY_SHAPE)):
        yield Verdict(
            title="OpenCV needs static shapes for this model",
            explanation=(
                "OpenCV 4 works out every shape while it imports, and reads a dynamic dimension "
                "as 0."
            ),
            evidence=[error],
            fixes=[
                make_static(facts, input_name=error.get("name")),
                fold_shapes(error.get("name")),
                EXPORT_STATIC,
            ],
        )
