"""The installed TensorRT has no kernels for the GPU."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.tensorrt import without_tensorrt
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._gpu import gpu_name
from diagnostics.rules.setup._reading import (
    machine_of,
    onnx_error,
)

UNSUPPORTED_SM = Signature(
    r"Target GPU SM (?P<sm>\d{2,3}) is not supported by this TensorRT",
    r"Unsupported SM\b",
)


@rule(Cause.GPU_ARCH_UNSUPPORTED)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, UNSUPPORTED_SM)):
        return
    machine = machine_of(facts, error)
    gpu = machine.gpu
    older = Fix("Use an older TensorRT release: 8.6 is the last for Pascal, and 10.4 for Volta.")
    newer = Fix("Upgrade to a TensorRT release that knows the GPU: Blackwell needs 10.8 or later.")
    choices = [older, newer] if not gpu else [older] if gpu.max_cuda else [newer]
    yield Verdict(
        title=f"This TensorRT release does not support {gpu_name(machine)}",
        explanation="TensorRT builds engines only for the architectures that it has kernels for.",
        evidence=[error],
        fixes=[*choices, without_tensorrt(machine, facts.model_name)],
    )
