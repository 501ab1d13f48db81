"""The ROCm libraries have no code for this AMD GPU."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import ON_THE_CPU, onnx_error

_NO_CODE = Signature(
    r"hipErrorInvalidDeviceFunction",
    r"hipErrorNoBinaryForGpu",
    r"TensileLibrary[^\n]{0,80} for GPU arch ?: gfx",
)


@rule(Cause.GPU_ARCH_UNSUPPORTED, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, _NO_CODE)):
        return
    yield Verdict(
        title="This ROCm build has no code for the GPU",
        explanation="ROCm kernels are compiled for a list of `gfx` targets, and `rocminfo` shows "
        "yours.",
        evidence=[error],
        fixes=[
            Fix(
                "Set `HSA_OVERRIDE_GFX_VERSION` to the nearest supported target: `10.3.0` for "
                "RDNA 2, `11.0.0` for RDNA 3."
            ),
            Fix("Upgrade ROCm and onnxruntime, or build from source for your target."),
        ],
    )
