"""TensorRT cannot build an engine for dynamic inputs without an optimization profile."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.static import make_static
from diagnostics.quoting import code
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.running._tensorrt import build_with_profile

NO_PROFILE = Signature(
    r"dynamic or shape inputs,? but no optimization profile",
    r"(?P<name>[\w./]+): dynamic input is missing dimensions in profile",
    r"Dynamic input tensor (?P<name>\S+) is missing dimensions in profile",
    r"no optimization profile has been defined",
)


@rule(Cause.DYNAMIC_DIMS_UNSUPPORTED, supersedes=["static-shapes-required"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(NO_PROFILE):
        which = code(error["name"]) if error.get("name") else "the model's dynamic inputs"
        harmless = (
            " The warnings about INT64 weights are unrelated."
            if "INT64" in error.before(3000)
            else ""
        )
        yield Verdict(
            title=f"TensorRT has no optimization profile for {which}",
            explanation=(
                "It picks kernels and reserves memory ahead of time, so it must know the range "
                f"of each dynamic dimension.{harmless}"
            ),
            evidence=[error],
            fixes=[
                build_with_profile(facts, error.get("name")),
                make_static(facts, input_name=error.get("name")),
            ],
        )
