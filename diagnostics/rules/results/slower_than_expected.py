"""A model runs correctly, but more slowly than the reporter expects.

This is the general case. More specific rules speak when the report shows why.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.evidence.document import Kind
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import described
from diagnostics.facts.signature import Signature
from diagnostics.facts.symptoms import slowness
from diagnostics.facts.words.speed import SLOW, TWO_TIMES
from diagnostics.facts.workload import TRANSFORMER
from diagnostics.fixes.tuning import WARM_UP, fuse_attention, profile
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

INFERENCE = Signature(
    r"onnx|\bort\b|infer|\bmodels?\b|\bruns?\b|\brunning\b|session|latency|predict|\bthan\b|推理|"
    r"模型|速度"
)
TIME = Signature(r"\b(?:time|speed|latency|performance)\b")
WEB = Signature(r"onnxruntime-web", r"\bwasm\b")


@rule(Cause.PERFORMANCE_QUESTION)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (slow := slowness(facts)):
        return
    in_title = facts.titled(INFERENCE) and (slow.document.kind is Kind.TITLE or facts.titled(TIME))
    if not (in_title or described(facts, SLOW, INFERENCE) or TWO_TIMES.search(slow.text)):
        return
    tune = Fix(
        "Try `intra_op_num_threads` from 1 up to the number of physical cores, and leave graph "
        "optimization at `ORT_ENABLE_ALL`. Time each runtime in a process of its own, as their "
        "thread pools compete."
    )
    if facts.find(WEB):
        tune = Fix(
            "In a browser, serve the page cross-origin isolated so that `ort.env.wasm.numThreads` "
            "takes effect, or use the `webgpu` provider. WebAssembly is slower than native code."
        )
    last = (
        fuse_attention(facts, profile(facts).advice) if facts.find(TRANSFORMER) else profile(facts)
    )
    yield Verdict(
        title="The speed depends on how the session is set up and timed",
        explanation=(
            "An ONNX model is not faster by itself. Most gaps come from a cold first run, thread "
            "settings, or a few slow nodes, and a profile tells which."
        ),
        evidence=[slow],
        fixes=[Fix(f"{WARM_UP.advice} {tune.advice}"), last],
        basis=Basis.LIKELY,
    )
