"""Takes a file out of a child's folder.

The parent can read what the child cannot, so it must never follow a link that the child left,
wait on its FIFO, or swallow a file of any size.
"""

import contextlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath

_CHUNK = 1024**2


class UnsafeFile(Exception):  # noqa: N818
    """The file is absent, too large, or not a plain file inside the folder."""


def read_file(folder: Path, name: str | PurePath, *, max_bytes: int) -> bytes:
    """The content of `name`, a path relative to a folder that a child could write."""
    return b"".join(_chunks(folder, PurePath(name), max_bytes))


def copy_file(folder: Path, name: str | PurePath, target: Path, *, max_bytes: int) -> None:
    """Like `read_file`, into `target`, which is either written whole or left as it was."""
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        with partial.open("xb") as output:
            output.writelines(_chunks(folder, PurePath(name), max_bytes))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _chunks(folder: Path, name: PurePath, max_bytes: int) -> Iterator[bytes]:
    if name.anchor or not name.parts or ".." in name.parts:
        raise UnsafeFile("The path leaves the folder.")
    try:
        descriptor = _open_beneath(folder, name)
    except FileNotFoundError:
        raise UnsafeFile("The file was not written.") from None
    except OSError as error:
        raise UnsafeFile("The file is a link, or cannot be opened.") from error
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
            raise UnsafeFile("The file is a link, or not a plain file.")
        if status.st_size > max_bytes:
            raise UnsafeFile(f"The file is larger than {max_bytes:,} bytes.")
        left = status.st_size  # A child that is still running cannot make it longer.
        while chunk := os.read(descriptor, min(left, _CHUNK)):
            left -= len(chunk)
            yield chunk
    finally:
        os.close(descriptor)


def _open_beneath(folder: Path, name: PurePath) -> int:
    if sys.platform == "win32":
        path = folder.resolve() / name
        if path.resolve() != path:
            raise OSError("a link")
        return os.open(path, os.O_RDONLY | os.O_BINARY)
    # One step at a time, so that no folder on the way can be swapped for a link.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with contextlib.ExitStack() as opened:
        parent = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        opened.callback(os.close, parent)
        for part in name.parts[:-1]:
            parent = os.open(part, flags | os.O_DIRECTORY, dir_fd=parent)
            opened.callback(os.close, parent)
        return os.open(name.name, flags, dir_fd=parent)
