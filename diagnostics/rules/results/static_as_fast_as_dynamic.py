"""The reporter timed fixed against dynamic shapes, and wonders at the result.

Both run the same kernels on the same sizes, so about the same latency is expected.
"""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import pip_install, shell
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

STATIC_AND_DYNAMIC = Signature(
    r"\b(?:static|fixed)\b[^.\n]{0,60}\bdynamic\b", r"\bdynamic\b[^.\n]{0,60}\b(?:static|fixed)\b"
)
SAME_SPEED = Signature(
    r"\b(?:same|equal|similar|identical) (?:\w+ )?(?:latency|speed|performance|time)",
    r"\bequally fast|\bno (?:faster|speed-?up)",
)
TRANSFORMER = Signature(r"bert|gpt|transformer|minilm")


@rule(Cause.PERFORMANCE_QUESTION)
def check(facts: Facts) -> Iterator[Verdict]:
    same_speed = facts.says(SAME_SPEED)
    if not (same_speed and facts.says(STATIC_AND_DYNAMIC) and facts.about_onnx):
        return
    advice = "The same latency is expected. Keep the dynamic model, and pad inputs no further than needed."
    fix = Fix(advice)
    if facts.find(TRANSFORMER):
        optimize = ["python", "-m", "onnxruntime.transformers.optimizer", "--opt_level", "0"]
        files = ["--input", f"./{facts.model_name}", "--output", "optimized.onnx"]
        fix = Fix(
            f"{advice} Fusing the attention layers is what can help a transformer: time the result.",
            (pip_install("onnx", "sympy"), shell([*optimize, *files], facts.environment.os)),
            output="optimized.onnx",
        )
    yield Verdict(
        title="Static shapes do not make onnxruntime faster by themselves",
        explanation="For one input size, both models run the same kernels on the same data.",
        evidence=[same_speed],
        fixes=[fix],
        basis=Basis.LIKELY,
    )
