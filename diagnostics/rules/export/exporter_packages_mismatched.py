"""The exporter and a package that it builds on are of releases that do not fit together."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.exporting import install, use_torchscript
from diagnostics.quoting import code
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

OLD_ONNXSCRIPT = Signature(
    r"No module named '(?P<name>(?:onnxscript|onnx_ir)\.[\w.]+)'",
    r"cannot import name '(?P<name>\w+)' from '(?:onnxscript|onnx_ir)",
    r"module '(?:onnxscript|onnx_ir)[\w.]*' has no attribute '(?P<name>\w+)'",
)
REMOVED_FROM_ONNX = Signature(
    r"module 'onnx(?:\.helper)?' has no attribute '(?P<name>mapping|float32_to_\w+|"
    r"split_complex_to_pairs)'",
    r"cannot import name '(?P<name>mapping|float32_to_\w+|"
    r"split_complex_to_pairs)' from 'onnx(?:\.helper)?'",
    r"No module named 'onnx\.(?P<name>mapping)'",
)
OPTIMIZER = Signature(
    r"cannot import name 'optimizer' from 'onnx'",
    r"No module named 'onnx\.optimizer'",
    r"module 'onnx' has no attribute 'optimizer'",
)
REMOVED_FROM_TORCH = Signature(
    r"module 'torch\.onnx' has no attribute '(?P<name>\w+)'",
    r"cannot import name '(?P<name>\w+)' from 'torch\.onnx",
    r"No module named '(?P<name>torch\.onnx\.[\w.]+)'",
    r"\bexport\(\) got an unexpected keyword argument '(?P<name>example_outputs|"
    r"enable_onnx_checker|use_external_data_format|_retain_param_name|strip_doc_string|dynamo|"
    r"fallback)'",
)
CONVERTER = Signature(
    r"site-packages[/\\](?P<name>skl2onnx|onnxmltools|tf2onnx|onnx_graphsurgeon|"
    r"onnxconverter_common|onnx2tf|optimum)[/\\]"
)


@rule(Cause.EXPORT_MISSING_DEPENDENCY, supersedes=["graph-capture-failed"])
def check(facts: Facts) -> Iterator[Verdict]:
    if error := facts.find(OLD_ONNXSCRIPT):
        package = "onnxscript"
        fixes = [
            Fix(
                "Upgrade onnxscript and onnx together. If torch is the older one, upgrade it too.",
                (install(facts, "onnxscript", "onnx", upgrade=True),),
            ),
            use_torchscript(),
        ]
    elif error := facts.find(REMOVED_FROM_ONNX):
        package, user = "onnx", facts.find(CONVERTER)
        steps = (install(facts, user["name"].replace("_", "-"), upgrade=True),) if user else ()
        fixes = [
            Fix("Upgrade the converter that uses it: onnx has removed it.", steps),
            Fix("Or go back to an onnx that has it.", (install(facts, "onnx<1.18"),)),
        ]
    elif error := facts.find(OPTIMIZER):
        package = "onnx"
        fixes = [
            Fix(
                "It became a package of its own in onnx 1.9. Install that, and `import "
                "onnxoptimizer` in its place.",
                (install(facts, "onnxoptimizer"),),
            )
        ]
    elif error := facts.find(REMOVED_FROM_TORCH):
        package = "torch"
        fixes = [
            Fix(
                f"Upgrade the package that uses {code(error['name'])}, or install the torch "
                "release that it was written for. In your own code, remove it and call "
                "`torch.onnx.export`, which takes `dynamo` from torch 2.4."
            )
        ]
    else:
        return
    yield Verdict(
        title=(
            f"The installed {package} has no {code(error.get('name', 'optimizer'))}, which the "
            "exporting code uses"
        ),
        explanation="The two were released too far apart.",
        evidence=[error],
        fixes=fixes,
    )
