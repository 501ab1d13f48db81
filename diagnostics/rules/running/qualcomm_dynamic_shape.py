"""Qualcomm's QNN and SNPE tools compile for one size of each input."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import EXPORT_STATIC, make_static
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

CONVERTER = Signature(
    r"Missing command line inputs for dynamic inputs", r"is dynamic[^\n]{0,80}--input_dim"
)
PROVIDER = Signature(
    r"QNN (?:EP )?(?:doesn't|does not) support dynamic shape",
    r"qnn\w*\.cc[^\n]{0,120}(?:Cannot get shape|dynamic shape)",
)


@rule(Cause.DYNAMIC_DIMS_UNSUPPORTED, supersedes=["consumer-dynamic-shape", Cause.CPU_FALLBACK])
def check(facts: Facts) -> Iterator[Verdict]:
    converter = facts.find(CONVERTER)
    if error := converter or facts.find(PROVIDER):
        flags = Fix(
            "Give each dynamic input a fixed shape on the command line: "
            "`--source_model_input_shape NAME 1,128` for `qairt-converter`, or `--input_dim NAME "
            "1,128` for the QNN and SNPE converters."
        )
        yield Verdict(
            title="Qualcomm's NPU tools need static shapes",
            explanation=(
                "They compile the graph for one size of each input, so pad the data to that size."
            ),
            evidence=[error],
            fixes=[flags, make_static(facts)] if converter else [make_static(facts), EXPORT_STATIC],
        )
