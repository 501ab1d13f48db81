"""A container's CUDA is newer than the host's driver, and the GPU has no forward compatibility."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.cuda import (
    update_driver,
)
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    onnx_error,
)

TOO_NEW = Signature(
    r"CUDA failure 804\b",
    r"forward compatibility was attempted on non supported HW",
    r"unsatisfied condition: cuda>=(?P<toolkit>\d\d\.\d)",
    r"CUDA initialization failure with error:? 804\b",
)


@rule(Cause.CUDA_DRIVER_TOO_OLD, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, TOO_NEW)):
        return
    machine = machine_of(facts, error)
    ceiling = machine.cuda_ceiling or "version that `nvidia-smi` shows on the host"
    yield Verdict(
        title="The NVIDIA driver is older than the CUDA in use",
        explanation="CUDA images bring compatibility libraries for an older driver, but those work "
        "only on data-centre GPUs. Outside a container, this follows a driver update "
        "with no reboot.",
        evidence=[error],
        fixes=[
            update_driver(machine, None, error.get("toolkit") or machine.cuda),
            Fix(
                "Use an image with an older CUDA, no newer than "
                f"{'CUDA' if machine.cuda_ceiling else 'the'} "
                f"{ceiling}. Within one major version, removing the image's `cuda-compat` package "
                "also works."
            ),
        ],
    )
