"""Two branches of an image model meet with sizes that differ by a rounding."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.shapes import BAD_BROADCAST, clashing_sizes, node_words
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_MOST_ROUNDING = 2
_SMALLEST_MAP = 4
_EXPORT = Signature(r"onnx\.export", r"export\.py", r"--dynamic")
_IMAGES = Signature(
    r"\b(?:images?|img|resolutions?|height|width|yolo\w*|u-?net|fpn|ocr|upsampl\w+|segment\w*|"
    r"detect\w*)\b"
)


@rule(Cause.INPUT_SHAPE_MISMATCH, supersedes=["frozen-broadcast"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(BAD_BROADCAST)) or not (clash := clashing_sizes(error)):
        return
    small, large = clash
    if small < _SMALLEST_MAP or large - small > _MOST_ROUNDING:
        return
    # A sum also fails on a grid or table that the export froze, whatever the difference.
    if "concat" not in error.text.lower() and (facts.find(_EXPORT) or not facts.find(_IMAGES)):
        return
    yield Verdict(
        title="The input's size is not a multiple of the model's stride",
        explanation=f"{node_words(error)} gets the sizes {small} and {large}. An odd size was "
        "halved and then doubled, and no longer matches the branch that it joins.",
        evidence=[error],
        fixes=[
            Fix(
                "Pad or resize the height and width to a multiple of the stride: 32 for most "
                "models, and 64 for some."
            ),
            Fix(
                "In the source model, upsample to the other branch's size, as with "
                "`size=skip.shape[2:]`, and export again."
            ),
        ],
        basis=Basis.LIKELY,
    )
