"""`torch.export` cannot follow the model's Python, so the ONNX export stops at its first step.

This is the general case. More specific rules speak when the message shows why.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import install, use_torchscript
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

GRAPH_BREAK = Signature(
    r"TorchDynamo purposely graph breaks on (?P<recurrent>RNN)",
    r"Attempted to wrap (?P<recurrent>RNN), GRU, or LSTM",
    r"torch\._dynamo\.exc\.Unsupported",
    r"\.numpy\(\) is not supported for tensor subclasses",
    r"Cannot access data pointer of Tensor \(e\.g\. FakeTensor",
)
FIRST_STEP = Signature(
    r"Failed to export the model with torch\.export",
    r"Failed to export the model to ONNX\. Generating SARIF",
)


@rule(Cause.EXPORT_DATA_DEPENDENT)
def check(facts: Facts) -> Iterator[Verdict]:
    known = export_error(facts, GRAPH_BREAK)
    if not (error := known or facts.find(FIRST_STEP)):
        return
    what = "recurrent layers" if error.get("recurrent") else "part of the model's Python"
    yield Verdict(
        title=f"The dynamo exporter cannot capture {what}",
        explanation=(
            "It must turn all of `forward` into one graph without seeing any values. The "
            "TorchScript exporter records a real run instead."
        ),
        evidence=[error if known else error.as_description()],  # It only wraps the real error.
        fixes=[
            use_torchscript("Test the result on other inputs than the example."),
            Fix(
                "Upgrade PyTorch, which captures more with each release, and call "
                "`torch.onnx.export(..., dynamo=True, report=True)` to find the line.",
                (install(facts, "torch", "onnxscript", upgrade=True),),
            ),
        ],
        basis=Basis.CERTAIN if known else Basis.LIKELY,
    )
