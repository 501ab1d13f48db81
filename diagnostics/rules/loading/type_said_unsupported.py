"""The title says that an operator does not take a type, and the kernel tables agree."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.data.operators import operator
from diagnostics.facts.errors.crash import RAISED
from diagnostics.facts.errors.kernels import NO_KERNEL, kernel_gap
from diagnostics.facts.errors.types import onnx_type
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.script import spelled
from diagnostics.quoting import code
from diagnostics.report import Basis
from diagnostics.rules.loading._no_kernel import cast_in_source, runs_on, stand_in, upgrade_for
from diagnostics.rules.rule import Verdict, rule

_OP = r"(?P<op>(?-i:[A-Z][a-zA-Z]+))"
_TYPE = r"(?P<dtype>double|float64|bfloat16|bf16|bool|u?int(?:8|16|32|64))"
_NOT = (
    r"(?:(?:does ?n.t|does not|not) (?:supports?|implemented for|work (?:with|on|for))|(?:not "
    r"|un)supported (?:for|with))"
)
_SAID = Signature(
    rf"{_OP}\W? (?:op(?:erator)? |node )?(?:is )?{_NOT} (?:\w+ )?\W?{_TYPE}",
    rf"{_TYPE}\W? (?:\w+ ){{0,2}}(?:not |un)(?:supported|implemented) (?:for|in|by) (?:the "
    rf")?\W?{_OP}",
    rf"\b(?:no|missing) (?:kernel|implementation) (?:for|of) \W?{_OP}\W+(?:\w+ ){{0,2}}{_TYPE}",
)
_RUNTIME = Signature(r"onnx ?runtime")


@rule(Cause.KERNEL_MISSING)
def check(facts: Facts) -> Iterator[Verdict]:
    if facts.is_request or not (said := facts.titled(_SAID)) or facts.find(NO_KERNEL):
        return
    standard, dtype = operator(said["op"]), onnx_type(said["dtype"])
    if not (standard and (facts.environment.onnxruntime or facts.says(_RUNTIME))) or facts.find(
        RAISED
    ):
        return
    missing = kernel_gap(facts, said.as_description(), standard.name, None)
    if dtype not in missing.lacking or not (to := stand_in(missing, dtype)):
        return
    yield Verdict(
        title=f"{code(missing.op)} has no kernel for {code(spelled(dtype))} values",
        explanation=runs_on(missing),
        evidence=[missing.event],
        fixes=[
            cast_in_source(missing.op, dtype, to),
            *upgrade_for(facts, missing, dtype),
            CastAround((missing.op,), dtype, to),
        ],
        basis=Basis.LIKELY,
    )
