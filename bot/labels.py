"""The labels for a report. A label that anyone else has added or removed is theirs for good."""

from collections.abc import Collection

from bot.repo_config.model import Labels
from bot.thread import Thread
from diagnostics.report import Report


def labels_for(report: Report, settings: Labels) -> list[str]:
    if cause := report.cause:
        name = settings.names.get(cause, settings.names.get(cause.family, f"onnx:{cause.family}"))
    else:
        name = settings.needs_info if report.questions else None
    return [name] if name and settings.enabled else []


def set_labels(thread: Thread, wanted: Collection[str]) -> None:
    """Add the wanted labels, and remove those that the bot wanted for earlier replies."""
    kept = {name.lower() for name in wanted}
    for name in thread.state.labels:
        if name.lower() not in kept and thread.has_label(name) and _is_untouched(thread, name):
            thread.remove_label(name)
    for name in wanted:
        if not thread.has_label(name) and _is_untouched(thread, name):
            thread.add_label(name)


def _is_untouched(thread: Thread, name: str) -> bool:
    return all(thread.repository.is_self(event.actor) for event in thread.label_events(name))
