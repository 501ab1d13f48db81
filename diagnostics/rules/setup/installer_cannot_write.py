"""pip cannot write the package's files on Windows: one is in use, or a path is too long."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import commands
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
    runtime_package,
)

IN_USE = Signature(r"\[WinError (?:5|32)\][^\n]{0,300}[\\/~]o?nnxruntime[\\/]+capi")
TOO_LONG = Signature(r"Could not install packages[^\n]{0,400}onnx[\\/]+backend[\\/]+test")


@rule(Cause.INSTALL_BROKEN, supersedes=["package-incomplete", "package-not-installed"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(IN_USE):
        package = runtime_package(facts)
        steps = commands.replace_runtime(machine_of(facts), package, also=package)
        yield Verdict(
            title="pip cannot replace onnxruntime while a program has it loaded",
            explanation="Windows locks a DLL that is in use, and the package is now half removed.",
            evidence=[error],
            fixes=[Fix("Close every program that uses this environment, then reinstall.", steps)],
        )
    elif error := facts.find(TOO_LONG):
        yield Verdict(
            title="A path in the onnx package is too long for Windows",
            explanation="Its test data has long names, and Windows allows 260 "
            "characters by default.",
            evidence=[error],
            fixes=[
                Fix(
                    "Enable long paths (`LongPathsEnabled` in the registry), or install into a "
                    r"virtual environment with a short path, such as `C:\venv`."
                )
            ],
        )
