"""Many wordings of one error become one event, with its parts parsed out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import re2

from diagnostics.evidence.document import Document, Kind, Page
from diagnostics.facts.prefilter import Needs, is_met, needs_of
from diagnostics.report import Evidence

MAX_EVENTS = 200  # For each wording and document: a log repeats itself.
_CONTEXT_BYTES = 140
_LOOSENED = {" ": r"(?:\s+)", r"[^.\n]": r"(?:[^.\n]|\.\w)"}

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|[^\\\[ ]+| ", re.DOTALL)


@dataclass(frozen=True)
class Event:
    """One place where a signature matched. `event["op"]` is its named group `op`."""

    groups: Mapping[str, str]
    document: Document
    page: Page
    start: int
    end: int
    described: bool = False  # The reporter's own words, rather than a program's.

    def as_description(self) -> "Event":
        return replace(self, described=True)

    def __getitem__(self, name: str) -> str:
        return self.groups[name]

    def get(self, name: str, default: str = "") -> str:
        """A group that only some wordings have."""
        return self.groups.get(name, default)

    @property
    def text(self) -> str:
        return self._slice(self.start, self.end)

    @property
    def line_number(self) -> int:
        return self.page.line_number(self.start)

    @property
    def line(self) -> str:
        """The whole lines that the match lies on."""
        return self._slice(*self._line_span())

    def before(self, length: int = 1000) -> str:
        return self._slice(max(0, self.start - length), self.start)

    def after(self, length: int = 1000) -> str:
        return self._slice(self.end, self.end + length)

    @property
    def evidence(self) -> Evidence:
        line_start, line_end = self._line_span()
        start = max(line_start, self.start - _CONTEXT_BYTES)
        end = min(line_end, self.end + _CONTEXT_BYTES, start + 8 * _CONTEXT_BYTES)
        before, after = self._slice(start, self.start), self._slice(min(self.end, end), end)
        if start > line_start:
            before = "… " + before.partition(" ")[2]
        if end < line_end:
            after = after.rpartition(" ")[0] + " …"
        excerpt = before + self._slice(self.start, min(self.end, end)) + after
        location = "title" if self.document.kind is Kind.TITLE else f"line {self.line_number}"
        return Evidence(self.document.source, location, excerpt.strip())

    def _line_span(self) -> tuple[int, int]:
        data = self.page.data
        end = data.find(b"\n", max(self.start, self.end - 1))
        return data.rfind(b"\n", 0, self.start) + 1, len(data) if end < 0 else end

    def _slice(self, start: int, end: int) -> str:
        return self.page.data[start:end].decode(errors="ignore")


class Signature:
    """The wordings of one error, as RE2 patterns.

    Case is ignored, `^` and `$` match at each line, and a space matches any run of white space,
    line breaks too. `[^.\\n]` stays within a sentence, so it passes the dot in "2.6" or "a.onnx".
    A wording is compiled and run only on pages that hold its literal words.
    """

    def __init__(self, *wordings: str) -> None:
        self.wordings = tuple(map(_Wording, wordings))

    def events(self, document: Document) -> list[Event]:
        """The matches of the first wording in reading order, then those of the next."""
        return [
            event
            for wording in self.wordings
            for event in islice(wording.events(document), MAX_EVENTS)
        ]

    def first(self, document: Document) -> Event | None:
        events = (event for wording in self.wordings for event in wording.events(document))
        return next(events, None)

    def search(self, text: str, source: str = "") -> Event | None:
        """The first event in a plain string, such as an error raised in the lab."""
        return self.first(Document.verbatim(text, source))


class _Wording:
    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    @cached_property
    def _needs(self) -> Needs:
        return needs_of(self._pattern)

    @cached_property
    def regex(self) -> Any:
        loose = "".join(_LOOSENED.get(token, token) for token in _TOKEN.findall(self._pattern))
        return re2.compile(f"(?im){loose}".encode())

    def events(self, document: Document) -> Iterator[Event]:
        if not is_met(self._needs, document.vocabulary):
            return
        for page in document.pages:
            if not is_met(self._needs, page.vocabulary):
                continue
            for match in self.regex.finditer(page.data):
                if match.end() > page.repeated:
                    yield Event(_groups(match), document, page, *match.span())


def _groups(match: Any) -> dict[str, str]:
    return {
        (name.decode() if isinstance(name, bytes) else name): value.decode(errors="ignore")
        for name, value in match.groupdict().items()
        if value is not None
    }
