"""The runtime has no device code for the GPU: the card is too old or too new for it."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.crash import RAISED, RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.facts.words import FAILS, UNSUPPORTED
from diagnostics.fixes.setup import tables
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._gpu import fixes_for_gpu, gpu_name
from diagnostics.rules.setup._reading import ON_THE_CPU, machine_of, onnx_error
from diagnostics.versions import release

NO_CODE = Signature(
    r"cudaErrorNoKernelImageForDevice",
    r"no kernel image is available",
    r"CUDA failure (?:209|218|98)\b",
    r"cudaErrorInvalidPtx",
    r"PTX JIT compilation failed",
    r"cudaErrorInvalidDeviceFunction",
    r"CUDA failure \d+: invalid device function",
    r"cudaErrorSymbolNotFound",
    r"requires an architectural feature absent from the device",
)
_ARCHITECTURE = Signature(r"\bsm_?\d{2,3}\b", r"compute capability", r"blackwell", r"rtx ?50\d0")
_RUNTIME = Signature(r"onnx ?runtime")


@rule(Cause.GPU_ARCH_UNSUPPORTED, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, NO_CODE) or _retold(facts)):
        return
    machine = machine_of(facts, error)
    gpu = machine.gpu
    explanation = (
        "CUDA kernels are compiled for a list of GPU architectures, and yours is not on it."
    )
    if gpu and machine.cuda and release(machine.cuda) < release(gpu.min_cuda or ""):
        explanation += f" CUDA {machine.cuda} predates it: native code needs CUDA {gpu.min_cuda}."
    if tables.is_newer_than_tables(machine.onnxruntime):
        explanation += f" This bot's tables end at {tables.releases()[-1].version}."
    yield Verdict(
        title=f"{machine.runtime.replace('this', 'This')} has no code for {gpu_name(machine)}",
        explanation=explanation,
        evidence=[error, facts.environment.sources.get("gpu")],
        fixes=fixes_for_gpu(machine),
    )


def _retold(facts: Facts) -> Event | None:
    unsupported = complaint(facts, _ARCHITECTURE, UNSUPPORTED, _RUNTIME)
    if unsupported or facts.find(RAISED) or facts.find(RUNTIME_ERROR):
        return unsupported
    return complaint(facts, _ARCHITECTURE, FAILS, _RUNTIME) if facts.titled(_ARCHITECTURE) else None
