"""Attached inputs that onnxruntime refuses before it runs anything."""

from dataclasses import replace

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.model import ModelFacts
from diagnostics.report import Basis
from diagnostics.rules._lab import as_if_pasted, lab_error, reproduced
from diagnostics.rules.rule import Verdict


def refused_inputs(facts: Facts, model: ModelFacts, cause: Cause) -> Verdict | None:
    failure = model.probe and model.probe.failure
    if not (failure and failure.inputs == "attached") or "while running" in failure.message:
        return None
    if any(run.ok and run.inputs == "attached" for other in facts.models for run in other.trials):
        return None  # They are another model's.
    verdict = as_if_pasted(facts, model, failure.message, cause)
    return verdict and replace(
        verdict,
        explanation=f"{verdict.explanation} {reproduced(model, failure)}.",
        evidence=[lab_error(model, failure)],
        basis=Basis.REPRODUCED,
        model=model,
    )
