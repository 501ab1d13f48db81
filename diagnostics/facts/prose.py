"""Reads symptoms out of sentences, by small vocabularies that must meet in one of them."""

import re

from diagnostics.evidence.document import Kind
from diagnostics.facts.errors.crash import KILLED, RAISED, RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.once import once_per_report
from diagnostics.facts.signature import Event, Signature
from diagnostics.facts.words import FAILS

_MOST_MENTIONS = 40
_SENTENCE_BYTES = 240
# A full stop inside "model.onnx" or "0.5" ends nothing.
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n|[\u3002\uff01\uff1f]")

_WISH = Signature(
    r"^\W*(?:please |could you |can you |can we )?(?:add|offer|provide|implement|support|expose|"
    r"allow|publish)\b",
    r"\b(?:feature request|request for|roadmap|tracking issue|any plans?)\b",
)
# A task, an enquiry or an announcement, unless the title says that something goes wrong.
_NO_COMPLAINT = Signature(
    r"^\W*(?:update|bump|document|drop|remove|enable|consider|sharing|announcing|i made|"
    r"benchmark results)\b",
    r"^\W*(?:does|do|is|are|will)\b[^\n]*\b(?:support\w*|available|possible|planned)\b",
    r"^\W*(?:any|is there|where (?:can|to|is)|can (?:i|you|we) (?:use|get|share|provide))\b",
    r"\bsupport\W*$",
)
_GOES_WRONG = Signature(r"wrong|slow|differ|bad|worse|accura|\bnan\b")
_ASKS_FOR_ONNX = Signature(
    r"onnx[^.\n]{0,40}would be (?:great|nice|useful|helpful)",
    r"(?:could|can) (?:it|this|the model) be (?:converted|exported) to onnx",
)
_OTHER_TOPIC = Signature(
    r"^\W*(?:build|training)\]|\bbuild(?:ing)? (?:fail|error|from source)|\bcompil\w+ (?:is|takes)",
    r"\b(?:docs?|documentation|readme|typo|spec|specification|shape[ _]inference|checker|CI|audit|"
    r"CVE|vulnerab\w+|traversal|unit tests?|leak\w*|link)\b",
)
_NOT_OF_A_RUN = Signature(
    r"^\W*(?:\w+ )?training loss|\bdownload\w*",
    r"(?:onnxsim|onnx\.load|onnx\.save|export(?:ing)?(?: to onnx)?) (?:is|takes) (?:\w+ )?"
    r"(?:slow|long)",
)
_FAILED_COMPARISON = Signature(
    r"Validation failed",
    r"outputs are different",
    r"AssertionError",
    r"AtolError",
    r"toleran",
    r"not close",
)
# The same model and input do not go wrong with time: some state or race does.
_COMES_AND_GOES = Signature(
    r"\bafter (?:the |a )?(?:first|1st|few|several|\d+) (?:\w+ )?"
    r"(?:runs?|executions?|inferences?|calls?|hours|minutes|iterations)\b",
    r"\b(?:on|from|at|in) (?:the )?(?:second|2nd|subsequent) (?:runs?|inferences?|calls?)\b",
    r"\b(?:race condition|data race|thread[ -]safe\w*|intermittent\w*|concurrent\w*)\b",
)


def sentence_of(event: Event) -> str:
    opening = _SENTENCE_END.split(event.before(_SENTENCE_BYTES))[-1]
    return opening + event.text + _SENTENCE_END.split(event.after(_SENTENCE_BYTES))[0]


@once_per_report
def _is_no_complaint(facts: Facts) -> bool:
    if facts.titled(_WISH) or facts.says(_ASKS_FOR_ONNX):
        return True
    return bool(facts.titled(_NO_COMPLAINT)) and not any(map(facts.titled, (FAILS, _GOES_WRONG)))


def described(facts: Facts, words: Signature, *context: Signature) -> Event | None:
    """The first of `words` that the reporter puts in one sentence with each `context`.

    RE2 has no look-around, so a wording excludes a neighbour by capturing it in a group whose name
    starts with `skip`.
    """
    if _is_no_complaint(facts):
        return None
    for event in facts.says_all(words)[:_MOST_MENTIONS]:
        skipped = any(name.startswith("skip") for name in event.groups)
        if not skipped and all(other.search(sentence_of(event)) for other in context):
            return event
    return None


def complaint(facts: Facts, words: Signature, *context: Signature) -> Event | None:
    """A fault that an ONNX report retells. Beside a pasted exception, only the title counts."""
    if not facts.about_onnx or facts.titled(_OTHER_TOPIC):
        return None
    said = described(facts, words, *context)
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
    is_elsewhere = facts.titled(_OTHER_TOPIC) or facts.titled(_NOT_OF_A_RUN)
    return facts.about_onnx and not is_elsewhere and not has_crashed(facts)


def comes_and_goes(facts: Facts) -> bool:
    return facts.titled(_COMES_AND_GOES) is not None


def is_about_something_else(facts: Facts) -> bool:
    """Whether the title is about the project's build, documents or tools, rather than a model."""
    return facts.titled(_OTHER_TOPIC) is not None
