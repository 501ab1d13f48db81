"""What kind of model a report is about, and where it runs."""

from diagnostics.facts.facts import Facts
from diagnostics.facts.once import once_per_report
from diagnostics.facts.prose import described
from diagnostics.facts.signature import Signature

TRANSFORMER = Signature(
    r"bert|gpt|minilm|llama|whisper|\b(?:transformers?|m?t5|bart|vit|attention)\b"
)
GENERATOR = Signature(r"\b(?:bart|m?t5|gpt\w*|llama|whisper|marian\w*|beam search|generate[sd]?)\b")
DETECTOR = Signature(
    r"yolo|detr\b|\bssd\b|r-?cnn|retinanet|\bdetect(?:or|ions?|s|ed)\b|\bboxes\b|\bbbox|检测"
)
DIFFUSION = Signature(r"diffus(?:ion|ers)|\bsdxl\b|\bvae\b")
IMAGES = Signature(
    r"\b(?:images?|pictures?|photos?|pixels?|bitmap|rgb|bgr|cv2|opencv|masks?|segmentation)\b|"
    r"yolo|图片|图像"
)
CLASSIC_ML = Signature(
    r"sklearn|scikit|skl2onnx|onnxmltools|lightgbm|lgbm|xgb|catboost|random ?forest"
)
TENSORRT = Signature(
    r"trtexec|\btrt\b|onnx2trt|tensorrt(?:Execution| (?:engine|ep|fp16|model)\b)|(?:to|in|with|"
    r"on) tensorrt"
)
_CORE_ML = Signature(r"\bcore ?ml", r"neural engine")
_OVERFLOW = Signature(r"overflow|65504")
_CONSUMERS = (
    *("TensorRT", "OpenCV", "OpenVINO", "RKNN", "TVM", "ncnn", "MNN", "SNPE", "Barracuda"),
    *("Sentis", "tract", "wonnx", "Hailo", "MIGraphX", "nncase", "Tengine", "onnx2tf", "Caffe2"),
)
_CONSUMER = Signature(*(rf"(?:^|[^a-z]){name}(?:[^a-z]|$)" for name in _CONSUMERS))
_DYNAMIC = Signature(
    r"(?P<skip>\b(?:no|not|without|non)[ -]\W{0,3})?\bdynamic\b"
    r"(?P<skip_other>\s?=\s?False| (?:lib|link|quanti))?",
    r"动态",
)
_DYNAMIC_EXPORT = Signature(r"dynamic_axes\s?=\s?[{d]", r"dynamic\s?=\s?True", r"--dynamic\b")

GPU_WORDS = Signature(
    r"\b(?:gpus?|cuda|directml|dml|tensorrt|trt|webgpu|webgl|coreml|nnapi|npu)(?:\b|Execution)|显卡"
)
HALF_WORDS = Signature(
    r"(?:^|[^a-z])(?:fp|f|float ?)16|\bhalf[ -]precision|half ?(?:\(\)|= ?True)|--half|半精度"
)
QUANTIZED_WORDS = Signature(
    r"(?P<skip>un|non-?|not )?quanti[sz]|\bq?u?int[48]\b|\bq[48]\b|\bqdq\b|\b8[ -]?bit|量化"
)

_QUANTIZER_CALL = Signature(r"quantize_(?:static|dynamic)", r"ORTQuantizer")
_HALF_CONVERSION = Signature(
    r"convert_float_to_float16",
    r"--fp16",
    r"--half\b",
    r"fp16_enable\W+(?:True|1)",
    r"BuilderFlag\W+k?FP16",
)
_COMPARED = Signature(r"\b(?:than|slow\w*|fast\w*|runs?|running|inference|versus|vs)\b|慢|推理")
_GPU_PROVIDER = Signature(
    r"(?:CUDA|Dml|Tensorrt|ROCM)ExecutionProvider",
    r"onnxruntime[-_.](?:gpu|directml)",
    r"AppendExecutionProvider_(?:CUDA|DML)",
)


@once_per_report
def is_quantized(facts: Facts) -> bool:
    # The performance form's heading "Is this a quantized model?" is no sentence, so it is not read.
    return bool(facts.find(_QUANTIZER_CALL) or described(facts, QUANTIZED_WORDS))


def is_half_precision(facts: Facts) -> bool:
    return bool(facts.says(HALF_WORDS) or facts.find(_HALF_CONVERSION))


def is_half_on_core_ml(facts: Facts) -> bool:
    """Core ML converts a model again, with float16 bugs of its own that look like an overflow."""
    is_named = facts.titled(_CORE_ML) or described(facts, _CORE_ML, HALF_WORDS)
    return bool(is_named and is_half_precision(facts) and not facts.says(_OVERFLOW))


@once_per_report
def runs_on_gpu(facts: Facts) -> bool:
    asked = {"cuda", "tensorrt", "dml", "directml"} & {*facts.environment.providers}
    return bool(
        asked
        or facts.titled(GPU_WORDS)
        or facts.find(_GPU_PROVIDER)
        or described(facts, GPU_WORDS, _COMPARED)
    )


def runs_on_directml(facts: Facts) -> bool:
    return bool({"dml", "directml"} & {*facts.environment.providers})


def consumer_named(facts: Facts) -> str:
    """The other runtime or compiler that the reporter's sentences name; empty if none."""
    named = facts.says(_CONSUMER)
    return next(name for name in _CONSUMERS if name.lower() in named.text.lower()) if named else ""


def is_said_dynamic(facts: Facts) -> bool:
    """Whether the report says, or its export call shows, that the model has dynamic shapes."""
    return bool(described(facts, _DYNAMIC) or facts.find(_DYNAMIC_EXPORT))
