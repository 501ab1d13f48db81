"""CUDA, cuBLAS, cuDNN or ROCm found no free GPU memory."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import memory_fixes, where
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


# Also printed for a cuDNN of the wrong version, but more often for a full GPU.
_NO_HANDLE = Signature(r"CUDNN_STATUS_INTERNAL_ERROR[^\n]{0,300}cudnnCreate\(")


@rule(Cause.OUT_OF_MEMORY, supersedes=[*ON_THE_CPU, "cudnn-not-initialized"])
def check(facts: Facts) -> Iterator[Verdict]:
    certain = onnx_error(facts, FULL)
    if not (error := certain or onnx_error(facts, _NO_HANDLE)):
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
