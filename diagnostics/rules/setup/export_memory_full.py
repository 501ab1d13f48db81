"""PyTorch ran out of GPU memory inside the ONNX exporter."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.fixes.steps import python
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._memory import SAID_FULL

FULL = Signature(
    r"CUDA out of memory", r"DefaultCPUAllocator: (?:can't allocate|not enough) memory"
)
_KILLED = Signature(r"\bkilled\b")
_MEMORY = Signature(r"\b(?:ram|memory|oom)\b", r"内存|显存")
_EXPORTS = Signature(r"export|conver[ts]|导出")
_EXPORTER_FRAME = Signature(r"torch[/\\]onnx[/\\]", r"torch\.onnx\.export\(")


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(FULL)):
        said = complaint(facts, SAID_FULL) or complaint(facts, _KILLED)
        if said and facts.titled(_EXPORTS) and facts.says(_MEMORY):
            yield _main_memory(said)
        return
    _, found, frames = error.before(12_000).rpartition("Traceback (most recent call last)")
    if not (found and _EXPORTER_FRAME.search(frames)):
        return
    if "CUDA" not in error.text:
        yield _main_memory(error)
        return
    script = """
        model = model.cpu().eval()  # Move the example inputs too.
        with torch.no_grad():
            torch.onnx.export(model, example_inputs, "model.onnx")
    """
    yield Verdict(
        title="The GPU ran out of memory during the export",
        explanation="The exporter runs the model once, and keeps its intermediate tensors.",
        evidence=[error],
        fixes=[
            Fix("Export on the CPU, under `torch.no_grad()`.", (python(script),)),
            Fix("Use a smaller example input, such as batch size 1, and mark those axes dynamic."),
        ],
    )


def _main_memory(error: Event) -> Verdict:
    return Verdict(
        title="The machine ran out of memory during the export",
        explanation="The exporter holds the weights several times over, and the intermediate "
        "tensors of one run.",
        evidence=[error],
        fixes=[
            Fix(
                "Use a smaller example input, such as batch size 1, and export under "
                "`torch.no_grad()` with `do_constant_folding=False`."
            ),
            Fix("Add swap space, or export on a machine with more memory."),
        ],
    )
