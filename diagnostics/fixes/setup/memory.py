"""Ways to need less memory."""

from diagnostics.fixes.setup.machine import Machine
from diagnostics.fixes.steps import literal, python
from diagnostics.report import Fix

SMALLER_INPUTS = Fix(
    "Reduce the batch size or the input size (image resolution, sequence length), or split the "
    "input into tiles or chunks. A float16 or quantized model needs less memory too."
)
FEWER_SESSIONS = Fix(
    "Use fewer threads, workers and sessions at once: each holds memory of its own. Create one "
    "session per model and reuse it, release those that you are done with, and close other "
    "programs that use the same memory."
)


def modest_gpu_arena(machine: Machine, model: str) -> Fix:
    advice = (
        "Stop the CUDA provider from reserving more than it needs: set `arena_extend_strategy` to "
        "`kSameAsRequested` and `cudnn_conv_use_max_workspace` to `0`. `gpu_mem_limit` caps it."
    )
    if machine.binding != "python":
        return Fix(advice)
    script = f"""
        options = {{
            "arena_extend_strategy": "kSameAsRequested",
            "cudnn_conv_algo_search": "HEURISTIC",
            "cudnn_conv_use_max_workspace": "0",
        }}
        providers = [("CUDAExecutionProvider", options), "CPUExecutionProvider"]
        session = onnxruntime.InferenceSession({literal(model)}, providers=providers)
    """
    return Fix(advice, (python(script),))


def no_cpu_arena(machine: Machine, model: str) -> Fix:
    advice = (
        "Turn off the CPU memory arena and the memory pattern, so that memory is given back after "
        "each run. The process must be 64-bit, and a container's memory limit high enough."
    )
    if machine.binding != "python":
        return Fix(advice)
    script = f"""
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        session = onnxruntime.InferenceSession({literal(model)}, options)
    """
    return Fix(advice, (python(script),))
