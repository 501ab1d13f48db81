"""The reporter says that onnxruntime wants one major version of CUDA or cuDNN, and has another."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.cuda import cuda_fixes
from diagnostics.fixes.setup.machine import Build
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import ON_THE_CPU, machine_of

_WANTED = r"\b(?:needs?|requires?|expects?|wants?|(?:built|compiled|linked) (?:for|against|with))"
_CONFLICT = Signature(
    *(
        rf"{_WANTED} {name} ?(?P<wanted>\d\d?)\b[^\n]{{0,80}}?\b(?:but|while|whereas|and|yet)\b"
        rf"[^\n]{{0,80}}?{name} ?(?P<has>\d\d?)\b"
        for name in ("cuda", "cudnn")
    )
)
_RUNTIME = Signature(r"onnx ?runtime", r"\bort\b")


@rule(Cause.CUDA_VERSION_MISMATCH, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    said = complaint(facts, _CONFLICT, _RUNTIME)
    if not said or said["wanted"] == said["has"] or load_failure(facts):
        return
    machine, wanted = machine_of(facts), int(said["wanted"])
    if "cudnn" in said.text.lower():
        name, machine = "cuDNN", replace(machine, cudnn=said["has"])
        build = replace(machine.default_build, cudnn=wanted)
    else:
        name, machine = "CUDA", replace(machine, cuda=said["has"])
        build = Build(wanted).completed()
    yield Verdict(
        title=f"This onnxruntime needs {name} {wanted}, but {name} {said['has']} is installed",
        explanation="One major version cannot stand in for another, so the CUDA provider does "
        "not load.",
        evidence=[said],
        fixes=cuda_fixes(machine, build),
        basis=Basis.LIKELY,
    )
