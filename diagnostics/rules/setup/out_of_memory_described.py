"""The reporter says that inference runs out of memory, and no error says more."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import memory_fixes

_OUT_OF_MEMORY = Signature(
    r"out[ -]of[ -](?:gpu )?memory", r"\bOOM\b", r"OOMKilled", r"显存不足", r"内存不足"
)
_KILLED = Signature(
    r"\b(?:ram|memory)\b[^.\n]{0,80}\bkilled\b", r"\bkilled\b[^.\n]{0,80}\b(?:ram|memory|oom)\b"
)
_INFERENCE = Signature(r"InferenceSession", r"onnx ?runtime", r"ExecutionProvider")
_SOMETHING_ELSE = Signature(
    r"\bleak",
    r"\b(?:train|fine-?tun|export|quantiz|calibrat|compil|build)\w*[^\n]{0,60}(?:memory|OOM)",
    r"(?:memory|OOM)[^\n]{0,60}\b(?:train|fine-?tun|export|quantiz|calibrat|compil|build)",
    r"Tried to allocate",
)


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    if facts.is_request or not (said := facts.titled(_OUT_OF_MEMORY) or facts.says(_KILLED)):
        return
    if not facts.find(_INFERENCE) or facts.find(_SOMETHING_ELSE):
        return
    yield Verdict(
        title="The model needs more memory than is free",
        explanation="Memory grows with the input size, and each session keeps what it once took.",
        evidence=[said.as_description()],
        fixes=memory_fixes(facts, on_gpu=False if "kill" in said.text.lower() else None),
        basis=Basis.LIKELY,
    )
