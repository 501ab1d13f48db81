"""Releases 1.9 to 1.16.0 refuse to guess the providers when the build has more than one."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup import commands
from diagnostics.fixes.setup.devices import with_providers
from diagnostics.fixes.steps import literal
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    machine_of,
    runtime_package,
)

REQUIRED = Signature(
    r"This ORT build has (?P<providers>\[[^\]]{0,300}\]) enabled",
    r"required to explicitly set the providers",
    r"Since ORT 1\.9, you are required",
)


@rule(Cause.PROVIDERS_ARGUMENT_REQUIRED)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(REQUIRED)):
        return
    machine = replace(machine_of(facts), binding="python")
    offered = error.get("providers")
    usable = [
        f"{name}ExecutionProvider"
        for name in ("CUDA", "Dml", "OpenVINO", "CoreML")
        if name in offered
    ]
    providers = f"[{', '.join(map(literal, [*usable[:1], 'CPUExecutionProvider']))}]"
    # The next release of the same CUDA generation, so that a working GPU set-up stays working.
    package = "onnxruntime-gpu" if "CUDA" in offered else runtime_package(facts)
    upgrade = commands.install(
        machine, f"{package}>=1.16.1" + ",<1.19" * (package == "onnxruntime-gpu")
    )
    yield Verdict(
        title="`InferenceSession` needs its `providers` argument in this release",
        explanation="From 1.9 to 1.16.0, a build with more than one provider has no default. The "
        "CPU package of 1.16.0 is affected too, since it gained the Azure provider.",
        evidence=[error],
        fixes=[
            with_providers(
                "Name the providers wherever a session is created.",
                machine,
                facts.model_name,
                providers,
            ),
            Fix(
                "If the call is inside a library, upgrade to 1.16.1 or later, which defaults to "
                "the CPU.",
                (upgrade,),
            ),
        ],
    )
