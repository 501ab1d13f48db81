"""The CUDA provider failed to load, and the log does not name the library at fault.

Windows error 126 names the provider's own DLL although it is one of its dependencies that is
missing.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.fixes.setup.machine import Build
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import ON_THE_CPU, severity_of
from diagnostics.versions import major


@rule(Cause.CUDA_LIBRARY_MISSING, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    failure = load_failure(facts)
    if not failure or failure.library or failure.lacks_cudnn or failure.is_mismatch:
        return
    machine = failure.machine
    error_126 = "Error 126 means that a dependency is missing, not the DLL that it names. "
    path = f"`{machine.search_path}`" if machine.os else "`PATH` (`LD_LIBRARY_PATH` on Linux)"
    if failure.build == Build() and (major(machine.cuda) or 12) != 12:
        return  # A machine with an unusual CUDA: see cuda-versions-disagree.
    yield Verdict(
        title="The CUDA provider cannot find its CUDA or cuDNN libraries",
        explanation=f"{error_126 if '126' in failure.event.text else ''}{failure.needs}, with "
        f"the libraries of both on {path}. Another major version does not work.",
        evidence=[failure.event],
        fixes=failure.fixes,
        basis=Basis.LIKELY,
        severity=severity_of(facts, failure.event),
    )
