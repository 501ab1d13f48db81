"""The stated versions of onnxruntime, CUDA and cuDNN do not go together."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.errors.crash import RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.facts.words import FAILS
from diagnostics.fixes.setup.cuda import cuda_fixes, what_releases_need
from diagnostics.fixes.setup.machine import Build, Machine
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._availability import GPU_UNUSED
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import ON_THE_CPU, machine_of, severity_of
from diagnostics.versions import major

_WANTED = r"\b(?:needs?|requires?|expects?|wants?|(?:built|compiled|linked) (?:for|against|with))"
_CONFLICT = Signature(
    *(
        rf"{_WANTED} {name} ?(?P<wanted>\d\d?)\b[^\n]{{0,80}}?\b(?:but|while|whereas|and|yet)\b"
        rf"[^\n]{{0,80}}?{name} ?(?P<has>\d\d?)\b"
        for name in ("cuda", "cudnn")
    )
)
_MADE_FOR = Signature(rf"(?:{_WANTED}|\bis (?:only )?for) cuda ?(?P<wanted>1\d)\b")
_HAS = Signature(r"\b(?:have|has|use|using|with|on) cuda ?(?P<has>1\d)\b")
_REFUSES_CUDA = Signature(
    r"(?:(?:not|n't) (?:support|work with|compatible with)|incompatible with|不支持|不兼容)"
    r"\s?cu(?:da)?\s?(?P<cuda>1\d)"
)
_AT_ODDS = Signature(
    r"\b(?:built|compiled|linked) (?:for|against|with) (?:cuda|cudnn) ?\d",
    r"(?:incompatible|not compatible|n't work|not work) with (?:cuda|cudnn)",
    r"\b(?:cuda|cudnn) (?:version )?(?:mismatch|conflict|incompatib)",
)
# Only a provider that has loaded prints these.
_CUDA_WORKS = Signature(r"Memcpy", r"CUDA kernel not", r"not assigned to the preferred")
_RUNTIME = Signature(r"onnx ?runtime", r"\bort\b")


@rule(Cause.CUDA_VERSION_MISMATCH, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if failure := load_failure(facts):
        is_unexplained = failure.build == Build() and not (failure.library or failure.lacks_cudnn)
        if is_unexplained and major(failure.machine.cuda) not in (None, 12):
            verdict = _not_made_for(facts, failure.event, failure.machine)
            yield replace(verdict, severity=severity_of(facts, failure.event))
        return
    found = _both_named(facts) or _by_the_table(facts) or _cuda_refused(facts)
    if found and not facts.find(_CUDA_WORKS):
        yield found


def _both_named(facts: Facts) -> Verdict | None:
    said = complaint(facts, _CONFLICT, _RUNTIME) or _named_apart(facts)
    if not said or said["wanted"] == said["has"]:
        return None
    machine, wanted = machine_of(facts), int(said["wanted"])
    if "cudnn" in said.text.lower():
        name, machine = "cuDNN", replace(machine, cudnn=said["has"])
        build = replace(machine.default_build, cudnn=wanted)
    else:
        name, machine = "CUDA", replace(machine, cuda=said["has"])
        build = Build(wanted).completed()
    return Verdict(
        title=f"This onnxruntime needs {name} {wanted}, but {name} {said['has']} is installed",
        explanation="One major version cannot stand in for another, so the CUDA provider does "
        "not load.",
        evidence=[said],
        fixes=cuda_fixes(machine, build),
        basis=Basis.LIKELY,
    )


def _named_apart(facts: Facts) -> Event | None:
    """The two versions in sentences of their own, beside a GPU that is not used."""
    made = complaint(facts, _MADE_FOR, _RUNTIME) if facts.says(GPU_UNUSED) else None
    stated = {event["has"] for event in facts.says_all(_HAS)} if made else set()
    if not made or len(stated) != 1:
        return None
    return replace(made, groups={"wanted": made["wanted"], "has": stated.pop()})


def _by_the_table(facts: Facts) -> Verdict | None:
    stated = facts.environment
    if not (stated.cuda and stated.onnxruntime) or facts.find(RUNTIME_ERROR):
        return None
    said = facts.says(GPU_UNUSED) or complaint(facts, _AT_ODDS)
    machine = machine_of(facts)
    build = machine.default_build
    has = Build(major(machine.cuda), major(machine.cudnn) or build.cudnn)
    if not (said and build.cuda) or build in (has, machine.torch):
        return None
    return Verdict(
        title=f"{machine.runtime} needs {build}, which the machine does not have",
        explanation=f"The report states CUDA {machine.cuda}"
        f"{f' and cuDNN {machine.cudnn}' if machine.cudnn else ''}. With the default package "
        "the CUDA provider then fails to load, and the model runs on the CPU.",
        evidence=[said, stated.sources.get("cuda")],
        fixes=cuda_fixes(machine, build),
        basis=Basis.LIKELY,
    )


def _cuda_refused(facts: Facts) -> Verdict | None:
    said = complaint(facts, _REFUSES_CUDA, _RUNTIME)
    if not (said and (facts.says(FAILS) or facts.says(GPU_UNUSED))):
        return None
    return _not_made_for(facts, said, replace(machine_of(facts), cuda=said["cuda"]))


def _not_made_for(facts: Facts, event: Event, machine: Machine) -> Verdict:
    return Verdict(
        title=f"This onnxruntime build is not made for CUDA {machine.cuda}",
        explanation=f"Its CUDA provider therefore fails to load. {what_releases_need()}",
        evidence=[event, facts.environment.sources.get("cuda")],
        fixes=cuda_fixes(machine, machine.default_build),
        basis=Basis.LIKELY,
    )
