"""A link that was recognised, and how to turn it into files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from bot.downloads.external_data import conventional_names, mentioned_names
from bot.downloads.file_names import is_model, is_model_data
from bot.downloads.shelf import RemoteFile, Shelf
from bot.downloads.transfer import WHAT_WORKS, DownloadError, UnavailableError
from diagnostics.evidence.sniff import Content, sniff
from diagnostics.report import Skipped

_MAX_DATA_FILES = 1000


class Source(Protocol):
    """Sources compare equal when they give the same files, however the links were spelled."""

    @property
    def name(self) -> str: ...

    def fetch(self, shelf: Shelf) -> Iterator[Path | Skipped]: ...

    def explain(self, error: UnavailableError) -> str:
        """Why this host would give no file, and what works instead."""
        return f"{error.cause} The link may be private or out of date. {WHAT_WORKS}"


@dataclass(frozen=True)
class OneFile(Source):
    remote: RemoteFile

    @property
    def name(self) -> str:
        return self.remote.name

    def fetch(self, shelf: Shelf) -> Iterator[Path | Skipped]:
        path = self.save(shelf, self.remote)
        if path is None or is_model_data(path.name):  # A model finds its data by itself.
            return
        yield path
        if self.remote.folder and is_model(path.name):
            yield from self._bring_weights(shelf, path)

    def save(self, shelf: Shelf, remote: RemoteFile) -> Path | None:
        return shelf.save(remote)

    def neighbours(self, shelf: Shelf) -> Mapping[str, int]:
        """The names and sizes of the files that may lie beside this one."""
        return dict.fromkeys(conventional_names(self.remote.name), 0)

    def _bring_weights(self, shelf: Shelf, model: Path) -> Iterator[Skipped]:
        mentioned = mentioned_names(model)
        if not mentioned:
            return
        base = self.remote.url.partition("?")[0].rpartition("/")[0]
        current = f"weights of {self.name}"
        try:
            sizes = {n: size for n, size in self.neighbours(shelf).items() if n in mentioned}
            if len(sizes) == 1:
                [current] = sizes
            if len(sizes) > _MAX_DATA_FILES:
                raise DownloadError(f"They lie in more than {_MAX_DATA_FILES:,} files.")
            shelf.transfer.require_room(sum(sizes.values()))
            for current in sizes:
                url = f"{base}/{quote(current)}"
                self.save(shelf, RemoteFile(url, current, self.remote.folder))
        except DownloadError as error:
            yield Skipped(current, f"{error.cause} The graph is diagnosed without its weights.")


class Document(OneFile):
    """An upload named like a PDF or an Office file. It gets a word only if that is a disguise."""

    def fetch(self, shelf: Shelf) -> Iterator[Path]:
        with suppress(DownloadError):
            path = shelf.save(self.remote)
            if path and sniff(path) in (Content.MODEL, Content.ARCHIVE):
                yield path


@dataclass(frozen=True)
class Unusable(Source):
    """A link that looks like evidence, but is known to be of no use without asking its host."""

    skipped: Skipped

    @property
    def name(self) -> str:
        return self.skipped.name

    def fetch(self, shelf: Shelf) -> Iterator[Skipped]:
        yield self.skipped
