"""The report uses an ONNX exporter that transformers no longer has."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import install
from diagnostics.fixes.steps import shell
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

REMOVED = Signature(
    r"No module named '?transformers\.(?:onnx|convert_graph_to_onnx)",
    r"cannot import name '(?:onnx|convert_graph_to_onnx)' from 'transformers'",
)
MODEL = Signature(r"--model[= ]+(?P<name>\w[\w./-]*)")


@rule(Cause.EXPORT_MISSING_DEPENDENCY)
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(REMOVED):
        model = facts.find(MODEL)
        command = [
            "optimum-cli",
            "export",
            "onnx",
            "--model",
            model["name"] if model else "MODEL",
            "exported",
        ]
        yield Verdict(
            title="This release of transformers has no ONNX exporter of its own",
            explanation="It moved to Optimum, and was removed in transformers 5.",
            evidence=[error],
            fixes=[
                Fix(
                    "Export with Optimum. Installing it may downgrade transformers, so use an "
                    "environment of its own.",
                    (install(facts, "optimum[onnx]"), shell(command, facts.environment.os)),
                )
            ],
        )
