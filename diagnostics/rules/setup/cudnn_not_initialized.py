"""cuDNN or cuBLAS loads, but cannot start.

Both CUDA builds of a cuDNN release have the same file names, so the wrong one loads without
complaint.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.cuda import (
    cuda_fixes,
)
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._cuda_load import build_of
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
)

NOT_INITIALIZED = Signature(
    r"(?P<library>CUDNN|CUBLAS) failure \d+: \w+_STATUS_NOT_INITIALIZED",
)


@rule(Cause.CUDA_VERSION_MISMATCH, supersedes=ON_THE_CPU)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(NOT_INITIALIZED)):
        return
    machine = machine_of(facts, error)
    build = build_of(facts, machine)
    library = "cuDNN" if error["library"].upper() == "CUDNN" else "cuBLAS"
    cuda = f"CUDA {build.cuda}" if build.cuda else "the runtime's CUDA"
    others = Fix(
        "Check `nvidia-smi`: the same error comes when the GPU's memory is full (then use fewer "
        "sessions or processes at once), or when the driver is too old (then update the driver)."
    )
    first, *rest = cuda_fixes(machine, build, lacks_only_cudnn=library == "cuDNN")
    yield Verdict(
        title=f"The {library} that was loaded does not match {cuda} or the driver",
        explanation=f"{library} was found but could not create its handle. That usually means a "
        "build of it for another CUDA version.",
        evidence=[error],
        fixes=[first, others, *rest],
        basis=Basis.LIKELY,
    )
