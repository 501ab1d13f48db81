"""The GPU is not used, and the report shows the CPU package where the GPU package should be."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.facts.workload import GPU_WORDS
from diagnostics.fixes.setup.providers import find_provider, get_provider
from diagnostics.report import Basis
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._availability import GPU_UNUSED
from diagnostics.rules.setup._cuda_load import load_failure
from diagnostics.rules.setup._reading import ON_THE_CPU, machine_of

_WRONG_PACKAGE = Signature(
    r"onnxruntime\W? (?:\(cpu\) )?(?:instead of|rather than|in place of|not) \W?onnxruntime-gpu",
    r"\b(?:install|ship|pull|bundl)\w* (?:in )?(?:only )?the cpu(?:-only)? "
    r"(?:version|build|package|wheel) of \W?onnxruntime",
    r"onnxruntime\W? (?:overwrit|overrid|shadow|replac|clobber)\w+ \W?onnxruntime-gpu",
)
_GPU_PACKAGE = Signature(r"onnxruntime[-_. ](?:gpu|directml|openvino|rocm)", r"--use_cuda")
_ASKS_FOR_CUDA = Signature(r"CUDAExecutionProvider")


@rule(Cause.PROVIDER_NOT_INSTALLED, supersedes=[*ON_THE_CPU, "cuda-versions-disagree"])
def check(facts: Facts) -> Iterator[Verdict]:
    said = complaint(facts, _WRONG_PACKAGE) if facts.says(GPU_WORDS) else None
    if not said and "onnxruntime" in facts.environment.packages and not facts.find(_GPU_PACKAGE):
        said = facts.find(_ASKS_FOR_CUDA) and complaint(facts, GPU_UNUSED)
    if not said or load_failure(facts) or not (cuda := find_provider("cuda")):
        return
    yield Verdict(
        title="The installed `onnxruntime` is the CPU package",
        explanation="Only `onnxruntime-gpu` has the CUDA provider. Both install into one folder, "
        "so the CPU package must go first.",
        evidence=[said],
        fixes=get_provider(machine_of(facts), cuda),
        basis=Basis.LIKELY,
    )
