"""Dynamic quantization made `ConvInteger` nodes with signed weights, which older releases lack."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.kernels import missing_kernel
from diagnostics.facts.facts import Facts
from diagnostics.fixes.runtime_upgrade import upgrade_runtime
from diagnostics.fixes.steps import python
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule


@rule(Cause.KERNEL_MISSING, supersedes=["no-kernel-for-type", Cause.QUANTIZATION_PROBLEM])
def check(facts: Facts) -> Iterator[Verdict]:
    missing = missing_kernel(facts)
    if not (missing and missing.op == "ConvInteger"):
        return
    first = missing.kernel.first_release("int8", "T2")
    quantize = python("""
        from onnxruntime.quantization import QuantType, quantize_dynamic

        quantize_dynamic("model.onnx", "model.uint8.onnx", weight_type=QuantType.QUInt8)
    """)
    yield Verdict(
        title="`ConvInteger` has no kernel for signed `int8` weights",
        explanation="`quantize_dynamic` writes `int8` weights by default. Before onnxruntime "
        f"{first}, `ConvInteger` takes `uint8` weights only.",
        evidence=[missing.event],
        fixes=[
            Fix(
                "Quantize the original float model again with `QuantType.QUInt8` weights.",
                (quantize,),
            ),
            Fix(
                "Use `quantize_static`, which suits convolutional models better, or leave `Conv` "
                'in float with `op_types_to_quantize=["MatMul"]`.'
            ),
            upgrade_runtime(facts, first),
        ],
    )
