"""`forward` uses a tensor that needs gradients, but is neither an input nor a registered weight."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

CAPTURED = Signature(
    r"Cannot insert a Tensor that requires grad as a constant",
    r"Tried to trace [^\n]{0,120} but it is not part of the active trace",
)


@rule(Cause.EXPORT_BAD_INPUT)
def check(facts: Facts) -> Iterator[Verdict]:
    if error := export_error(facts, CAPTURED):
        yield Verdict(
            title="The model uses a weight that is not registered with it",
            explanation=(
                "That happens with layers kept in a plain list, created inside `forward`, or "
                "reached through a function rather than a module."
            ),
            evidence=[error],
            fixes=[
                Fix(
                    "Create the layers in `__init__` and hold them in an `nn.ModuleList`, or "
                    "register the tensor as an `nn.Parameter` or a buffer."
                ),
                Fix(
                    "Let it become a constant: `detach()` it, or call `requires_grad_(False)` "
                    "on every parameter before the export."
                ),
            ],
        )
