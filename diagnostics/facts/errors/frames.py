"""A traceback that is pasted without its last line still shows where the program gave up."""

from diagnostics.facts.errors.crash import RAISED, RUNTIME_ERROR
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature


def cut_off_in(facts: Facts, frames: Signature) -> Event | None:
    """One of those frames, in an ONNX report that shows no exception's message."""
    frame = facts.find(frames)
    if not frame or not facts.about_onnx or facts.find(RAISED) or facts.find(RUNTIME_ERROR):
        return None
    return frame.as_description()  # A rule that knows a message ranks higher.
