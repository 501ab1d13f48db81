"""`onnxruntime` is not installed in the Python that runs the program."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import commands
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
    runtime_package,
)

NOT_INSTALLED = Signature(
    r"No module named \W{0,2}onnxruntime(?:[^\w.]|$)",
    r"The onnxruntime python package is not installed",
    r"No package metadata was found for onnxruntime(?:[^\w-]|$)",
    r"No (?:onnxruntime|ONNX ?Runtime) backend found",
)
_EXPORTING = Signature(r"^[^\n]*\bexport")


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(NOT_INSTALLED)):
        return
    machine = machine_of(facts)
    package = runtime_package(facts)
    yield Verdict(
        title="`onnxruntime` cannot be imported by this Python",
        explanation="It is not installed in the environment that runs the program. Many libraries "
        "leave it out, so that you can choose between its CPU and GPU packages.",
        evidence=[error],
        fixes=[
            Fix(
                "Install it with the same interpreter that runs the program "
                "(`onnxruntime-gpu` for CUDA).",
                (commands.install(machine, package),),
            ),
            Fix(
                "If pip says that it is there already, its files were removed or cannot load: "
                "reinstall it, and on Windows install the latest Visual C++ Redistributable.",
                commands.replace_runtime(machine, package, also=package),
            ),
        ],
        # An exporter that wants it for its own check is for the export rules to explain.
        basis=Basis.LIKELY if facts.titled(_EXPORTING) else Basis.CERTAIN,
    )
