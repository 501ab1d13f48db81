"""InsightFace finds no detector among the ONNX files of its model pack."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_NO_DETECTOR = Signature(r"assert 'detection' in self\.models")


@rule(Cause.MODEL_FILE_NOT_FOUND)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_NO_DETECTOR)):
        return
    yield Verdict(
        title="The folder of the InsightFace model pack holds no detection model",
        explanation="`FaceAnalysis` loads the `.onnx` files that lie directly in "
        "`ROOT/models/NAME`. Some archives unpack one level too deep.",
        evidence=[error],
        fixes=[
            Fix(
                "Check the path: if the files are in a nested folder such as "
                "`antelopev2/antelopev2`, move them up one level. If it is empty, delete it and "
                "download the model pack again."
            )
        ],
        basis=Basis.LIKELY,
    )
