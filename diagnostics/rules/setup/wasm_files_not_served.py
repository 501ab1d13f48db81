"""onnxruntime-web cannot fetch its `.wasm` and `.mjs` files, or gets those of another version."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import snippet
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import onnx_error

NOT_SERVED = Signature(
    r"no available backend found\W+ERR: \[(?:wasm|cpu|webgpu|xnnpack)\]",
    r"Failed to fetch dynamically imported module[^\n]{0,200}ort-wasm",
    r"ort-wasm[\w.-]*[^\n]{0,40}\b404\b",
    r"previous call to \Winit(?:Wasm|ializeWebAssembly)",
)
_NOT_COMPILED = Signature(
    r"both async and sync fetching of the wasm failed", r"expected magic word 00 61 73 6d"
)
_SCRIPT = """
    // Serve node_modules/onnxruntime-web/dist/ort-wasm* from /ort/, for example from public/ort/.
    ort.env.wasm.wasmPaths = "/ort/";
"""


@rule(Cause.INSTALL_BROKEN)
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(NOT_SERVED) or onnx_error(facts, _NOT_COMPILED)):
        return
    is_html = "3c 21" in error.after(300)
    yield Verdict(
        title="onnxruntime-web cannot load its WebAssembly files",
        explanation="The server answered with an HTML page in place of the `.wasm` file."
        if is_html
        else "Bundlers do not copy them, and they must come from exactly the installed version.",
        evidence=[error],
        fixes=[
            Fix(
                "Copy the `.wasm` and `.mjs` files of the same version into what you "
                "serve, and set "
                "`wasmPaths` before the first session.",
                (snippet("javascript", _SCRIPT),),
            ),
            Fix("With Vite, also add `onnxruntime-web` to `optimizeDeps.exclude`."),
        ],
    )
