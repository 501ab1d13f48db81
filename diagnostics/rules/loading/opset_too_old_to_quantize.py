"""The quantizer wrote nodes that need a newer opset than the model has."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.reexport import export_at_opset
from diagnostics.fixes.repairs.opset import ConvertOpset
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_PER_CHANNEL = Signature(
    r"Unrecognized attribute: axis for operator (?:De)?QuantizeLinear",
    r"Per-Channel support with QDQ format requires onnx opset version 13",
)
_TOO_OLD = Signature(
    r"(?:Error|Exception): [^\n]*opset version is \d+, which does not support (?:quantization|node "
    r"fusions)"
)


@rule(Cause.OPSET_TOO_OLD, supersedes=["invalid-node", "invalid-model", Cause.QUANTIZATION_PROBLEM])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_PER_CHANNEL) or facts.find(_TOO_OLD)):
        return
    export = export_at_opset(facts, 13)
    yield Verdict(
        title="The model's opset is too old for this quantization",
        explanation="Quantization needs opset 10, and one scale for each channel needs opset 13. "
        "Raise the opset of the float model, before it is quantized.",
        evidence=[error],
        fixes=[
            replace(export, advice=f"{export.advice} Then quantize it again."),
            ConvertOpset(13),
            Fix("Quantize with `per_channel=False`."),
        ],
    )
