"""The native module of onnx or onnxruntime cannot be imported, and no other rule knows why."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.crash import RAISED
from diagnostics.facts.errors.frames import cut_off_in
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature
from diagnostics.fixes.setup import commands
from diagnostics.fixes.setup.windows import VISUAL_CPP
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import (
    bundling,
    machine_of,
    runtime_package,
)

FAILED = Signature(
    r"from \.(?P<module>onnxruntime)_pybind11_state import \*[^\n]*\n(?:[ ^~]*\n)?(?:ImportError|"
    r"OSError|SystemError)",
    r"import (?P<module>onnx)\.onnx_cpp2py_export[^\n]*\n(?:[ ^~]*\n)?ImportError",
    r"\.(?P<module>onnx)_cpp2py_export import[^\n]*\n(?:[ ^~]*\n)?ImportError",
    r"ImportError: \S*(?P<module>onnxruntime)_pybind11_state",
    r"Cannot load (?P<module>onnxruntime)\.capi",
    r"Unable to import dependency (?P<module>onnxruntime)",
    r"^\s*import (?P<module>onnxruntime)(?: as \w+)?\n(?:[ ^~]*\n)?(?:ImportError|OSError)",
    r"(?P<module>onnxruntime)[/\\]capi[/\\]_pybind_state\.py[^\n]*\nImportError",
    r"cannot import name \W\w+\W from \W(?P<module>onnx)\.onnx_cpp2py_export",
)
_FRAMES = Signature(r"from \.(?P<module>onnxruntime)_pybind11_state import \*")
_DURING_IMPORT = Signature(
    r"-packages[/\\]+(?P<module>onnx(?:runtime)?)[/\\]+(?:__init__|onnx_\w*pb2?)\.py\W+line \d+, "
    r"in <module>"
)


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    error = facts.find(FAILED) or cut_off_in(facts, _FRAMES) or _any_exception(facts)
    if not error or load_failure(facts):
        return
    module = error["module"].lower()
    machine = machine_of(facts)
    if module == "onnx":
        steps = (
            commands.uninstall(machine, "onnx"),
            commands.install(machine, "--upgrade", "onnx", "protobuf"),
        )
    else:
        package = runtime_package(facts)
        steps = commands.replace_runtime(machine, package, also=package)
    yield Verdict(
        title=f"The native module of `{module}` cannot be imported",
        explanation="Its files are damaged, mixed with another package's, or built for "
        "another system.",
        evidence=[error],
        fixes=[
            Fix("Uninstall it and install it afresh, best in a new virtual environment.", steps),
            *([VISUAL_CPP] if machine.os == "windows" else []),
            *bundling(facts),
        ],
        basis=Basis.LIKELY,
    )


def _any_exception(facts: Facts) -> Event | None:
    """Whatever is raised while the package is first imported, the environment is at fault."""
    frame = facts.find(_DURING_IMPORT)
    return frame.as_description() if frame and RAISED.search(frame.after(1500)) else None
