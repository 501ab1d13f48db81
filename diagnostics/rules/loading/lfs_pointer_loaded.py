"""The report shows that the model file holds a Git LFS pointer in place of the model."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.parsing import unparsed
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import shell
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_POINTER = Signature(
    r"version https://git-lfs\.github\.com/spec", r"\.onnx\b[^\n]{0,60}\b1[23]\d (?:bytes|B)\b"
)


@rule(Cause.FILE_CORRUPT, supersedes=["model-does-not-parse"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := unparsed(facts)) or not (pointer := facts.find(_POINTER)):
        return
    yield Verdict(
        title="The model file is a Git LFS pointer",
        explanation="The repository keeps large files in Git LFS. Without it, a clone or a source "
        "archive has a few lines of text in place of each.",
        evidence=[error, pointer],
        fixes=[
            Fix(
                "Fetch the real files, in the clone.",
                (shell(["git", "lfs", "install"]), shell(["git", "lfs", "pull"])),
            ),
            Fix("Download the file again with the download button on its page."),
        ],
    )
