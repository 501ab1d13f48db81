"""`onnxruntime` and `onnxruntime-gpu` are both installed, and the CPU build has won.

They share one folder, and `pip check` is content. Removing only one of them guts the other.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.fixes.setup.providers import find_provider, get_provider
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._availability import (
    GPU_UNUSED,
    both_packages,
    cpu_only,
    missing_provider,
    overlap_warning,
)
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    severity_of,
)


@rule(
    Cause.PROVIDER_NOT_INSTALLED,
    supersedes=[
        *ON_THE_CPU,
        "provider-not-in-package",
        "only-cpu-provider",
        "cuda-versions-disagree",
    ],
)
def check(facts: Facts) -> Iterator[Verdict]:
    if not both_packages(facts) or load_failure(facts):
        return
    shown = missing_provider(facts) or cpu_only(facts)
    if not (event := shown or facts.says(GPU_UNUSED) or overlap_warning(facts)):
        return
    provider = find_provider(event.get("provider", "cuda"))
    if not provider or provider.pip != "onnxruntime-gpu":
        return
    yield Verdict(
        title="The CPU package `onnxruntime` has overwritten `onnxruntime-gpu`",
        explanation="Both install into the same folder. Installing the GPU package again changes "
        "nothing, and removing only one breaks the other, so remove both first.",
        evidence=[event],
        fixes=get_provider(machine_of(facts, event), provider)[:1],
        basis=Basis.CERTAIN if shown else Basis.LIKELY,
        severity=severity_of(facts, event),
    )
