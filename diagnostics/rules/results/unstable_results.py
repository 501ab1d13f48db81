"""The same input gives another result on each run."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import described, model_runs
from diagnostics.facts.signature import Signature
from diagnostics.facts.symptoms import slowness
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

VARIES = Signature(
    r"\b(?:differ\w*|chang\w+|var(?:y|ies)|inconsistent)\b[^.\n]{0,40}\b(?:(?:each|every) ?(?:time|"
    r"run|call|inference)|(?:between|across) (?:runs|calls)|run to run)"
    r"(?P<skip> (?:that )?(?:I|we|it is) (?:convert|export|build|quantiz))?",
    r"\b(?:each|every) (?:time|run|call)\b[^.\n]{0,50}\b(?:different|changes?)\b",
    r"\b(?:non-?|not |in)deterministic|每次[^\n]{0,16}(?:不一样|不同|不一致)",
)
OF_RESULTS = Signature(r"result|output|predict|score|label|inference|embedding|value|结果|输出")


@rule(Cause.OUTPUT_MISMATCH, supersedes=["outputs-differ", "preprocessing-differs"])
def check(facts: Facts) -> Iterator[Verdict]:
    if (
        model_runs(facts)
        and (varies := described(facts, VARIES, OF_RESULTS))
        and not slowness(facts)
    ):
        yield Verdict(
            title="Something random is in the model or in what it is fed",
            explanation=(
                "With the same input bytes, a model with no random operator repeats its results, "
                "apart from the last digits on a GPU."
            ),
            evidence=[varies],
            fixes=[
                Fix(
                    "Look in the graph for `Dropout`, `RandomNormalLike` or `RandomUniformLike`. "
                    "Export after `model.eval()`, and pass any noise in as an input."
                ),
                Fix(
                    "In C, C++ or C#, keep the input buffer alive and unchanged until the run "
                    "returns: a tensor does not copy it."
                ),
                Fix(
                    "For the last digits, set the session option `use_deterministic_compute`, and "
                    "compare with a tolerance."
                ),
            ],
            basis=Basis.LIKELY,
        )
