"""The model cannot run on the example input that the exporter was given."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

WRONG_SHAPE = Signature(
    r"expected input ?\[[\d, ]+\] to have (?P<wanted>\d+) channels, but got (?P<given>\d+)",
    r"Expected \d(?:-dimensional|D)[^\n]{0,50} input",
    r"mat1 and mat2 shapes cannot be multiplied",
    r"input must have \d dimensions, got \d",
    r"input\.size\(-1\) must be equal to input_size",
    r"Kernel size can't be greater than actual input size",
    r"Input (?:image )?(?:height|size) \([\d*]+\) doesn't match model",
)
# A model's own bugs raise these too, so any rule that knows more ranks higher.
SIZES_CLASH = Signature(
    r"The size of tensor a \(\d+\) must match the size of tensor b",
    r"shape '\[[-\d, ]+\]' is invalid for input of size",
    r"Sizes of tensors must match except in dimension",
    r"(?:not enough|too many) values to unpack \(expected [345]",
)
TRACING = Signature(r"torch[/\\]jit[/\\]_trace\.py", r"onnx\.export\(")


@rule(Cause.EXPORT_BAD_INPUT, supersedes=["graph-capture-failed"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := export_error(facts, WRONG_SHAPE) or _fails_in_forward(facts):
        channels = (
            f" The layer takes {error['wanted']} channels on axis 1, and gets {error['given']}."
            if error.get("wanted")
            else ""
        )
        yield Verdict(
            title="The example input does not have the shape that the model takes",
            explanation=f"The exporter runs the model once on it, and that run fails.{channels}",
            evidence=[error],
            fixes=[
                Fix(
                    "Use a dummy input with the shape of a real batch: the batch axis first, then "
                    "the channels, then the size that the model was trained on. Check that "
                    "`model(example)` runs before you export."
                )
            ],
            basis=Basis.LIKELY,
        )


def _fails_in_forward(facts: Facts) -> Event | None:
    error = export_error(facts, SIZES_CLASH)
    return error.as_description() if error and facts.find(TRACING) else None
