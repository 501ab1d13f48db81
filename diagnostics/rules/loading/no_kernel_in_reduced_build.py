"""A mobile or minimal build of onnxruntime was compiled without the kernel."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.kernels import NO_KERNEL
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import shell
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_REDUCED_BUILD = Signature(
    r"onnxruntime-mobile",
    r"--minimal_build",
    r"--include_ops_by_config",
    r"pre-built ORT Mobile package",
)
_KERNEL_HASH = Signature(r"Failed to find kernel def hash", r"Unable to find kernel hash for node")


@rule(
    Cause.KERNEL_MISSING,
    supersedes=["no-kernel-for-type", "no-kernel-for-op", "kernel-newer-than-runtime"],
)
def check(facts: Facts) -> Iterator[Verdict]:
    error = facts.find(_KERNEL_HASH) or (facts.find(_REDUCED_BUILD) and facts.find(NO_KERNEL))
    if not error:
        return
    convert = shell(
        ["python", "-m", "onnxruntime.tools.convert_onnx_models_to_ort", facts.model_name],
        facts.environment.os,
    )
    yield Verdict(
        title="This reduced build of onnxruntime leaves out a kernel that the model needs",
        explanation="Mobile and minimal builds hold only the operators, opsets and types that they "
        "were configured with.",
        evidence=[error],
        fixes=[
            Fix(
                "Use the full package instead of `onnxruntime-mobile`: `onnxruntime-android`, or "
                "the `onnxruntime-c` and `onnxruntime-objc` pods."
            ),
            Fix(
                "For a custom build, write the model's list of operators, and build again with "
                "`--include_ops_by_config` set to that `.config` file.",
                (convert,),
            ),
        ],
        basis=Basis.LIKELY,
    )
