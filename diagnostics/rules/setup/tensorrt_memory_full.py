"""TensorRT ran out of GPU memory or workspace while it built an engine from the model."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.memory import FEWER_SESSIONS, SMALLER_INPUTS
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    onnx_error,
)

FULL = Signature(
    r"Cuda Runtime \(out of memory\)",
    r"Error Code \d: OutOfMemory",
    r"Cuda Error in \w+: 2 \(out of memory\)",
    r"Could not find any implementation for node[^\n]{0,300}due to insufficient workspace",
)


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, FULL)):
        return
    workspace = Fix(
        "Fit the workspace to the free GPU memory: `trt_max_workspace_size` in onnxruntime, or "
        "`--memPoolSize=workspace:2048` (MiB) in trtexec. Lower the profile's maximum shapes."
    )
    yield Verdict(
        title="TensorRT is out of GPU memory",
        explanation="Building an engine takes more memory than running it, and is sized for the "
        "largest shapes in the profile.",
        evidence=[error],
        fixes=[workspace, SMALLER_INPUTS, FEWER_SESSIONS],
    )
