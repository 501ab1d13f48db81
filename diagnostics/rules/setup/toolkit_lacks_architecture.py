"""A build from source asks `nvcc` for a GPU architecture that its CUDA version does not know."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import tables
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    onnx_error,
)

UNSUPPORTED = Signature(
    r"nvcc fatal\W+Unsupported gpu architecture \W(?:compute|sm)_(?P<major>\d\d?)(?P<minor>\d)"
)


@rule(Cause.GPU_ARCH_UNSUPPORTED)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, UNSUPPORTED)):
        return
    capability = f"{error['major']}.{error['minor']}"
    gpu = tables.gpus().get(capability)
    if gpu and gpu.max_cuda:
        toolkit = f"CUDA {gpu.max_cuda} or earlier"
    else:
        toolkit = f"CUDA {gpu.min_cuda} or later" if gpu and gpu.min_cuda else "a CUDA that has it"
    yield Verdict(
        title=f"This CUDA toolkit cannot compile for compute capability {capability}",
        explanation="Each toolkit knows a range of GPU architectures, and the build asks for "
        "one outside it.",
        evidence=[error],
        fixes=[
            Fix(f"If that is your GPU, build with {toolkit}, and point `--cuda_home` at it."),
            Fix(
                "Otherwise name only your own, with `--cmake_extra_defines "
                "CMAKE_CUDA_ARCHITECTURES=native`."
            ),
        ],
    )
