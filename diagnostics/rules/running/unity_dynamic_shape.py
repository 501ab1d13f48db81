"""Unity's Barracuda or Sentis cannot import a graph whose shapes it cannot work out."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import EXPORT_STATIC, fold_shapes, make_static
from diagnostics.rules.rule import Verdict, rule

UNKNOWN_SHAPE = Signature(
    r"Must have input rank for \S+ in order to convert",
    r"Can only specify one unknown dimension",
    r"Only tensors of rank 4 or less are supported, but got rank -1",
    r"Cannot (?:convert|create)[^\n]{0,40}(?:Symbolic|Dynamic)TensorShape",
)
UNITY = Signature(r"unity|barracuda|sentis")


@rule(Cause.DYNAMIC_DIMS_UNSUPPORTED, supersedes=["consumer-dynamic-shape"])
def check(facts: Facts) -> Iterator[Verdict]:
    if (error := facts.find(UNKNOWN_SHAPE)) and facts.find(UNITY):
        yield Verdict(
            title="Unity's importer cannot follow the model's dynamic shapes",
            explanation="It works out each layer's shape while it imports.",
            evidence=[error],
            fixes=[make_static(facts), EXPORT_STATIC, fold_shapes()],
        )
