"""A mask, a position table or another constant kept the example input's size."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.shapes import BAD_BROADCAST, clashing_sizes, node_words
from diagnostics.facts.facts import Facts
from diagnostics.facts.workload import CLASSIC_ML
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.running._frozen import feed_export_size, unfreeze_in_source


@rule(Cause.BAKED_SHAPE, supersedes=["reused-buffer-differs", "frozen-output-shape"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(BAD_BROADCAST)) or not facts.about_onnx:
        return
    if facts.find(CLASSIC_ML):
        return  # Those converters trace nothing.
    clash = clashing_sizes(error)
    met = f"the sizes {clash[0]} and {clash[1]}" if clash else "sizes that do not fit"
    yield Verdict(
        title="A tensor in the graph kept the size that it had at export",
        explanation=f"{node_words(error)} gets {met}. Usually one follows your input, and the "
        "other became a constant when the model was traced.",
        evidence=[error],
        fixes=[
            unfreeze_in_source(),
            feed_export_size(),
            Fix(
                "If the model has several inputs, check that their shapes agree: a mask must be as "
                "long as the tokens, past ones included."
            ),
        ],
        basis=Basis.LIKELY,
    )
