"""A model of over 2 GB is passed to the checker as an object instead of by its path."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import literal, python
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_TOO_LARGE = Signature(
    r"Call check_model with model path instead", r"protobuf of onnx model is too large"
)


@rule(Cause.MODEL_OVER_2GB, supersedes=["too-large-to-serialize", "empty-model"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_TOO_LARGE)):
        return
    yield Verdict(
        title="The model is too large to be checked in memory",
        explanation="`check_model` serializes a model object, and one protobuf message holds at "
        "most 2 GB. The model itself may be sound.",
        evidence=[error],
        fixes=[
            Fix(
                "Save the model with external data, and pass its path to `check_model` instead of "
                "the object.",
                (python(f"onnx.checker.check_model({literal(facts.model_name)})"),),
            )
        ],
    )
