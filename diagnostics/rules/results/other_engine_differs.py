"""An ONNX model gives other results once it is converted for TensorRT, ncnn, RKNN or the like."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.facts.symptoms import wrong_since_conversion
from diagnostics.fixes.comparing import SAME_INPUT
from diagnostics.fixes.steps import shell
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_NAMES = {"trt": "TensorRT", "tensorrt": "TensorRT", "openvino": "OpenVINO", "ncnn": "ncnn"}
_ENGINE = Signature(
    r"(?:^|[^a-z])(?P<name>tensorrt|trt|openvino|ncnn|mnn|rknn|snpe|tvm)(?:[^a-z]|$)"
)


@rule(Cause.OUTPUT_MISMATCH, supersedes=["outputs-differ", "preprocessing-differs"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((engine := facts.titled(_ENGINE)) and (wrong := wrong_since_conversion(facts))):
        return
    name = _NAMES.get(engine["name"].lower(), engine["name"].upper())
    compare = ["polygraphy", "run", facts.model_name, "--trt", "--onnxrt", "--atol", "1e-3"]
    yield Verdict(
        title=f"{name} runs the model at another precision, or on other input",
        explanation=(
            "Such engines often compute in float16 or int8, and take their input in a layout of "
            "their own. If neither is the reason, one layer is converted wrongly."
        ),
        evidence=[wrong],
        fixes=[
            Fix(
                "Convert in FP32, with no quantization, and compare with onnxruntime within a "
                "tolerance. If they still differ, compare layer by layer to find the first that "
                "does.",
                (shell(compare, facts.environment.os),) if name == "TensorRT" else (),
            ),
            SAME_INPUT,
        ],
        basis=Basis.LIKELY,
    )
