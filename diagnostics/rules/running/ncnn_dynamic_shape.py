"""onnx2ncnn stops at the nodes that compute shapes at run time."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import EXPORT_STATIC, fold_shapes
from diagnostics.fixes.steps import pip_install, shell
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

SHAPE_NODES = Signature(r"\b(?-i:Shape|ConstantOfShape) not supported yet")


@rule(Cause.DYNAMIC_DIMS_UNSUPPORTED, supersedes=["consumer-dynamic-shape", "consumer-lacks-op"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(SHAPE_NODES):
        convert = shell(
            ["pnnx", f"./{facts.model_name}", "inputshape=[1,3,224,224]"], facts.environment.os
        )
        yield Verdict(
            title="ncnn cannot compute shapes at run time",
            explanation=(
                "`Shape`, and the `Gather`, `Unsqueeze` and `Cast` after it, come from code such "
                "as `x.view(x.size(0), -1)`. With a static input shape they fold into constants."
            ),
            evidence=[error],
            fixes=[
                Fix(
                    "Convert with pnnx, which replaces onnx2ncnn. Put in your own input shape.",
                    (pip_install("pnnx"), convert),
                ),
                fold_shapes(),
                EXPORT_STATIC,
            ],
        )
