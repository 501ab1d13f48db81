"""Fixes for a GPU that the process cannot reach."""

from diagnostics.fixes.setup import commands
from diagnostics.fixes.setup.machine import Machine
from diagnostics.fixes.steps import literal, python, shell
from diagnostics.report import Fix


def expose_gpu(machine: Machine) -> list[Fix]:
    container = Fix(
        "Give the container the GPU: install the NVIDIA Container Toolkit on the host, and start "
        "it with `--gpus all` (in Compose, a device reservation with `driver: nvidia`). "
        "`NVIDIA_VISIBLE_DEVICES` must name the GPU or its MIG instance, and "
        "`CUDA_VISIBLE_DEVICES` must not hide it. This should list the GPU:",
        (shell(["docker", "run", "--rm", "--gpus", "all", "ubuntu", "nvidia-smi"]),),
    )
    host = Fix(
        "Run `nvidia-smi` where the program runs. If it fails, install or update the NVIDIA driver "
        "and reboot; under WSL the driver belongs on Windows, and a hosted notebook needs a GPU "
        "runtime. If it lists the GPU, check that `CUDA_VISIBLE_DEVICES` is not empty or `-1`.",
        (shell(["nvidia-smi"]),),
    )
    if machine.container:
        return [container, host, use_cpu(machine)]
    return [host, use_cpu(machine), *([] if machine.os == "windows" else [container])]


def use_cpu(machine: Machine) -> Fix:
    advice = "On a machine with no NVIDIA GPU, use the CPU package and `CPUExecutionProvider`."
    if machine.binding != "python":
        return Fix(advice)
    return Fix(advice, commands.replace_runtime(machine, "onnxruntime"))


def with_providers(advice: str, machine: Machine, model: str, providers: str) -> Fix:
    """Advice, and for Python the call that makes a session with `providers`, a list's source."""
    if machine.binding != "python":
        return Fix(advice)
    call = f"session = onnxruntime.InferenceSession({literal(model)}, providers={providers})"
    return Fix(advice, (python(call),))
