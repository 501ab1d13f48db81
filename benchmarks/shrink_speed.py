"""`onnx-triage shrink` beside `polygraphy debug reduce`, on MiniLM with one fault put in.

    python -m pip install polygraphy onnx_graphsurgeon  # Here, or in another environment.
    python benchmarks/shrink_speed.py MINILM.onnx [--polygraphy PATH] [--faults NAME...]

MINILM.onnx is onnx/model.onnx of Xenova/all-MiniLM-L6-v2. Polygraphy is told what shrink finds out
by itself, the input shapes and the error to look for, and follows its own guide: constants are
folded first, in time that is not counted. Its check is a bare onnxruntime script, which starts
sooner than the usual `polygraphy run`. Where it stops with an error of its own, it gets a second
try with --no-reduce-inputs, and only that one counts.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import psutil
from onnx import TensorProto, helper, numpy_helper

LAYER = "/encoder/layer.3"
CHECK = """
import sys, numpy as np, onnxruntime as ort
session = ort.InferenceSession(sys.argv[1])
def made_up(x):
    if "int64" in x.type:
        return np.ones(x.shape, np.int64)
    return np.random.default_rng(0).normal(size=x.shape).astype("d" if "double" in x.type else "f")
outputs = session.run(None, {x.name: made_up(x) for x in session.get_inputs()})
assert not any(np.isnan(output).any() for output in outputs), "an output is NaN"
"""


def splice(model: onnx.ModelProto, after: str, *nodes: onnx.NodeProto) -> None:
    """Put nodes that turn "in" into "out" behind the named node."""
    at, node = next(pair for pair in enumerate(model.graph.node) if pair[1].name == after)
    nodes[-1].output[0], node.output[0] = node.output[0], "in"
    for added in reversed(nodes):
        model.graph.node.insert(at + 1, added)


def constant(model: onnx.ModelProto, name: str, value: object) -> None:
    model.graph.initializer.append(numpy_helper.from_array(np.array(value), name))


def missing_kernel(model: onnx.ModelProto) -> str:
    splice(
        model,
        f"{LAYER}/intermediate/dense/Add",
        helper.make_node("Cast", ["in"], ["wide"], "widen", to=TensorProto.DOUBLE),
        helper.make_node("Erf", ["wide"], ["erf"], "bad_erf"),
        helper.make_node("Cast", ["erf"], ["out"], "narrow", to=TensorProto.FLOAT),
    )
    return "Could not find an implementation for Erf"


def frozen_reshape(model: onnx.ModelProto) -> str:
    constant(model, "frozen_shape", [1, 16, 12, 32])
    reshape = next(n for n in model.graph.node if n.name == f"{LAYER}/attention/self/Reshape_1")
    reshape.input[1] = "frozen_shape"
    return "cannot be reshaped"


def optimizer_error(model: onnx.ModelProto) -> str:
    """A fault of onnxruntime's own: its Relu and Clip fusion refuses doubles."""
    model.CopyFrom(onnx.version_converter.convert_version(model, 14))
    constant(model, "low", 0.1)
    splice(
        model,
        f"{LAYER}/intermediate/dense/Add",
        helper.make_node("Cast", ["in"], ["wide"], "widen", to=TensorProto.DOUBLE),
        helper.make_node("Relu", ["wide"], ["positive"], "relu"),
        helper.make_node("Clip", ["positive", "low"], ["clipped"], "clip"),
        helper.make_node("Cast", ["clipped"], ["out"], "narrow", to=TensorProto.FLOAT),
    )
    return "Unexpected data type for Clip"


def nan(model: onnx.ModelProto) -> str:
    splice(
        model, f"{LAYER}/intermediate/dense/Add", helper.make_node("Log", ["in"], ["out"], "log")
    )
    return "an output is NaN"


FAULTS = {f.__name__: f for f in (missing_kernel, frozen_reshape, optimizer_error, nan)}


def cpu_seconds(process: psutil.Popen) -> float:
    """Sampled until it ends, since the system does not add up a sandbox's time for its parent."""
    most = 0.0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            tree = (process, *process.children(recursive=True))
            most = max(most, sum(sum(each.cpu_times()[:4]) for each in tree))
        time.sleep(0.1)
    return most


def measure(command: list[str], folder: Path) -> str | None:
    result = folder / "result.onnx"
    result.unlink(missing_ok=True)
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    cpu = cpu_seconds(psutil.Popen(command, cwd=folder, stdout=quiet, stderr=quiet))
    wall = time.perf_counter() - started
    if not result.exists():
        return None
    nodes = len(onnx.load(result).graph.node)
    return f"{nodes} | {result.stat().st_size:,} | {wall:.1f} | {cpu:.1f}"


def polygraphy(program: str, error: str, folder: Path) -> str:
    shapes = [f"{name}:[3,7]" for name in ("input_ids", "attention_mask", "token_type_ids")]
    fold = [program, "surgeon", "sanitize", "model.onnx", "-o", "folded.onnx", "--fold-constants"]
    fold += ["--override-input-shapes", *shapes]
    subprocess.run(fold, cwd=folder, capture_output=True, check=True)
    (folder / "check.py").write_text(CHECK)
    reduce = [program, "debug", "reduce", "folded.onnx", "--mode", "bisect", "-o", "result.onnx"]
    check = ["--fail-regex", error, "--check", sys.executable, "check.py", "polygraphy_debug.onnx"]
    for extra in ([], ["--no-reduce-inputs"]):
        if row := measure([*reduce, *extra, *check], folder):
            return f"{' '.join(['polygraphy', *extra])} | {row}"
    return "polygraphy | no result | | |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minilm", type=Path)
    parser.add_argument("--polygraphy", default="polygraphy")
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    arguments = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    print("| Fault | Tool | Nodes | Bytes | Seconds | CPU seconds |\n|---|---|---|---|---|---|")
    for name in arguments.faults:
        with tempfile.TemporaryDirectory() as scratch:
            folder, model = Path(scratch), onnx.load(arguments.minilm)
            error = FAULTS[name](model)
            onnx.save(model, folder / "model.onnx")
            shrink = [str(Path(sys.executable).with_name("onnx-triage")), "shrink", "model.onnx"]
            row = measure([*shrink, "-o", "result.onnx"], folder) or "no result | | |"
            print(f"| {name} | shrink | {row} |")
            print(f"| {name} | {polygraphy(arguments.polygraphy, error, folder)} |", flush=True)
    print(f"\nLoad average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
