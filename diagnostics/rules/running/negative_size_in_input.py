"""An input tensor is created with the model's declared shape, in which a dynamic size is -1."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_NEGATIVE = Signature(
    r"tried creating tensor with negative value in shape",
    r"Tensor shape cannot contain any negative value",
    r"Tensor shape\.Size\(\) must be >= 0",
    r"Dimensions must be (?:positive and non-zero|non-negative)\W+Parameter",
)
_IN_A_NODE = Signature(r"while running \w+ node")


@rule(Cause.INPUT_SHAPE_MISMATCH)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_NEGATIVE)) or _IN_A_NODE.search(error.before(400)):
        return
    if "Parameter" in error.text and not facts.about_onnx:
        return  # .NET's tensor class serves other libraries too.
    yield Verdict(
        title="An input tensor is created with -1 in its shape",
        explanation="The session reports each dynamic dimension as -1, but a tensor needs its "
        "real sizes.",
        evidence=[error],
        fixes=[
            Fix(
                "Replace each -1 in the shape by the actual size of your data, such as 1 for the "
                "batch, before you create the tensor."
            )
        ],
    )
