"""onnxruntime has a kernel for the operator, but not for the type that this node works on.

The error does not name the type. It is taken from the report, or else inferred from the types that
the standard allows and the kernel lacks.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.kernels import MissingKernel, missing_kernel, suspected_type
from diagnostics.facts.errors.types import CASTABLE_TYPES, type_names
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.repair import Repair
from diagnostics.fixes.repairs.script import spelled
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from diagnostics.fixes.runtime_upgrade import upgrade_runtime
from diagnostics.quoting import code
from diagnostics.report import Basis, Fix
from diagnostics.rules.loading._no_kernel import cast_in_source, runs_on, stand_in, upgrade_for
from diagnostics.rules.rule import Verdict, rule

_CUT_SHORT = Signature(
    r"NOT_?IMPLEMENTED\W+Could not find an implementation",
    r"Unable to get provider associated with provider type\W*$",
)
# PyTorch computes sizes and indices in int64, and NumPy's default float is float64.
_USUAL_SUSPECTS = ("int64", "double", "bool", "int32")


@rule(Cause.KERNEL_MISSING)
def check(facts: Facts) -> Iterator[Verdict]:
    missing = missing_kernel(facts)
    if not missing and (cut_short := facts.find(_CUT_SHORT)):
        yield Verdict(
            title="onnxruntime has no kernel for one of the model's nodes",
            explanation="Usually the node works on a type that has none, such as `float64`, `bool` "
            "or `bfloat16`. Or the opset is newer than the runtime's kernels.",
            evidence=[cut_short],
            fixes=[
                Fix("Cast the node's inputs to `float32` in the source model, and export again."),
                upgrade_runtime(facts),
            ],
            basis=Basis.LIKELY,
        )
    if not (missing and missing.types):
        return
    op = code(missing.op)
    if dtype := suspected_type(facts, missing):
        yield Verdict(
            title=f"{op} has no kernel for {code(spelled(dtype))} values",
            explanation="The model is valid ONNX, but not every type has a kernel. "
            f"{runs_on(missing)}",
            evidence=[missing.event],
            fixes=_fixes_for(facts, missing, dtype),
        )
        return
    suspects = missing.lacking & {*CASTABLE_TYPES}
    likeliest = next((dtype for dtype in _USUAL_SUSPECTS if dtype in suspects), None)
    usual = f", most often {code(spelled(likeliest))}" if likeliest else ""
    guess = f" The error does not say which other type this node has{usual}."
    fixes: list[Fix | Repair] = [_cast_to_supported(missing)]
    if likeliest:
        fixes += _fixes_for(facts, missing, likeliest)[1:]
    yield Verdict(
        title=f"{op} has no kernel for the type that this node works on",
        explanation=runs_on(missing) + guess,
        evidence=[missing.event],
        fixes=fixes,
    )


def _fixes_for(facts: Facts, missing: MissingKernel, dtype: str) -> list[Fix | Repair]:
    to = stand_in(missing, dtype) if dtype in CASTABLE_TYPES else None
    upgrade = upgrade_for(facts, missing, dtype)
    if not to:
        return [_cast_to_supported(missing), *upgrade]
    if dtype == "double":
        export = Fix(
            "Export the model in `float32`: call `model.float()`, and cast the example inputs and "
            "any NumPy constants, which are `float64` by default."
        )
        return [export, *upgrade, ToFloat32("double")]
    return [cast_in_source(missing.op, dtype, to), *upgrade, CastAround((missing.op,), dtype, to)]


def _cast_to_supported(missing: MissingKernel) -> Fix:
    choices = [dtype for dtype in ("float", "int32", "int64") if dtype in missing.types]
    target = type_names(choices[:2] or missing.types, "or")
    example = ", as with `x.float()`," if "float" in choices else ","
    return Fix(
        f"Cast the input of {code(missing.op)} to {target} in the source model{example} and export "
        "again."
    )
