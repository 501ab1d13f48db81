"""A quantized detector finds nothing.

Its last nodes join box coordinates in the hundreds with scores below 1, under one 8-bit scale.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import described, model_runs
from diagnostics.facts.words.results import FINDS_NOTHING
from diagnostics.facts.workload import DETECTOR, is_quantized
from diagnostics.fixes.quantizing import quantize
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule


@rule(Cause.QUANTIZATION_PROBLEM, supersedes=["quantized-accuracy-loss", Cause.OUTPUT_MISMATCH])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (facts.find(DETECTOR) and is_quantized(facts) and model_runs(facts)):
        return
    if nothing := described(facts, FINDS_NOTHING):
        yield Verdict(
            title="Quantizing the detection head rounds every score to zero",
            explanation=(
                "The head's last `Concat` joins box coordinates in the hundreds with scores below "
                "1. With one 8-bit scale for both, a single step is larger than any score."
            ),
            evidence=[nothing],
            fixes=[
                Fix(
                    "Leave the head's decoding in float. Quantize only the convolutions, or list "
                    "its last `Mul`, `Add`, `Sigmoid` and `Concat` nodes in `nodes_to_exclude`.",
                    (
                        quantize(
                            facts, 'op_types_to_quantize=["Conv"], per_channel=True', static=True
                        ),
                    ),
                ),
                Fix("Check that the calibration images are preprocessed exactly as for inference."),
            ],
            basis=Basis.LIKELY,
        )
