"""Writes docs/rules.md from the rules' docstrings. Run it with `make docs`."""

import importlib
from pathlib import Path

from diagnostics.causes import Cause, Family
from diagnostics.rules import rule_modules

CATALOGUE = Path(__file__).parent.parent / "docs" / "rules.md"

HEAD = """\
# Rules

<!-- Written by `make docs` from the rules' docstrings: edit those. -->

{rules} rules lead to {causes} causes. A repository can turn any of them off by name in its
[configuration](configuration.md). Each name links to the rule's source.
"""


def catalogue() -> str:
    modules = [importlib.import_module(name) for name in rule_modules()]
    lines = [HEAD.format(rules=len(modules), causes=len({m.check.cause for m in modules}))]
    for family in Family:
        lines.append(f"## {family.capitalize()}\n")
        for cause in (cause for cause in Cause if cause.family is family):
            lines += [f"### `{cause}`\n", "| Rule | Recognises |", "|---|---|"]
            for module in (module for module in modules if module.check.cause is cause):
                source = "../" + module.__name__.replace(".", "/") + ".py"
                about = " ".join((module.__doc__ or "").split()).replace("|", "\\|")
                lines.append(f"| [`{module.check.name}`]({source}) | {about} |")
            lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    CATALOGUE.write_text(catalogue(), encoding="utf-8")
