"""CUDA failure 34: the toolkit's link-time stub was loaded in place of the driver."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.devices import expose_gpu
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    onnx_error,
)

STUB = Signature(r"CUDA failure 34\b", r"CUDA driver is a stub library")


@rule(Cause.GPU_NOT_VISIBLE, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, STUB)):
        return
    remove = Fix(
        "Take every `stubs` folder off `LD_LIBRARY_PATH`, and delete any `libcuda.so.1` that links "
        "into one."
    )
    yield Verdict(
        title="A stub of `libcuda` was loaded in place of the NVIDIA driver",
        explanation="The stub in the toolkit's `stubs` folder is only for linking, and "
        "reaches no GPU.",
        evidence=[error],
        fixes=[remove, *expose_gpu(machine_of(facts, error))],
    )
