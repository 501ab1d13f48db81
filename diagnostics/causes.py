"""The causes that a report can name. A cause is the root, not the symptom."""

from enum import StrEnum


class Family(StrEnum):
    SETUP = "setup"
    LOADING = "loading"
    RUNNING = "running"
    EXPORT = "export"
    RESULTS = "results"


class Cause(StrEnum):
    family: Family

    def __new__(cls, value: str, family: Family | None = None) -> "Cause":
        # `family` has a default only so that the look-up `Cause("opset-too-new")` type-checks.
        assert family is not None
        member = str.__new__(cls, value)
        member._value_ = value
        member.family = family
        return member

    CUDA_VERSION_MISMATCH = "cuda-version-mismatch", Family.SETUP
    CUDA_LIBRARY_MISSING = "cuda-library-missing", Family.SETUP
    CUDA_DRIVER_TOO_OLD = "cuda-driver-too-old", Family.SETUP
    GPU_ARCH_UNSUPPORTED = "gpu-arch-unsupported", Family.SETUP
    GPU_NOT_VISIBLE = "gpu-not-visible", Family.SETUP
    PROVIDER_NOT_INSTALLED = "provider-not-installed", Family.SETUP
    PROVIDERS_ARGUMENT_REQUIRED = "providers-argument-required", Family.SETUP
    TENSORRT_LIBRARY_MISSING = "tensorrt-library-missing", Family.SETUP
    OUT_OF_MEMORY = "out-of-memory", Family.SETUP
    INSTALL_BROKEN = "install-broken", Family.SETUP

    MODEL_FILE_NOT_FOUND = "model-file-not-found", Family.LOADING
    FILE_CORRUPT = "file-corrupt", Family.LOADING
    EXTERNAL_DATA_MISSING = "external-data-missing", Family.LOADING
    MODEL_OVER_2GB = "model-over-2gb", Family.LOADING
    IR_VERSION_TOO_NEW = "ir-version-too-new", Family.LOADING
    OPSET_TOO_NEW = "opset-too-new", Family.LOADING
    OPSET_TOO_OLD = "opset-too-old", Family.LOADING
    OP_UNREGISTERED = "op-unregistered", Family.LOADING
    GRAPH_INVALID = "graph-invalid", Family.LOADING
    TYPE_CONSTRAINT = "type-constraint", Family.LOADING
    KERNEL_MISSING = "kernel-missing", Family.LOADING

    DYNAMIC_DIMS_UNSUPPORTED = "dynamic-dims-unsupported", Family.RUNNING
    INPUT_SHAPE_MISMATCH = "input-shape-mismatch", Family.RUNNING
    INPUT_DTYPE_MISMATCH = "input-dtype-mismatch", Family.RUNNING
    INPUT_NAME_MISMATCH = "input-name-mismatch", Family.RUNNING
    BAKED_SHAPE = "baked-shape", Family.RUNNING
    INDEX_OUT_OF_RANGE = "index-out-of-range", Family.RUNNING
    CPU_FALLBACK = "cpu-fallback", Family.RUNNING
    RUNTIME_BUG = "runtime-bug", Family.RUNNING

    EXPORT_UNSUPPORTED_OP = "export-unsupported-op", Family.EXPORT
    EXPORT_SCRIPT_TYPE = "export-script-type", Family.EXPORT
    EXPORT_BAD_INPUT = "export-bad-input", Family.EXPORT
    EXPORT_DATA_DEPENDENT = "export-data-dependent", Family.EXPORT
    EXPORT_MISSING_DEPENDENCY = "export-missing-dependency", Family.EXPORT
    TRACE_FROZE_VALUE = "trace-froze-value", Family.EXPORT

    OUTPUT_MISMATCH = "output-mismatch", Family.RESULTS
    FLOAT16_OVERFLOW = "float16-overflow", Family.RESULTS
    QUANTIZATION_PROBLEM = "quantization-problem", Family.RESULTS
    PERFORMANCE_QUESTION = "performance-question", Family.RESULTS
