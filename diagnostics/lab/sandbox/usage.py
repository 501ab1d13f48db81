"""Measures the memory and disk that a tree of processes uses."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

_BLOCK = 4096  # What an entry costs at least, so that a heap of empty files counts too.


def process_tree(pid: int) -> list[int]:
    import psutil  # Most children end before the first look.

    try:
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    except psutil.Error:
        return []


def memory_bytes(pids: Iterable[int]) -> int:
    return sum(map(_memory_of, pids))


def _memory_of(pid: int) -> int:
    if sys.platform != "linux":
        import psutil

        try:
            return int(psutil.Process(pid).memory_info().rss)
        except psutil.Error:
            return 0
    # Not the resident size, which would count the mapped weights of a model on disk.
    try:
        lines = Path(f"/proc/{pid}/status").read_bytes().splitlines()
    except OSError:
        return 0
    sizes = {line.split()[0]: line.split()[1] for line in lines if line.endswith(b" kB")}
    if b"RssAnon:" not in sizes:  # gVisor gives only the total.
        return int(sizes.get(b"VmRSS:", 0)) * 1024
    return sum(int(sizes.get(key, 0)) for key in (b"RssAnon:", b"RssShmem:", b"VmSwap:")) * 1024


def folder_bytes(folder: Path) -> int:
    """Raises OSError if a part of the folder cannot be measured."""
    total, pending = 0, [str(folder)]
    while pending:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for entry in list(os.scandir(pending.pop())):
                with contextlib.suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    total += max(_stored_bytes(status), _BLOCK)
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)
    return total


def unlinked_bytes(pids: Iterable[int]) -> int:
    """The size of files that are open but have no name, so that no folder shows them."""
    sizes = {}
    for pid in pids:
        try:
            descriptors = list(Path(f"/proc/{pid}/fd").iterdir())
        except OSError:  # It has ended, or this is not Linux.
            continue
        for descriptor in descriptors:
            with contextlib.suppress(OSError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                    sizes[status.st_dev, status.st_ino] = _stored_bytes(status)
    return sum(sizes.values())


def _stored_bytes(status: os.stat_result) -> int:
    return status.st_size if sys.platform == "win32" else status.st_blocks * 512
