"""CUDA failure 35 where the driver is recent enough, or where nothing shows that there is one."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.fixes.setup.cuda import update_driver
from diagnostics.fixes.setup.devices import expose_gpu
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._driver import insufficient_driver
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
)


@rule(Cause.GPU_NOT_VISIBLE, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (state := insufficient_driver(facts)) or state.is_too_old:
        return
    machine = state.machine
    first, *others = expose_gpu(machine)
    if machine.driver_cuda:
        reason = f"Your driver runs CUDA {machine.driver_cuda}, so its age is not the problem."
        fixes = [first, *others]
    else:
        reason = "If `nvidia-smi` works in the same place, the driver is too old instead."
        fixes = [first, update_driver(machine, state.build.cuda), *others]
    yield Verdict(
        title="The process cannot reach an NVIDIA driver",
        explanation="CUDA reports an insufficient driver even when it finds none, as on a machine "
        f"with no GPU or in a container that was not given one. {reason}",
        evidence=[state.event, facts.environment.sources.get("driver")],
        fixes=fixes,
        basis=state.basis,
    )
