"""OpenCV's DNN module cannot import a graph that computes with the sizes of a dynamic input."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.facts.workload import is_said_dynamic
from diagnostics.fixes.static import EXPORT_STATIC, fold_shapes, make_static
from diagnostics.report import Basis
from diagnostics.rules.rule import Ask, Verdict, rule

DYNAMIC = Signature(
    r"dynamic 'zero' shapes are not supported(?:, input (?P<name>[a-z_][\w.]*) \[)?",
    r"!isDynamicShape",
    r"!hasDynamicShapes",
)
# The importer works out shapes as it goes, so a dynamic one fails at whichever node meets it.
IMPORT_FAILED = Signature(
    r"total\(os\[i\]\) > 0",
    r"Inconsistent shape for ConcatLayer",
    r"Node \[[\w@.]+\]:\([^\n]*\) parse error",
    r"DNN/ONNX: ERROR during processing node",
)
UNKNOWN_LAYER = Signature(r"Can't create layer")


@rule(
    Cause.DYNAMIC_DIMS_UNSUPPORTED,
    supersedes=["consumer-dynamic-shape", "consumer-lacks-op", "consumer-refuses-shape"],
)
def check(facts: Facts) -> Iterator[Verdict | Ask]:
    certain = facts.find(DYNAMIC)
    failed = None if facts.find(UNKNOWN_LAYER) else facts.find(IMPORT_FAILED)
    if error := certain or (failed if failed and is_said_dynamic(facts) else None):
        yield Verdict(
            title="OpenCV needs static shapes for this model",
            explanation=(
                "OpenCV 4 works out every shape while it imports, and reads a dynamic dimension "
                "as 0."
            ),
            evidence=[error],
            basis=Basis.CERTAIN if certain else Basis.LIKELY,
            fixes=[
                make_static(facts, input_name=error.get("name")),
                fold_shapes(error.get("name")),
                EXPORT_STATIC,
            ],
        )
    elif failed:
        yield Ask(
            "Does it load with static input shapes, exported at opset 12, in the newest OpenCV?"
        )
