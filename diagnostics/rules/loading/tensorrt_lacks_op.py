"""TensorRT's parser has neither an importer nor a plug-in for an operator."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.data.kernels import domain_of
from diagnostics.data.operators import operator
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.reexport import export_at_opset
from diagnostics.quoting import code
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_NO_PLUGIN = Signature(
    r"getPluginCreator could not find plugin:? (?P<op>\w+)",
    r"Cannot find plugin: (?P<op>\w+)",
    r"operator: (?P<op>\w+) \(checkFallbackPluginImporter\)",
    r"Plugin not found, are the plugin name, version, and namespace correct",
    r"No importer registered for op: (?P<op>\w+)\s*(?:$|[^.\w\s])",
)
# This line is printed for plug-ins that are then found, too.
_TRIED_PLUGIN = Signature(r"No importer registered for op: (?P<op>\w+)")
_DECOMPOSED = ("LayerNormalization", "GroupNormalization", "Gelu", "Mish", "HardSwish", "Attention")
_FOUND_PLUGIN = Signature(r"Successfully created plugin")


@rule(Cause.OP_UNREGISTERED, supersedes=["model-does-not-parse"])
def check(facts: Facts) -> Iterator[Verdict]:
    tried = facts.find_all(_TRIED_PLUGIN)
    error = facts.find(_NO_PLUGIN)
    if not error and tried and not facts.find(_FOUND_PLUGIN):
        error = tried[0]
    if not (error and (tried or facts.about_onnx)):
        return
    name = error.get("op") or (tried[-1]["op"] if tried else "")
    op = code(name) if name else "one of the model's operators"
    plugin = Fix(
        "If a plugin implements it, load that before parsing: `trtexec --plugins=LIBRARY`, or "
        '`ctypes.CDLL(LIBRARY)` and `trt.init_libnvinfer_plugins(logger, "")`.'
    )
    rewrite = Fix(
        f"Replace {op} in the source model by operators that TensorRT supports, and export again."
    )
    if standard := operator(name):
        since = standard.versions[0]
        explanation = (
            f"It is standard ONNX since opset {since}, but this TensorRT's parser cannot import "
            "it, and found no plug-in of that name."
        )
        older = Fix(
            f"{export_at_opset(facts, since - 1).advice} The exporter then writes simpler "
            "operators."
        )
        fixes = [
            Fix("Upgrade TensorRT: each release imports more operators."),
            *([older] if name in _DECOMPOSED else []),
            rewrite,
            plugin,
        ]
    elif domain_of(name):
        explanation = (
            "It is one of onnxruntime's own operators, written by its optimizer or quantizer."
        )
        fixes = [
            Fix(
                "Give TensorRT the original model, from before onnxruntime optimized it. For INT8, "
                "quantize in the QDQ format."
            )
        ]
    else:
        explanation = "The parser has no importer for it, and found no plug-in of that name."
        fixes = [plugin, rewrite, Fix("Upgrade TensorRT: each release imports more operators.")]
    yield Verdict(
        title=f"TensorRT does not know {op}", explanation=explanation, evidence=[error], fixes=fixes
    )
