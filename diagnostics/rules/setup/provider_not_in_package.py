"""The installed Python package does not have the provider that was asked for."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.providers import find_provider, get_provider
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._availability import missing_provider
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    severity_of,
)

_ALL_PROVIDERS = Signature(r"get_all_providers")


@rule(Cause.PROVIDER_NOT_INSTALLED, supersedes=[*ON_THE_CPU, "cuda-versions-disagree"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((event := missing_provider(facts)) and (provider := find_provider(event["provider"]))):
        return
    if load_failure(facts) and "Specified provider" not in event.text:
        return  # The provider is there, and a wrapper calls it unavailable because it did not load.
    machine = machine_of(facts, event)
    if "SHERPA" in event.text:
        machine = replace(machine, binding="cpp")
    if facts.find(_ALL_PROVIDERS):
        explanation = (
            "`get_all_providers()` lists every provider that exists, and only "
            "`get_available_providers()` those that this package has. Each comes in a package of "
            "its own, which the CPU package overwrites if both are installed."
        )
    else:
        explanation = (
            "Each provider comes in a package of its own. All of them install into one "
            "`onnxruntime` folder, so the CPU package, which many libraries pull in, overwrites "
            "the others."
        )
    yield Verdict(
        title=f"The onnxruntime that is loaded has no {provider.title} provider",
        explanation=explanation,
        evidence=[event],
        fixes=get_provider(machine, provider),
        severity=severity_of(facts, event),
    )
