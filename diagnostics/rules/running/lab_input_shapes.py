"""The attached inputs do not have the shape that the model declares."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.running._lab_feeds import refused_inputs


@rule(Cause.INPUT_SHAPE_MISMATCH)
def check(facts: Facts) -> Iterator[Verdict]:
    for model in facts.models:
        if verdict := refused_inputs(facts, model, Cause.INPUT_SHAPE_MISMATCH):
            yield verdict
