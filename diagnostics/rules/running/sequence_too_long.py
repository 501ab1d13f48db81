"""The input has more tokens than the model has position embeddings for."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.indices import BAD_INDEX, table_name
from diagnostics.facts.errors.shapes import BAD_BROADCAST, POSITION_LIMITS, clashing_sizes
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.facts.words import FAILS
from diagnostics.fixes.bindings import in_binding
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_TEXT_MODEL = Signature(
    r"(?:bert|gpt|\bclip\b|whisper|embed|token|input_ids|sequence|sentence|\btext|prompt)"
)
_TOO_LONG = Signature(
    r"\b(?:long|longer|exceed\w*|more than|truncat\w+|max\w*[ _](?:seq\w*[ _])?len\w*)\b"
)
_VOCABULARY = Signature(r"vocab", r"\bspeaker", r"categor", r"\bclass(?:es)?\b")
_OVER_A_LIMIT = Signature(
    r"(?:over|above|beyond|exceed\w*|(?:longer|more) than|>) ?(?P<size>\d{2,4}) tokens"
)
_OTHER_TABLES = ("word", "token", "wte")


@rule(
    Cause.INDEX_OUT_OF_RANGE,
    supersedes=["index-outside-table", "frozen-broadcast", "size-not-multiple-of-stride"],
)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (found := _in_lookup(facts) or _in_sum(facts) or _retold(facts)):
        return
    error, size = found
    # RoBERTa, BART and OPT keep two positions for padding.
    limit = size - 2 if size in (514, 1026, 2050, 8194) else size
    yield Verdict(
        title=f"The input is longer than the model's {limit} positions",
        explanation="The model has one learned embedding for each position. A dynamic axis does "
        "not add more, so the source model has the same limit.",
        evidence=[error],
        fixes=[
            Fix(
                f"Truncate the input to at most {limit} tokens, special tokens included.",
                in_binding(
                    facts, python=f"inputs = tokenizer(text, truncation=True, max_length={limit})"
                ),
            ),
            Fix(
                "Split longer input into chunks, and run them one at a time. If the positions are "
                "computed rather than learned, export again with a larger maximum length."
            ),
        ],
        basis=Basis.CERTAIN if "posi" in table_name(error) else Basis.LIKELY,
    )


def _in_lookup(facts: Facts) -> tuple[Event, int] | None:
    error = facts.find(BAD_INDEX)
    if not (error and error.get("size")) or "argument" in error.text:
        return None
    size, table = int(error["size"]), table_name(error)
    is_positions = any(word in table for word in ("position", "pos_emb", "wpe"))
    by_size = size in POSITION_LIMITS and not any(word in table for word in _OTHER_TABLES)
    # A vocabulary is seldom of such a size, so it is meant only where the reporter names one.
    is_near = size <= int(error["index"]) < 4 * size and not facts.says(_VOCABULARY)
    at_the_edge = int(error["index"]) == size or is_near or facts.says(_TOO_LONG)
    return (error, size) if is_positions or (by_size and at_the_edge) else None


def _in_sum(facts: Facts) -> tuple[Event, int] | None:
    """Models that slice their position table fail later, where it is added to the tokens."""
    error = facts.find(BAD_BROADCAST)
    if not (error and facts.find(_TEXT_MODEL)):
        return None
    clash = clashing_sizes(error)
    if not clash:
        is_bert = "expand" in error.text and "bert" in table_name(error) and facts.says(_TOO_LONG)
        return (error, 512) if is_bert else None
    is_limit = clash[0] in (77, 512) or (clash[0] in POSITION_LIMITS and facts.says(_TOO_LONG))
    return (error, clash[0]) if is_limit else None


def _retold(facts: Facts) -> tuple[Event, int] | None:
    said = complaint(facts, _OVER_A_LIMIT, FAILS)
    return (said, int(said["size"])) if said and int(said["size"]) in POSITION_LIMITS else None
