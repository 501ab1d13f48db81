"""The one way from inputs to a report: evidence, facts, the lab, rules, fixes, ranking."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from diagnostics.evidence.collect import collect
from diagnostics.facts.environment.read import read_environment
from diagnostics.facts.facts import Facts
from diagnostics.findings import to_finding
from diagnostics.options import Input, Options
from diagnostics.questions import questions
from diagnostics.ranking import named_cause, rank
from diagnostics.report import Report
from diagnostics.rules import apply_rules


def diagnose(inputs: Iterable[Input], options: Options | None = None) -> Report:
    """One report for all inputs together. Raises OSError for a path that cannot be read."""
    options = options or Options()
    with tempfile.TemporaryDirectory(prefix="onnx-triage-", dir=options.work_dir) as scratch:
        bundle = collect(inputs, Path(scratch), options)
        documents = tuple(bundle.documents)
        facts = Facts(documents, read_environment(documents))
        # MODEL STAGE: examine bundle.models -> replace(facts, models=...)
        rulings, asks = apply_rules(facts, options.disabled_rules)
        ranked = rank(rulings, facts)
        # MODEL STAGE: verify, turning each Repair in ranked[i].ruling.verdict.fixes into a Fix

    cause = named_cause(ranked, facts)
    return Report(
        cause=cause,
        environment=facts.environment.reported(),
        findings=tuple(to_finding(item, facts) for item in ranked),
        questions=() if cause else questions(facts, asks, bundle.skipped),
        skipped=tuple(bundle.skipped),
        notices=tuple(bundle.notices),
    )
