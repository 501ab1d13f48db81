"""The driver's libraries and its kernel module are of different versions."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    onnx_error,
)

HALF_UPDATED = Signature(
    r"CUDA failure 803\b",
    r"unsupported display driver / cuda driver combination",
    r"Driver/library version mismatch",
)


@rule(Cause.CUDA_DRIVER_TOO_OLD, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, HALF_UPDATED)):
        return
    yield Verdict(
        title="`libcuda` does not match the NVIDIA driver that is running",
        explanation="The driver was updated with no reboot, or a container's `cuda-compat` copy of "
        "`libcuda` is loaded in place of the host's.",
        evidence=[error],
        fixes=[
            Fix("Reboot. If `nvidia-smi` then fails, install the latest NVIDIA driver afresh."),
            Fix(
                "In a container, remove the `cuda-compat` package, and take "
                "`/usr/local/cuda/compat` off `LD_LIBRARY_PATH`."
            ),
        ],
    )
