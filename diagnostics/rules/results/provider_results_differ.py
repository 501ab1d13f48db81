"""One ONNX model gives different results on the CPU and on an accelerator."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import described, sentence_of
from diagnostics.facts.signature import Signature
from diagnostics.facts.symptoms import wrong_results
from diagnostics.facts.workload import GPU_WORDS
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

CPU = Signature(r"\bcpu(?:\b|Execution)|\bwasm\b")


@rule(
    Cause.OUTPUT_MISMATCH,
    supersedes=["outputs-differ", "preprocessing-differs", "reference-in-training-mode"],
)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (wrong := wrong_results(facts)) or not described(facts, CPU, GPU_WORDS):
        return
    if not (GPU_WORDS.search(sentence_of(wrong)) or facts.titled(GPU_WORDS)):
        return
    yield Verdict(
        title="The accelerator's kernels compute differently from the CPU's",
        explanation=(
            "Small differences are expected: GPUs add in another order, and many compute in TF32 "
            "or float16. A large one points to a single faulty kernel or fusion."
        ),
        evidence=[wrong],
        fixes=[
            Fix(
                "Compare with a tolerance (`rtol=1e-3, atol=1e-3`), at full precision: set "
                '`"use_tf32": "0"` for the CUDA provider or `NVIDIA_TF32_OVERRIDE=0` in the '
                "environment, and turn off any FP16 option."
            ),
            Fix(
                "If the difference is large, upgrade onnxruntime, and try with graph optimization "
                "off (`ORT_DISABLE_ALL`). Then make intermediate values outputs to find the first "
                "node that differs, and attach that part of the model."
            ),
        ],
        basis=Basis.LIKELY,
    )
