"""onnxruntime-web was asked for a backend that the imported bundle or the browser lacks."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import snippet
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
)

NO_BACKEND = Signature(
    r"ERR: \[(?P<backend>webgpu|webgl|webnn|cuda|dml)\] (?:Error: )?backend not found",
    r"\[(?P<backend>webgpu|webnn)\] \w*Error: (?:Web\w+ is not supported|Failed to "
    r"get GPU adapter)",
    r"removing requested execution provider \W(?P<backend>webgpu|webgl|webnn)\W from "
    r"session options",
)


@rule(Cause.PROVIDER_NOT_INSTALLED, supersedes=[*ON_THE_CPU, "wasm-files-not-served"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(NO_BACKEND)):
        return
    backend = error["backend"].lower()
    bundle = backend if backend in ("webgpu", "webgl") else "all"
    fixes = [
        Fix(
            "Import the bundle that has this backend, and keep `wasm` as a fallback.",
            (snippet("javascript", f'import * as ort from "onnxruntime-web/{bundle}";'),),
        ),
        Fix("Use a browser that has it turned on, on a page served over HTTPS or from localhost."),
    ]
    if backend in ("cuda", "dml"):
        fixes = [Fix("Use `onnxruntime-node` for this provider, or `webgpu` in a browser.")]
    yield Verdict(
        title=f"The `{backend}` backend is not available",
        explanation="Each bundle of onnxruntime-web registers only some backends, and the browser "
        "must support the one that is asked for.",
        evidence=[error],
        fixes=fixes if "not found" in error.line else fixes[::-1],
    )
