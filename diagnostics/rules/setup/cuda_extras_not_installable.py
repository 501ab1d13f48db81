"""The `[cuda,cudnn]` extras of onnxruntime-gpu 1.27.0 name packages that do not exist."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import solver
from diagnostics.fixes.setup.cuda import describe
from diagnostics.fixes.setup.devices import use_cpu
from diagnostics.fixes.setup.machine import Build
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
    onnx_error,
)

UNSATISFIED = Signature(
    r"satisfies the requirement nvidia-(?:cuda-nvrtc|cuda-runtime|cufft|curand)-cu13",
    r"depends on nvidia-(?:cuda-nvrtc|cuda-runtime|cufft|curand)-cu13",
    r"building (?:wheel for )?\W?nvidia-(?:cuda-nvrtc|cuda-runtime|cufft|curand)-cu13",
)


@rule(Cause.INSTALL_BROKEN, supersedes=[Cause.CUDA_LIBRARY_MISSING])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, UNSATISFIED)):
        return
    machine = machine_of(facts)
    plan = solver.switch(machine, Build(13, 9))
    yield Verdict(
        title="The CUDA extras of onnxruntime-gpu 1.27.0 cannot be installed",
        explanation="They ask for packages whose names end in `-cu13`, a suffix that "
        "NVIDIA dropped "
        "for CUDA 13. Release 1.28 corrects the names.",
        evidence=[error],
        fixes=[describe(machine, plan) if plan else use_cpu(machine)],
    )
