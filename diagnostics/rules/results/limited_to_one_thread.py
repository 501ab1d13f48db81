"""The session is slow, and the reporter's code limits it to a single thread."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.facts.symptoms import slowness
from diagnostics.facts.workload import runs_on_gpu
from diagnostics.fixes.tuning import WARM_UP, profile
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_ONE_THREAD = Signature(
    r"^[^#/\n]*(?:Set)?IntraOpNumThreads ?[(=] ?1\b", r"^[^#/\n]*intra_op_num_threads ?= ?1\b"
)
_ON_PURPOSE = Signature(r"\bthread", r"线程")


@rule(Cause.PERFORMANCE_QUESTION, supersedes=["slower-than-expected"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((limit := facts.find(_ONE_THREAD)) and (slow := slowness(facts))):
        return
    if facts.says(_ON_PURPOSE) or runs_on_gpu(facts):
        return
    yield Verdict(
        title="The session is limited to one thread",
        explanation="By default onnxruntime, like PyTorch, uses every physical core.",
        evidence=[slow, limit],
        fixes=[
            Fix("Remove that setting of the intra-op threads, or set it to 0 for the default."),
            WARM_UP,
            profile(facts),
        ],
        basis=Basis.LIKELY,
    )
