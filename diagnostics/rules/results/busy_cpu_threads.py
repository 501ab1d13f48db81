"""onnxruntime keeps every core busy, or sessions that run side by side slow each other down."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import described, model_runs
from diagnostics.facts.signature import Signature
from diagnostics.facts.words.speed import SLOW
from diagnostics.facts.workload import GPU_WORDS
from diagnostics.fixes.tuning import limit_threads
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

BUSY = Signature(
    r"(?:num_?threads|thread count)\b[^.\n]{0,30}\b(?:no effect|ignored|(?:not|n't) work)",
    r"\bcpu\b[^.\n]{0,40}(?:\b[1-9]\d*00 ?%|\b9\d ?%|\b(?:(?:too|very|so|is|stays) high|maxed|"
    r"pegged|saturated)\b|满|过高|很高|太高)",
    r"(?:\b(?:high|excessive|full)|00 ?%) (?:of (?:the )?)?cpu\b",
    r"\b(?:uses?|using|occup\w+|takes?|eats?|hogs?) (?:up )?(?:all|every) (?:\w+ ){0,2}(?:cores?|"
    r"cpus?)\b",
)
PARALLEL = Signature(
    r"\bmulti-?(?:thread|process)\w*|\bconcurren\w+|\bin parallel\b|多线程|多进程|并发",
    r"\b(?:multiple|several|two|more|many) (?:\w+ )?(?:sessions|threads|processes|instances|"
    r"workers|cores)\b",
)
NO_SCALING = Signature(r"(?:not|n't) scale")


@rule(Cause.PERFORMANCE_QUESTION, supersedes=["slower-than-expected", "slow-on-gpu"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not model_runs(facts) or (facts.titled(GPU_WORDS) and not facts.titled(BUSY)):
        return
    busy = described(facts, BUSY)
    if not (
        symptom := busy
        or described(facts, PARALLEL, SLOW)
        or described(facts, NO_SCALING, PARALLEL)
    ):
        return
    yield Verdict(
        title="onnxruntime's threads take every core, and spin while they wait"
        if busy
        else "The sessions' thread pools compete for the same cores",
        explanation=(
            "By default each session starts a thread for every physical core, and an idle thread "
            "spins so that it can start sooner."
        ),
        evidence=[symptom],
        fixes=[
            limit_threads(
                facts,
                "Turn spinning off, and set the intra-op threads so that all the sessions "
                "together have no more than there are cores. Create the session with these "
                "options.",
            ),
            Fix(
                "Share one session between requests, as running it is thread-safe, and limit how "
                "many run at once."
            ),
        ],
        basis=Basis.LIKELY,
    )
