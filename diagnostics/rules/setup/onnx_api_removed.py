"""A converter or tool imports something that newer onnx releases have removed."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import commands
from diagnostics.quoting import code
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
)

_NAME = r"(?P<name>mapping|optimizer|custom_element_types|float32_to_\w+|split_complex_to_pairs)"
REMOVED = Signature(
    rf"module \Wonnx(?:\.\w+)?\W has no attribute \W{_NAME}\b",
    rf"cannot import name \W{_NAME}\W from \Wonnx(?:\.\w+)?\W",
    rf"No module named \Wonnx\.(?:reference\.)?{_NAME}\b",
)
_REMOVED_IN = {
    "optimizer": "1.9",
    "split_complex_to_pairs": "1.18",
    "mapping": "1.19",
    "custom_element_types": "1.19",
}
_FLOAT_HELPERS_REMOVED_IN = "1.20"
_CALLER = Signature(r"-packages[/\\]+(?P<package>\w+)[/\\]")


@rule(Cause.INSTALL_BROKEN, supersedes=["import-failed", Cause.EXPORT_MISSING_DEPENDENCY])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(REMOVED)):
        return
    name = error["name"].lower()
    version = _REMOVED_IN.get(name, _FLOAT_HELPERS_REMOVED_IN)
    machine = machine_of(facts)
    caller = _CALLER.search(error.before(600).rpartition('File "')[2])
    user = code(caller["package"]) if caller else "the package that uses it"
    if name == "optimizer":
        advice = "Use the `onnxoptimizer` package, where it now lives."
        first = Fix(advice, (commands.install(machine, "onnxoptimizer"),))
    else:
        first = Fix(
            "Go back to an onnx that has it.", (commands.install(machine, f"onnx<{version}"),)
        )
    yield Verdict(
        title=f"{code(name)} was removed in onnx {version}",
        explanation=f"The installed onnx is newer than {user} expects.",
        evidence=[error],
        fixes=[first, Fix(f"Upgrade {user} to a release that supports the new onnx.")],
    )
