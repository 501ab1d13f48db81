"""The install script of `onnxruntime-node` cannot download the CUDA provider."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix, Step
from diagnostics.rules.rule import Verdict, rule

SCRIPT_FAILED = Signature(
    r"npm (?:ERR!|error) path [^\n]{0,200}onnxruntime-node\s+npm (?:ERR!|error) command failed",
    r"onnxruntime-node[^\n]{0,60}(?:postinstall|install script)[^\n]{0,60}(?:fail|exit)",
)


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(SCRIPT_FAILED)):
        return
    skip = Step(
        "shell", "ONNXRUNTIME_NODE_INSTALL=skip ONNXRUNTIME_NODE_INSTALL_CUDA=skip npm install"
    )
    yield Verdict(
        title="The install script of `onnxruntime-node` failed",
        explanation="On Linux x64 it downloads the CUDA provider, which fails offline or behind a "
        "proxy. The CPU library is in the package already.",
        evidence=[error],
        fixes=[Fix("If you do not need CUDA, skip the download.", (skip,))],
        basis=Basis.LIKELY,
    )
