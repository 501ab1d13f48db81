"""A cleaned text that remembers its original line numbers."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

PAGE_BYTES = 256 * 1024
# A page repeats this much of the one before, so that no error is cut in two.
OVERLAP_BYTES = 4096

NOT_ASCII = b"\x80"  # Stands in a vocabulary for every byte outside ASCII.
_LETTERS_ONLY = b"".join(
    byte.lower() if byte.isalpha() else b" " if byte.isascii() else NOT_ASCII
    for byte in (bytes([value]) for value in range(256))
)

Line = tuple[int, str]


class Kind(Enum):
    TITLE = auto()
    BODY = auto()  # An issue or a comment, whole.
    PROSE = auto()  # The sentences of a body: no code, pasted output or form labels.
    LOG = auto()


@dataclass(frozen=True, eq=False)
class Page:
    """Whole lines of UTF-8. A long log is searched only on the pages that can match."""

    data: bytes
    line_numbers: "array[int]"
    repeated: int = 0  # The bytes at the start that the page before holds too.

    @cached_property
    def vocabulary(self) -> bytes:
        """The distinct runs of letters, in lower case."""
        return b" ".join(set(self.data.translate(_LETTERS_ONLY).split()))

    def line_number(self, offset: int) -> int:
        return self.line_numbers[self.data.count(b"\n", 0, offset)]


@dataclass(frozen=True, eq=False)
class Document:
    source: str
    kind: Kind
    pages: tuple[Page, ...]

    @classmethod
    def from_lines(cls, source: str, kind: Kind, lines: Iterable[Line]) -> "Document":
        pages: list[Page] = []
        pending: list[Line] = []
        size = repeated = 0
        for line in lines:
            if size >= PAGE_BYTES:
                pages.append(_page(pending, repeated))
                pending = _last_lines(pending)
                size, repeated = 0, len(_page(pending, 0).data)
            pending.append(line)
            size += len(line[1]) + 1
        if pending:
            pages.append(_page(pending, repeated))
        return cls(source, kind, tuple(pages))

    @classmethod
    def verbatim(cls, text: str, source: str = "", kind: Kind = Kind.LOG) -> "Document":
        return cls.from_lines(source, kind, enumerate(text.split("\n"), start=1))

    @cached_property
    def vocabulary(self) -> bytes:
        return b" ".join({word for page in self.pages for word in page.vocabulary.split()})

    @property
    def text(self) -> str:
        parts = (page.data[page.repeated :].decode() for page in self.pages)
        return "".join(
            part if page.repeated or not index else "\n" + part
            for index, (page, part) in enumerate(zip(self.pages, parts, strict=True))
        )


def _page(lines: list[Line], repeated: int) -> Page:
    data = "\n".join([text for _, text in lines]).encode(errors="replace")
    return Page(data, array("I", [number for number, _ in lines]), repeated)


def _last_lines(lines: list[Line]) -> list[Line]:
    size, start = 0, len(lines)
    while start and (size := size + len(lines[start - 1][1]) + 1) <= OVERLAP_BYTES:
        start -= 1
    kept = lines[start:]
    return kept if any(text for _, text in kept) else []
