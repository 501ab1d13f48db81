"""The report shows that the model file holds a Git LFS pointer in place of the model."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.parsing import unparsed
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import shell
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_POINTER = Signature(
    r"version https://git-lfs\.github\.com/spec", r"\.onnx\b[^\n]{0,60}\b1[23]\d (?:bytes|B)\b"
)


_RETOLD = Signature(r"\bversion\W{1,3}oid\W{1,6}size\b")
_ONNX = Signature(r"onnx")


@rule(Cause.FILE_CORRUPT, supersedes=["model-does-not-parse"])
def check(facts: Facts) -> Iterator[Verdict]:
    pointer = facts.find(_POINTER) or complaint(facts, _RETOLD)
    if not (pointer and (error := unparsed(facts) or (facts.titled(_ONNX) and pointer))):
        return
    yield Verdict(
        title="The model file is a Git LFS pointer",
        explanation="The repository keeps large files in Git LFS. Without it, a clone or a source "
        "archive has a few lines of text in place of each.",
        evidence=[error, None if error is pointer else pointer],
        fixes=[
            Fix(
                "Fetch the real files, in the clone.",
                (shell(["git", "lfs", "install"]), shell(["git", "lfs", "pull"])),
            ),
            Fix("Download the file again with the download button on its page."),
        ],
    )
