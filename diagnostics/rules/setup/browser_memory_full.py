"""onnxruntime-web reached the limit of WebAssembly's memory or of a WebGPU buffer."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature
from diagnostics.report import Basis, Fix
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
# A bare number is the address of a C++ exception, so it tells how far the heap has grown.
_THROWN_ADDRESS = Signature(
    r"(?:Uncaught(?: \(in promise\))?|error code =|Error:) (?P<address>\d{10})\b"
)
_ABORTED = Signature(r"RuntimeError: (?:abort|Aborted)\((?:undefined)?\)")
_LARGE = Signature(r"\b(?:large|big|huge) (?:\w+ )?model", r"\b(?:memory|\d(?:\.\d)? ?GB)\b")
_WEB = Signature(r"onnxruntime-web", r"\bwasm\b", r"transformers\.js", r"^\W*Web\]")


@rule(Cause.OUT_OF_MEMORY, supersedes=["wasm-files-not-served"])
def check(facts: Facts) -> Iterator[Verdict]:
    certain = onnx_error(facts, FULL)
    if not (error := certain or _unexplained_abort(facts)):
        return
    yield Verdict(
        title="The model needs more memory than the browser gives",
        explanation="WebAssembly addresses at most 4 GB, phones allow much less, and loading holds "
        "the model more than once.",
        evidence=[error],
        basis=Basis.CERTAIN if certain else Basis.LIKELY,
        fixes=[
            Fix(
                "Use a smaller or quantized model (float16, int8 or 4-bit), and reduce the input "
                "size. Pass large weights through the `externalData` option."
            ),
            Fix("Keep one session, and call `session.release()` on those that you are done with."),
        ],
    )


def _unexplained_abort(facts: Facts) -> Event | None:
    if not (facts.about_onnx and facts.find(_WEB)):
        return None
    thrown = facts.find(_THROWN_ADDRESS)
    if thrown and 2**30 < int(thrown["address"]) < 2**32:
        return thrown.as_description()
    aborted = facts.find(_ABORTED)
    return aborted.as_description() if aborted and facts.says(_LARGE) else None
