"""A converter or compiler takes only models from some opset on."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.reexport import export_at_opset
from diagnostics.fixes.repairs.opset import ConvertOpset
from diagnostics.rules.rule import Verdict, rule

_TOO_OLD = Signature(
    r"opset(?:[ _]version)? (?:must|should|needs to) be (?:>=|at least) ?(?P<least>\d\d?)\b",
    r"(?:Error|Exception)\b[^\n]{0,80}(?:requires?|supports?) (?:onnx )?opset(?:[ _]version)? "
    r"?>= ?(?P<least>\d\d?)\b",
    r"opset[^\n]{0,30} is too (?:low|old)\b[^\n]{0,60}?(?P<least>1\d)\b",
    r"ONNX model opset version \d+ is (?:lower|less) than (?P<least>\d\d?)\b",
    r"Unsupported (?:onnx )?opset[^\n]{0,60}requires opset (?P<least>\d\d?) or (?:higher|later)",
)


@rule(Cause.OPSET_TOO_OLD, supersedes=["opset-newer-than-consumer"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_TOO_OLD)) or facts.is_request:
        return
    least = int(error["least"])
    yield Verdict(
        title=f"The tool needs a model of opset {least} or later",
        explanation="It does not implement the earlier versions of the operators.",
        evidence=[error],
        fixes=[export_at_opset(facts, least), ConvertOpset(least)],
    )
