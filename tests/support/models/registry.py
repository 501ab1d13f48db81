"""The table that the model builders enter themselves in."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    build: Callable
    causes: tuple[str, ...]  # Any of these is right; none for a healthy model.


CASES: dict[str, Case] = {}


def case(*causes):
    def register(build):
        CASES[build.__name__] = Case(build, causes)
        return build

    return register
