"""The installer cannot satisfy both an ONNX package's requirements and another package's."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.quoting import code
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

CONFLICT = Signature(
    r"^\s*(?P<package>onnx(?:runtime(?:-gpu)?)?) (?P<version>\d[\d.]*) depends on "
    r"(?P<other>[\w-]+)",
    r"Cannot install [^\n]{0,200}\b(?P<package>onnx(?:runtime(?:-gpu)?)?)==(?P<version>\d[\d.]*)",
)
_GAVE_UP = Signature(r"ResolutionImpossible", r"have conflicting dependencies")


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((gave_up := facts.find(_GAVE_UP)) and (error := facts.find(CONFLICT))):
        return
    package = error["package"].lower()
    shared = code(error["other"]) if error.get("other") else "a dependency"
    yield Verdict(
        title=f"{package} {error['version']} and another package need different "
        f"versions of {shared}",
        explanation="No one version satisfies both, so pip installs nothing.",
        evidence=[error, gave_up],
        fixes=[
            Fix(
                f"Remove or loosen the pin on `{package}` or on {shared}, so that pip can pick "
                "versions that fit."
            ),
            Fix("If the pins belong to two tools, give each a virtual environment of its own."),
        ],
    )
