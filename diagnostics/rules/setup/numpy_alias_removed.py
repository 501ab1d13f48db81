"""An old onnx or converter uses `np.object` or `np.bool`, which NumPy 1.24 removed."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import commands
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
)

REMOVED = Signature(r"module \Wnumpy\W has no attribute \W(?P<name>object|bool|int|float|str)\W")
_ONNX_FRAME = Signature(
    r"-packages[/\\]+(?P<package>onnx|onnxruntime|tf2onnx|skl2onnx|onnxmltools|"
    r"onnxconverter_common)[/\\]"
)


@rule(Cause.INSTALL_BROKEN, supersedes=["import-failed"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(REMOVED)):
        return
    callers = "".join(error.before(900).split('File "')[-2:])
    if not (frame := _ONNX_FRAME.search(callers)):
        return
    package = frame["package"].lower()
    machine = machine_of(facts)
    yield Verdict(
        title=f"This `{package}` is too old for the installed NumPy",
        explanation=f"It uses `np.{error['name']}`, an alias that NumPy 1.24 removed.",
        evidence=[error],
        fixes=[
            Fix(f"Upgrade `{package}`.", (commands.install(machine, "--upgrade", package),)),
            Fix(
                "On Python 3.11 or earlier, go back to NumPy 1.23.",
                (commands.install(machine, "numpy<1.24"),),
            ),
        ],
    )
