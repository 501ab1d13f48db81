"""DirectML finds no DirectX 12 adapter under the given id."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import ON_THE_CPU, onnx_error, severity_of

_NO_ADAPTER = Signature(
    r"Specified display adapter handle is invalid",
    r"dml_provider_factory[^\n]{0,200}\b(?:887A0004|887A0002|C0262002)\b",
    r"No devices detected that match the filter criteria",
)


@rule(Cause.GPU_NOT_VISIBLE, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, _NO_ADAPTER)):
        return
    yield Verdict(
        title="DirectML finds no usable GPU",
        explanation="It needs a DirectX 12 adapter with its vendor's driver. Virtual machines and "
        "services often see only the software adapter.",
        evidence=[error],
        fixes=[
            Fix("Check the `device_id`, and install the GPU vendor's latest driver."),
            Fix("With no such GPU, ask for `CPUExecutionProvider`."),
        ],
        severity=severity_of(facts, error),
    )
