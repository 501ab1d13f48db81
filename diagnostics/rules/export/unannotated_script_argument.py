"""TorchScript took an argument with no type annotation for a tensor, and was given another value.

Every unannotated argument of a scripted function is a `Tensor`, whatever its default value.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.quoting import code
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

INFERRED_TENSOR = Signature(
    r"Expected a value of type 'Tensor(?: \(inferred\))?' for argument '(?P<argument>\w+)' "
    r"but instead found type '(?P<type>int|float|bool|str)'"
)


@rule(Cause.EXPORT_SCRIPT_TYPE)
def check(facts: Facts) -> Iterator[Verdict]:
    error = facts.find(INFERRED_TENSOR)
    if not (error and facts.about_onnx):
        return
    argument, given = code(error["argument"]), code(error["type"])
    annotation = code(f"{error['argument']}: {error['type']}")
    yield Verdict(
        title=f"TorchScript takes {argument} for a tensor, but it is given an {given}",
        explanation="In a scripted module, an argument with no type annotation is a `Tensor`.",
        evidence=[error],
        fixes=[
            Fix(
                f"Annotate it as {annotation}, in every scripted function that takes it, and do "
                "the same for the other plain values. From torch 2.9, also pass `dynamo=False`."
            )
        ],
    )
