"""CUDA failure 100: the driver answers, but shows the process no GPU."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.devices import expose_gpu
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    onnx_error,
)

NO_DEVICE = Signature(
    r"CUDA (?:initialization )?failure (?:with error:? )?100\b",
    r"no CUDA-capable device is detected",
    r"cudaErrorNoDevice",
)
_ONLY_ON_THE_HOST = Signature(
    r"nvidia-smi\W? works on the host\W? but (?:not|fails)",
    r"nvidia-smi\W? (?:fails|is not found|(?:does not|doesn't) work) in(?:side)? the container",
)
# A container prints these whether or not its program wants a GPU.
_NOT_GIVEN = Signature(r"NVIDIA Driver was not detected", r"Failed to initialize NVML: Unknown")
_GPU = Signature(r"\b(?:gpu|cuda)")
_HIDDEN = Signature(r"""CUDA_VISIBLE_DEVICES\W{0,3}\s?[=:]\s?(?:["']?-1|""|'')""")


@rule(Cause.GPU_NOT_VISIBLE, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    error = onnx_error(facts, NO_DEVICE) or complaint(facts, _ONLY_ON_THE_HOST)
    if not error and facts.titled(_GPU) and (printed := onnx_error(facts, _NOT_GIVEN)):
        error = printed.as_description()
    if not error:
        return
    hidden = facts.find(_HIDDEN)
    unhide = Fix("Unset `CUDA_VISIBLE_DEVICES`, or ask for `CPUExecutionProvider` alone.")
    yield Verdict(
        title="CUDA sees no GPU from this process",
        explanation="`CUDA_VISIBLE_DEVICES` hides every GPU."
        if hidden
        else "Library versions are not the problem: the GPU is absent, hidden from "
        "the process, or its driver has stopped.",
        evidence=[error, hidden],
        fixes=[*([unhide] if hidden else []), *expose_gpu(machine_of(facts, error))],
    )
