"""The exporter fails on a module that was compiled with `torch.jit.script`, or loaded as one."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.exporting import export_error
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import TRACE_INSTEAD
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_CHANGES_STATE = Signature(
    r"prim::SetAttr", r"only valid use of a module is looking up an attribute"
)
_SCRIPTED = Signature(
    r"_jit_pass_lower_graph", r"jit\.(?:script|load)\(", r"Script(?:Module|Method)"
)
_IN_THE_EXPORTER = Signature(
    r"torch[/\\]onnx[/\\][^\n]*\n(?:[^\n]*\n){1,2}(?:Runtime|Type)Error:",
    r"ValueError: no signature found for <torch\._C\.ScriptMethod",
)


@rule(Cause.EXPORT_SCRIPT_TYPE)
def check(facts: Facts) -> Iterator[Verdict]:
    changes_state = export_error(facts, _CHANGES_STATE)
    other = facts.find(_SCRIPTED) and export_error(facts, _IN_THE_EXPORTER)
    # Any rule that knows the message ranks higher than the general case.
    if not (error := changes_state or (other and other.as_description())):
        return
    in_eval = Fix("Call `model.eval()` before scripting, and assign to no attribute in `forward`.")
    yield Verdict(
        title="The exporter cannot turn this scripted module into a graph",
        explanation="Its `forward` assigns to an attribute, as batch normalization does in "
        "training mode, and an ONNX graph keeps no state."
        if changes_state
        else "A scripted module keeps every branch and Python construct, and only some of those "
        "have an ONNX form.",
        evidence=[error],
        fixes=[in_eval, TRACE_INSTEAD],
        basis=Basis.CERTAIN if changes_state else Basis.LIKELY,
    )
