"""Code calls a function that onnxruntime gained in a later release than the installed one."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.runtime_upgrade import upgrade_runtime
from diagnostics.quoting import code
from diagnostics.rules.rule import Verdict, rule

_NO_FUNCTION = Signature(
    r"module \Wonnxruntime\W has no attribute \W(?P<name>preload_dlls|print_debug_info)\W"
)


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(_NO_FUNCTION):
        yield Verdict(
            title=f"This onnxruntime is too old to have {code(error['name'])}",
            explanation="It came with 1.21.",
            evidence=[error],
            fixes=[upgrade_runtime(facts, "1.21")],
        )
