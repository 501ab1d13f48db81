"""The literal words that a pattern needs, so that most patterns are never compiled or run."""

import re

from diagnostics.evidence.document import NOT_ASCII

# Any one of the alternatives will do. Each needs all of its words and nested groups.
Needs = list[list["bytes | Needs"]]

_OPTIONAL = r"(?P<optional>[?*]|\{0?,\d*\}|\{0\})?"
_PART = re.compile(
    rf"(?:(?P<word>[A-Za-z]+|[^\x00-\x7f]+)|(?P<close>\))){_OPTIONAL}"
    r"|(?P<open>\((?:\?P<\w+>|\?[\w-]*:?)?)|(?P<bar>\|)"
    r"|\\[pPx]\{[^}]*\}|\\x..|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]"
)


def needs_of(pattern: str) -> Needs:
    groups: list[Needs] = [[[]]]
    for word, close, optional, opening, bar in _PART.findall(pattern):
        if word := word[:-1] if optional else word:
            groups[-1][-1].append(word.lower().encode() if word.isascii() else NOT_ASCII)
        elif opening:
            groups.append([[]])
        elif bar:
            groups[-1].append([])
        elif close and (group := groups.pop()) and not optional:
            groups[-1][-1].append(group)
    return groups[0]


def is_met(needs: Needs, vocabulary: bytes) -> bool:
    for parts in needs:
        for part in parts:
            if not (part in vocabulary if isinstance(part, bytes) else is_met(part, vocabulary)):
                break
        else:
            return True
    return False
