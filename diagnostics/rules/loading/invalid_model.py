"""onnxruntime calls the model invalid, for a reason that no other rule recognises."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.operators import CHECKER, unknown_op
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import is_about_something_else
from diagnostics.facts.signature import Event, Signature
from diagnostics.fixes.steps import literal, python
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_INVALID = Signature(
    r"This is an invalid model\. (?:Error|In Node|Graph|Subgraph|Tensor|Node)[^\n]*"
)
# These say less, so a rule that knows the message ranks higher.
_REJECTED = Signature(
    r"\b10 : INVALID_GRAPH\b",
    r"\bINVALID_GRAPH : Load model",
    r"(?:ErrorCode:|pybind11_state\.)InvalidGraph",
    r"\bORT_INVALID_GRAPH\b",
    r"Bad node spec",
    r"checker\.ValidationError",
    r"Invalid tensor data type 0",
    r"UnpackTensor: the pre-allocate size does not match the size in proto",
    r"Pad should be smaller than kernel",
    r"\[(?:Shape|Type)InferenceError\] \w",
)


_CALLED_VALID = Signature(r"\bfalse positive", r"reject\w* (?:a )?valid|\bvalid \w+ is reject")


@rule(Cause.GRAPH_INVALID)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_INVALID) or _rejected(facts)) or unknown_op(facts):
        return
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


def _rejected(facts: Facts) -> Event | None:
    error = facts.find(_REJECTED)
    if not error or facts.is_request or facts.says(_CALLED_VALID):
        return None
    # A title about a tool means a bug in that tool, unless the checker is what refuses the model.
    return (
        None
        if is_about_something_else(facts) and not facts.find(CHECKER)
        else error.as_description()
    )
