"""The GPU is not used, and the stated versions of onnxruntime, CUDA and cuDNN do not go together.

This also covers a provider that fails to load, with no release stated, beside CUDA 11 or 13.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.crash import RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.cuda import cuda_fixes, what_releases_need
from diagnostics.fixes.setup.machine import Build
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._availability import GPU_UNUSED
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import machine_of, severity_of
from diagnostics.versions import major

_AT_ODDS = Signature(
    r"\b(?:built|compiled|linked) (?:for|against|with) (?:cuda|cudnn) ?\d",
    r"(?:incompatible|not compatible|n't work|not work) with (?:cuda|cudnn)",
    r"\b(?:cuda|cudnn) (?:version )?(?:mismatch|conflict|incompatib)",
)


@rule(Cause.CUDA_VERSION_MISMATCH)
def check(facts: Facts) -> Iterator[Verdict]:
    stated = facts.environment
    if not (stated.cuda and facts.about_onnx):
        return
    if failure := load_failure(facts):
        is_unexplained = failure.build == Build() and not (failure.library or failure.lacks_cudnn)
        if is_unexplained and major(stated.cuda) != 12:
            yield Verdict(
                title=f"This onnxruntime build is not made for CUDA {failure.machine.cuda}",
                explanation=f"Its CUDA provider fails to load. {what_releases_need()}",
                evidence=[failure.event, stated.sources.get("cuda")],
                fixes=failure.fixes,
                basis=Basis.LIKELY,
                severity=severity_of(facts, failure.event),
            )
        return
    said = facts.says(GPU_UNUSED) or complaint(facts, _AT_ODDS)
    if not (stated.onnxruntime and said) or facts.find(RUNTIME_ERROR):
        return
    machine = machine_of(facts)
    build = machine.default_build
    has = Build(major(machine.cuda), major(machine.cudnn) or build.cudnn)
    if build.cuda and has != build and machine.torch != build:
        yield Verdict(
            title=f"{machine.runtime} needs {build}, which the machine does not have",
            explanation=f"The report states CUDA {machine.cuda}"
            f"{f' and cuDNN {machine.cudnn}' if machine.cudnn else ''}. With the default package "
            "the CUDA provider then fails to load, and the model runs on the CPU.",
            evidence=[said, stated.sources.get("cuda")],
            fixes=cuda_fixes(machine, build),
            basis=Basis.LIKELY,
        )
