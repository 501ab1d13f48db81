"""One place where a report states a value, and how far it can be trusted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from diagnostics.evidence.document import Document
from diagnostics.facts.signature import Event, Signature


class Weight(IntEnum):
    HINT = 1  # A path, a file name or an install command.
    SENTENCE = 2
    LISTED = 3  # A line of its own, as in `pip list`.
    STATED = 4  # A tool's output, or a labelled answer.
    FORM = 5  # The issue form's own field.


@dataclass(frozen=True)
class Mention:
    key: str
    value: str
    weight: Weight
    event: Event


@dataclass(frozen=True)
class Clue:
    """A signature whose named groups are keys of the environment, or which implies fixed values."""

    weight: Weight
    signature: Signature
    implies: tuple[str, str] | None = None

    def mentions(self, documents: Sequence[Document]) -> Iterator[Mention]:
        if self.implies:
            first = next(filter(None, map(self.signature.first, documents)), None)
            if first:
                yield Mention(*self.implies, self.weight, first)
            return
        for event in events(self.signature, documents):
            for key, value in event.groups.items():
                yield Mention(key, value, self.weight, event)


def events(signature: Signature, documents: Iterable[Document]) -> Iterator[Event]:
    return (event for document in documents for event in signature.events(document))


def line_before(event: Event, length: int = 200) -> str:
    return event.before(length).rpartition("\n")[2]


def was_removed(event: Event) -> bool:
    """Whether uv lists the package as removed: ` - name==1.0`, ahead of its ` + ` lines."""
    return line_before(event) == " - " and "==" in event.text and "\n + " in event.after(4000)


def line_after(event: Event, length: int = 80) -> str:
    return event.after(length).partition("\n")[0]
