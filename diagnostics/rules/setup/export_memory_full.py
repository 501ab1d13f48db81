"""PyTorch ran out of GPU memory inside the ONNX exporter."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import python
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

FULL = Signature(r"CUDA out of memory")
_EXPORTER_FRAME = Signature(r"torch[/\\]onnx[/\\]", r"torch\.onnx\.export\(")


@rule(Cause.OUT_OF_MEMORY)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(FULL)):
        return
    _, found, frames = error.before(12_000).rpartition("Traceback (most recent call last)")
    if not (found and _EXPORTER_FRAME.search(frames)):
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
