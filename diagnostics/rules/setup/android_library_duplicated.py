"""Two dependencies of an Android app each bring a `libonnxruntime.so`."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import snippet
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_TWICE = Signature(
    r"files? (?:was )?found with (?:OS independent )?path \Wlib/[\w-]+/libonnxruntime",
    r"Duplicate class ai\.onnxruntime",
)


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_TWICE)):
        return
    pick = snippet("gradle", 'android.packaging.jniLibs.pickFirsts.add("**/libonnxruntime.so")')
    yield Verdict(
        title="Two dependencies each bring their own onnxruntime",
        explanation="An app can hold only one library of that name.",
        evidence=[error],
        fixes=[
            Fix("Exclude onnxruntime from one of them. `./gradlew :app:dependencies` shows which."),
            Fix("If both bring the same version, let Gradle take the first.", (pick,)),
        ],
    )
