"""Drains a child's output as it comes, and keeps a bounded part of it."""

import os
import threading
from typing import IO

_CHUNK = 256 * 1024


class Capture:
    """Keeps the start and the end of a stream: `limit` bytes in all."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._limit = limit
        self._kept = bytearray()
        self._tail = bytearray()
        self._dropped = 0
        self._ended = False
        self._changed = threading.Condition()
        threading.Thread(target=self._drain, args=(stream,), daemon=True).start()

    @property
    def overflowed(self) -> bool:
        return self._dropped > 0

    def take_line(self) -> str | None:
        """Wait for the next line and remove it. None if the stream ends or overflows first."""
        searched = 0
        with self._changed:
            while (end := self._kept.find(b"\n", searched)) < 0:
                if self._ended or self.overflowed:
                    return None
                searched = len(self._kept)
                self._changed.wait()
            line = self._kept[:end]
            del self._kept[: end + 1]
        return line.decode(errors="replace").removesuffix("\r")

    def text(self) -> str:
        """What is left once the process has ended."""
        with self._changed:
            # Only a plain process can leave behind a descendant that holds the pipe open.
            self._changed.wait_for(lambda: self._ended, timeout=2)
            gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
            return (self._kept + gap + self._tail).decode(errors="replace")

    def _drain(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := os.read(stream.fileno(), _CHUNK):
                with self._changed:
                    self._keep(chunk)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _keep(self, chunk: bytes) -> None:
        half = self._limit // 2
        if not self.overflowed:
            self._kept += chunk
            if len(self._kept) <= self._limit:
                return
            chunk = bytes(self._kept[half:])
            del self._kept[half:]
        self._tail += chunk
        excess = max(len(self._tail) - half, 0)
        del self._tail[:excess]
        self._dropped += excess
