"""Reads symptoms out of sentences, by small vocabularies that must meet in one of them."""

import re

from diagnostics.evidence.document import Kind
from diagnostics.facts.errors.crash import KILLED, RAISED, RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.once import once_per_report
from diagnostics.facts.signature import Event, Signature

_MOST_MENTIONS = 40
_SENTENCE_BYTES = 240
# A full stop inside "model.onnx" or "0.5" ends nothing.
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n|[\u3002\uff01\uff1f]")

_WISH = Signature(
    r"^\W*(?:please |could you |can you |can we )?(?:add|offer|provide|implement|support|expose|"
    r"allow|publish)\b",
    r"\b(?:feature request|request for|roadmap|tracking issue|any plans?)\b",
)
_OTHER_TOPIC = Signature(
    r"^\W*(?:build|training)\]|\bbuild(?:ing)? (?:fail|error|from source)|\bcompil\w+ (?:is|takes)",
    r"\b(?:docs?|documentation|readme|typo|spec|specification|shape[ _]inference|checker|CI|audit|"
    r"CVE|vulnerab\w+|unit tests?|"
    r"leak\w*)\b",
    r"^\W*(?:\w+ )?training loss|\bdownload\w*",
)
_FAILED_COMPARISON = Signature(
    r"Validation failed",
    r"outputs are different",
    r"AssertionError",
    r"AtolError",
    r"toleran",
    r"not close",
)


def sentence_of(event: Event) -> str:
    opening = _SENTENCE_END.split(event.before(_SENTENCE_BYTES))[-1]
    return opening + event.text + _SENTENCE_END.split(event.after(_SENTENCE_BYTES))[0]


def described(facts: Facts, words: Signature, *context: Signature) -> Event | None:
    """The first of `words` that the reporter puts in one sentence with each `context`.

    RE2 has no look-around, so a wording excludes a neighbour by capturing it in a group whose name
    starts with `skip`.
    """
    if facts.titled(_WISH):
        return None
    for event in facts.says_all(words)[:_MOST_MENTIONS]:
        skipped = any(name.startswith("skip") for name in event.groups)
        if not skipped and all(other.search(sentence_of(event)) for other in context):
            return event
    return None


def complaint(facts: Facts, words: Signature, *context: Signature) -> Event | None:
    """A fault that an ONNX report retells. Beside a pasted exception, only the title counts."""
    said = described(facts, words, *context) if facts.about_onnx else None
    is_an_aside = said and said.document.kind is not Kind.TITLE and facts.find(RAISED)
    return None if is_an_aside else said


@once_per_report
def has_crashed(facts: Facts) -> bool:
    """Whether the report shows a program giving up, other than over a comparison of numbers."""
    raised = (event.line for event in facts.find_all(RAISED))
    return bool(
        any(not _FAILED_COMPARISON.search(line) for line in raised)
        or facts.find(RUNTIME_ERROR)
        or facts.find(KILLED)
    )


@once_per_report
def model_runs(facts: Facts) -> bool:
    """Only then can the report be about an ONNX model's results or speed."""
    return facts.about_onnx and not facts.titled(_OTHER_TOPIC) and not has_crashed(facts)
