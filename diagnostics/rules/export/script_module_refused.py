"""A scripted or traced module is given to the exporter that is built on `torch.export`."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import use_torchscript
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

REFUSED = Signature(r"Exporting a ScriptModule is not supported")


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
                    "Or export the plain `nn.Module`, without `torch.jit.script` or "
                    "`torch.jit.trace`."
                ),
            ],
        )
