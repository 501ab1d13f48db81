"""CUDA, cuBLAS, cuDNN or ROCm found no free GPU memory."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis
from diagnostics.rules.rule import Ask, Verdict, rule
from diagnostics.rules.setup._memory import SAID_FULL, memory_fixes, where
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    onnx_error,
)

FULL = Signature(
    r"(?:CUDA|HIP) failure 2: out of memory",
    r"CUDA failure 2\b",
    r"cudaErrorMemoryAllocation",
    r"_STATUS_(?:INTERNAL_ERROR_DEVICE_)?ALLOC(?:ATION)?_FAILED",
    r"CUBLAS failure 3\b",
    r"Status Message: CUDA error[^\n]{0,40}out of memory",
    r"CUDA error in \w+ at [^\n]{0,200}out of memory",
)


# Also printed for a cuDNN or a driver of the wrong version, so it needs a sign of a full GPU.
_NO_HANDLE = Signature(r"CUDNN_STATUS_INTERNAL_ERROR[^\n]{0,300}cudnnCreate\(")
_CROWDED = Signature(
    r"\b(?:several|multiple|many|more|another|other|second|third|fourth|two|three|four|\d+) "
    r"(?:\w+ )?(?:workers?|sessions?|process(?:es)?|instances?|models?)\b",
    r"多进程|多个(?:模型|进程)",
)


@rule(Cause.OUT_OF_MEMORY, supersedes=[*ON_THE_CPU, "cudnn-not-initialized"])
def check(facts: Facts) -> Iterator[Verdict | Ask]:
    certain = onnx_error(facts, FULL)
    if not (error := certain or onnx_error(facts, _NO_HANDLE)):
        return
    if not (certain or facts.find(SAID_FULL) or facts.says(_CROWDED)):
        yield Ask(
            "What does `nvidia-smi` print just before the error? cuDNN fails like this on a GPU "
            "whose memory is full, and when it does not fit the CUDA or the driver."
        )
        if not facts.environment.cudnn:
            yield Ask("Which cuDNN version is installed, and for which CUDA?")
        return
    at_start = any(call in error.text + error.after(400) for call in ("Create", "cudaSetDevice"))
    yield Verdict(
        title=f"The GPU is out of memory{where(error)}",
        explanation="It was full before the model ran, so other sessions or processes hold it. "
        "`nvidia-smi` shows which."
        if at_start
        else "The weights and the intermediate tensors do not fit beside what else is on it.",
        evidence=[error],
        fixes=memory_fixes(facts, on_gpu=True, crowded=at_start),
        basis=Basis.CERTAIN if certain else Basis.LIKELY,
    )
