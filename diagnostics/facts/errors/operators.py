"""A loader does not know an operator."""

from diagnostics.data.operators import Operator, operator
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature

UNKNOWN_OP = Signature(
    r"(?:^|[\s\"'`]|error:)(?:(?P<domain>[\w.]*):)?(?P<op>\w+)(?:\(-?\d+\))?\)? is not a "
    r"registered function",
    r"No Op (?:or Function )?registered for \W?(?P<op>[\w:]+)\W? with domain_version of "
    r"(?P<opset>\d{1,3})",
    r"No Op (?:or Function )?registered for \W?(?P<op>(?-i:[A-Z])\w+)",
    r"No schema registered for '(?P<op>\w+)'",
)
CHECKER = Signature(r"checker\.ValidationError", r"\bValidationError: No Op")


def unknown_op(facts: Facts) -> Event | None:
    event = facts.find(UNKNOWN_OP)
    return (
        event
        if event and (event.get("opset") or "function" in event.text or facts.about_onnx)
        else None
    )


def standard_operator(event: Event) -> Operator | None:
    """The operator of the ONNX standard that an event names, unless its domain is another."""
    standard = operator(event["op"])
    return standard if standard and event.get("domain") in ("", standard.domain) else None
