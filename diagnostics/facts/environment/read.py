"""Reads the environment: for each key, the most trustworthy of the places that mention it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from diagnostics.evidence.document import Document, Kind
from diagnostics.facts.environment import Environment
from diagnostics.facts.environment.mention import Mention
from diagnostics.facts.environment.printed_versions import installed_packages, printed_versions
from diagnostics.facts.environment.stated_versions import stated_versions
from diagnostics.facts.environment.system import providers, system_mentions

# Programs print their set-up when they start or fail, so a long log's middle is passed over.
_PAGES_AT_EACH_END = 4


def read_environment(documents: Sequence[Document]) -> Environment:
    order = (Kind.BODY, Kind.TITLE, Kind.LOG)
    sources = [_ends(document) for kind in order for document in documents if document.kind is kind]
    mentions: defaultdict[str, list[Mention]] = defaultdict(list)
    for read in (stated_versions, printed_versions, system_mentions):
        for mention in read(sources):
            mentions[mention.key].append(mention)

    best = {key: _most_trustworthy(candidates) for key, candidates in mentions.items()}
    values: dict[str, Any] = {key: mention.value for key, mention in best.items()}
    return Environment(
        **values,
        providers=providers(sources),
        packages=installed_packages(sources),
        sources={key: mention.event.evidence for key, mention in best.items()},
    )


def _ends(document: Document) -> Document:
    pages = document.pages
    if len(pages) <= 2 * _PAGES_AT_EACH_END:
        return document
    return replace(document, pages=(*pages[:_PAGES_AT_EACH_END], *pages[-_PAGES_AT_EACH_END:]))


def _most_trustworthy(mentions: list[Mention]) -> Mention:
    """The weightiest, or one that agrees with it and is more exact: 1.18.1 for 1.18."""
    ranked = sorted(mentions, key=lambda mention: -mention.weight)
    best = ranked[0]
    for mention in ranked:
        if mention.value.startswith(best.value + "."):
            best = mention
    return best
