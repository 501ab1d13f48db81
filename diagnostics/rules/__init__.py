"""One rule for each file in a family's folder. A file that starts with `_` is a helper."""

import functools
import importlib
import logging
import pkgutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from diagnostics.causes import Family
from diagnostics.facts.facts import Facts
from diagnostics.rules.rule import Ask, Rule, Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ruling:
    rule: Rule
    verdict: Verdict


def rule_modules() -> Iterator[str]:
    for family in Family:
        for module in pkgutil.iter_modules([str(Path(__file__).parent / family)]):
            if not module.name.startswith("_"):
                yield f"{__name__}.{family}.{module.name}"


@functools.cache
def all_rules(for_models: bool = True) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    for module in rule_modules():
        if ".lab_" in module and not for_models:
            continue  # It reads only models, and its imports would slow every start.
        try:
            rules.append(importlib.import_module(module).check)
        except Exception:
            log.exception("Rule %s could not be loaded", module)
    return tuple(rules)


def apply_rules(facts: Facts, disabled: Collection[str] = ()) -> tuple[list[Ruling], list[Ask]]:
    """Runs every rule. One that crashes is logged, and the others still run."""
    rulings: list[Ruling] = []
    asks: list[Ask] = []
    for rule in all_rules(for_models=bool(facts.models)):
        if rule.name in disabled:
            continue
        try:
            results = list(rule.check(facts))
        except Exception:
            log.exception("Rule %s crashed", rule.name)
            continue
        rulings += [Ruling(rule, result) for result in results if isinstance(result, Verdict)]
        asks += [result for result in results if isinstance(result, Ask)]
    return rulings, asks
