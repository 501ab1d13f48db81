"""The reporter wants the GPU, and shows that the runtime offers only the CPU."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.crash import RAISED
from diagnostics.facts.facts import Facts
from diagnostics.facts.purpose import Purpose
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.providers import find_provider, get_provider
from diagnostics.report import Basis
from diagnostics.rules.rule import Ask, Verdict, rule
from diagnostics.rules.setup._availability import (
    GPU_UNUSED,
    cpu_only,
    lists_providers,
    missing_provider,
)
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    severity_of,
)

_WANTS_GPU = Signature(r"\b(?:gpu|cuda)", r"显卡")
_RUNTIME = Signature(r"onnx ?runtime", r"ExecutionProvider")


@rule(Cause.PROVIDER_NOT_INSTALLED, supersedes=[*ON_THE_CPU, "cuda-versions-disagree"])
def check(facts: Facts) -> Iterator[Verdict | Ask]:
    is_idle = facts.purpose is Purpose.PROBLEM and facts.says(GPU_UNUSED)
    if is_idle and facts.find(_RUNTIME) and not facts.find(RAISED):
        yield from _what_would_tell(facts)
    shown = cpu_only(facts)
    if not (shown and (facts.says(_WANTS_GPU) or "accel" in shown.text)) or load_failure(facts):
        return
    if missing_provider(facts) or "providers=" in shown.text or not (cuda := find_provider("cuda")):
        return
    yield Verdict(
        title="The onnxruntime that is loaded is a CPU build",
        explanation="A GPU build lists `CUDAExecutionProvider` even where CUDA is missing. So "
        "`onnxruntime-gpu` is not installed here, or the `onnxruntime` package has overwritten it.",
        evidence=[shown.as_description()],
        fixes=get_provider(machine_of(facts), cuda),
        basis=Basis.LIKELY,
        severity=severity_of(facts, shown),
    )


def _what_would_tell(facts: Facts) -> Iterator[Ask]:
    stated = facts.environment
    if stated.binding in (None, "python") and not lists_providers(facts):
        yield Ask(
            'What does `python -c "import onnxruntime as o; print(o.__version__, '
            'o.get_available_providers())"` print?'
        )
    if not (stated.cuda or stated.driver):
        yield Ask("What do `nvidia-smi` and `nvcc --version` print where the program runs?")
