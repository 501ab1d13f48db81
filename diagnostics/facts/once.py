"""Lets many rules ask one costly question about a report."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from diagnostics.facts.facts import Facts

Answer = TypeVar("Answer")


def once_per_report(question: Callable[[Facts], Answer]) -> Callable[[Facts], Answer]:
    """Keeps the answer on the facts, as `cached_property` does, so that it goes when they do."""
    key = f"{question.__module__}.{question.__name__}"

    @wraps(question)
    def ask(facts: Facts) -> Answer:
        answers: dict[str, Answer] = vars(facts)
        if key not in answers:
            answers[key] = question(facts)
        return answers[key]

    return ask
