"""The binary was built for another generation of NumPy: releases before 1.19 need NumPy 1."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.facts.words import FAILS
from diagnostics.fixes.setup import commands
from diagnostics.fixes.setup.cuda import switch_runtime
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import importing, machine_of, runtime_package
from diagnostics.versions import major, release

BUILT_FOR_1 = Signature(
    r"compiled using NumPy 1\.x cannot be run in",
    r"_ARRAY_API not found",
)
MISMATCH = Signature(
    r"numpy\.core\.(?:multiarray|umath) failed to import",
    r"module compiled against (?:API|ABI) version",
    r"import numpy failed",
)
_RETOLD = Signature(
    r"onnx ?runtime[^.\n]{0,30}(?:incompatible|not compatible|n.t work|fails) with numpy ?2",
    r"numpy ?2[^.\n]{0,20}(?:breaks|broke|incompatible with) onnx ?runtime",
)
_NEWER_API = Signature(r"module compiled against API version")
_BARE_ERROR = Signature(
    r"onnxruntime_pybind11_state import \*[^\n]*\n(?:[ ^]*\n)?ImportError[ \t]*$"
)


@rule(Cause.INSTALL_BROKEN, supersedes=["import-failed"])
def check(facts: Facts) -> Iterator[Verdict]:
    for_1 = facts.find(BUILT_FOR_1)
    error = for_1 or facts.find(MISMATCH)
    if error and importing(facts, error, following=2500) == "onnxruntime":
        if not for_1 and (facts.find(_NEWER_API) or major(facts.environment.numpy) == 1):
            yield _numpy_too_old(facts, error)
            return
    elif not (error := _bare_error(facts)):
        return
    machine = machine_of(facts)
    package = runtime_package(facts)
    pin = Fix("Go back to NumPy 1.", (commands.install(machine, "numpy<2"),))
    upgrade = Fix(
        "Upgrade onnxruntime to 1.19 or later, which runs on both NumPy 1 and 2.",
        (commands.install(machine, f"{package}>=1.19"),),
    )
    # A newer GPU package needs another CUDA, so there the pin is the smaller change.
    is_gpu = package == "onnxruntime-gpu"
    yield Verdict(
        title="This onnxruntime was built for NumPy 1, but NumPy 2 is installed",
        explanation="Releases before 1.19 cannot be imported under NumPy 2, and most of them do "
        "not tell pip so.",
        evidence=[error],
        fixes=[pin, switch_runtime(machine) or upgrade] if is_gpu else [upgrade, pin],
        basis=Basis.CERTAIN if for_1 else Basis.LIKELY,
    )


def _bare_error(facts: Facts) -> Event | None:
    stated = facts.environment
    fits = major(stated.numpy) != 1 and release(stated.onnxruntime or "") < (1, 19)
    if not fits:
        return None
    return facts.find(_BARE_ERROR) or (facts.says(FAILS) and complaint(facts, _RETOLD))


def _numpy_too_old(facts: Facts, error: Event) -> Verdict:
    return Verdict(
        title="The installed NumPy is older than the one that onnxruntime was built against",
        explanation="A compiled module needs a NumPy at least as new as the one at its build.",
        evidence=[error],
        fixes=[
            Fix("Upgrade NumPy.", (commands.install(machine_of(facts), "--upgrade", "numpy<2"),))
        ],
    )
