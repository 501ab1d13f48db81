"""The model's opset is older than 7, the oldest for which onnxruntime has kernels."""

from collections.abc import Iterator
from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.data import limits
from diagnostics.facts.errors.crash import RAISED, RUNTIME_ERROR
from diagnostics.facts.errors.kernels import MissingKernel, missing_kernel
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.repairs.opset import ConvertOpset
from diagnostics.report import Fix, Severity
from diagnostics.rules.rule import Verdict, rule

_TOO_OLD = Signature(
    r"stamped with opset version 7 or above(?s:.*?)this opset (?P<opset>\d) model",
    r"stamped with opset version 7 or above",
    r"Only support models? of onnx opset 7 and above",
    r"Required attribute 'consumed_inputs' is missing",
    r"must be set to consumed for operator",
)


@rule(
    Cause.OPSET_TOO_OLD,
    supersedes=["no-kernel-for-op", "no-kernel-for-type", "invalid-node", "invalid-model"],
)
def check(facts: Facts) -> Iterator[Verdict]:
    error = facts.find(_TOO_OLD)
    missing = missing_kernel(facts)
    if missing and _has_only_later_kernels(missing):
        error = missing.event
    if not error:
        return
    # The warning is printed for such a model whatever else goes wrong.
    is_beside = "stamped" in error.text and facts.find(RAISED) and not facts.find(RUNTIME_ERROR)
    yield Verdict(
        title="The model's opset is older than onnxruntime supports",
        explanation=f"onnxruntime supports opset {limits.OLDEST_OPSET} and later. It has no "
        "kernels for the earlier versions of most operators.",
        evidence=[error],
        fixes=[
            Fix(
                "Export the model again at opset 13 or later. For a model zoo file, download the "
                "version with a higher opset."
            ),
            ConvertOpset(13),
        ],
        severity=Severity.NOTE if is_beside else Severity.ERROR,
    )


def _has_only_later_kernels(missing: MissingKernel) -> bool:
    version = missing.kernel.version or limits.OLDEST_OPSET
    return (
        version < limits.OLDEST_OPSET
        and not missing.kernel.constraints()
        and bool(replace(missing.kernel, version=None).constraints())
    )
