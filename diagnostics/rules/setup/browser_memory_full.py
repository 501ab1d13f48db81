"""onnxruntime-web reached the limit of WebAssembly's memory or of a WebGPU buffer."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    onnx_error,
)

FULL = Signature(
    r"Can't create a session[^\n]{0,80}(?:bad_alloc|failed to allocate a buffer)",
    r"OrtRun\(\)[^\n]{0,80}bad_alloc",
    r"RangeError: (?:Out of memory|Array buffer allocation failed|WebAssembly\.\w+\(\): (?:could "
    r"not allocate|Out of memory))",
    r"Cannot enlarge memory",
    r"Aborted\(OOM\)",
    r"exceeds the max buffer size limit",
    r"wasm[^\n]{0,200}std::bad_alloc",
)


@rule(Cause.OUT_OF_MEMORY, supersedes=["wasm-files-not-served"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, FULL)):
        return
    yield Verdict(
        title="The model needs more memory than the browser gives",
        explanation="WebAssembly addresses at most 4 GB, phones allow much less, and loading holds "
        "the model more than once.",
        evidence=[error],
        fixes=[
            Fix(
                "Use a smaller or quantized model (float16, int8 or 4-bit), and reduce the input "
                "size. Pass large weights through the `externalData` option."
            ),
            Fix("Keep one session, and call `session.release()` on those that you are done with."),
        ],
    )
