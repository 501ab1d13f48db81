"""A scripted or traced module is given to an exporter that cannot take it as it is."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import TRACE_INSTEAD, use_torchscript
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

REFUSED = Signature(r"Exporting a ScriptModule is not supported")
NEEDS_OUTPUTS = Signature(r"example_outputs must be provided when exporting a ScriptModule")


@rule(Cause.EXPORT_SCRIPT_TYPE, supersedes=["graph-capture-failed"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := export_error(facts, REFUSED):
        yield Verdict(
            title="PyTorch's default exporter no longer takes a `ScriptModule`",
            explanation="It captures Python code, which a scripted or traced module does not have.",
            evidence=[error],
            fixes=[
                use_torchscript(),
                Fix(
                    "Export the plain `nn.Module`, without `torch.jit.script` or `torch.jit.trace`."
                ),
            ],
        )
    elif error := facts.find(NEEDS_OUTPUTS):
        yield Verdict(
            title="This PyTorch cannot work out the output types of a `ScriptModule`",
            explanation="It does not run a scripted module during the export.",
            evidence=[error],
            fixes=[
                Fix(
                    "Pass `example_outputs=model(example)`, or upgrade PyTorch, which no longer "
                    "needs it."
                ),
                TRACE_INSTEAD,
            ],
        )
