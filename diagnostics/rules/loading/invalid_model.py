"""onnxruntime calls the model invalid, for a reason that no other rule recognises."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.operators import unknown_op
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import is_about_something_else
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import literal, python
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_INVALID = Signature(
    r"This is an invalid model\. (?:Error|In Node|Graph|Tensor|Node)[^\n]*",
    r"\bINVALID_GRAPH : Load model",
    r"Bad node spec for node",
    r"\[ShapeInferenceError\] \w",
    r"FAIL : Invalid tensor data type 0",
    r"UnpackTensor: the pre-allocate size does not match the size in proto",
)


@rule(Cause.GRAPH_INVALID)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_INVALID)) or unknown_op(facts):
        return
    if "invalid model" not in error.text:
        if is_about_something_else(facts):
            return  # Such as a bug in shape inference itself.
        error = error.as_description()  # A rule that knows the message ranks higher.
    script = python(
        f"import onnx\n\nonnx.checker.check_model({literal(facts.model_name)}, full_check=True)"
    )
    yield Verdict(
        title="The graph breaks a rule of the ONNX standard",
        explanation="The model is rejected as it is loaded, so the fault is in the tool that wrote "
        "or last edited it.",
        evidence=[error],
        fixes=[
            Fix(
                "Run the checker after each step (export, simplify, convert, quantize) to find the "
                "one that breaks the model. Upgrade or skip that tool, and export again.",
                (script,),
            )
        ],
        basis=Basis.LIKELY,
    )
