"""Comparing the version strings that people write."""

import re

_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9})*")


def release(version: str) -> tuple[int, ...]:
    """The leading numbers: (1, 18, 1) for "v1.18.1+cu118", and () when there are none."""
    numbers = _NUMBERS.search(version)
    return tuple(map(int, numbers.group().split("."))) if numbers else ()


def major(version: str | None) -> int | None:
    return next(iter(release(version or "")), None)


def series(version: str | None) -> str:
    """The first two numbers: "1.18" for "1.18.1", and "" when there are none."""
    return ".".join(map(str, release(version or "")[:2]))
