"""Time and peak memory of `onnx-triage diagnose` on models, beside polygraphy and onnx-doctor.

PEERS is the `bin` folder of an environment with polygraphy, onnx-doctor, onnx, onnx-graphsurgeon
and onnxruntime. Commands take turns, so that load from elsewhere hits all alike. Memory is the
peak, over samples 10 ms apart, of the whole process tree's proportional set size. Linux only:

    python -m benchmarks.model_speed MINILM.onnx PEERS [--rounds N] [--only TEXT]
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from onnx import numpy_helper

from tests.support.models import HEALTHY, write_model
from tests.support.models.blocks import F32, model, node, save, value, weight
from tests.support.models.large import write_sparse

DIAGNOSE = [Path(sys.executable).with_name("onnx-triage"), "diagnose"]
ENVIRONMENT = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}


def gigabyte_model(path: Path) -> Path:
    """60 times MatMul 2048 by 2048, Add and Tanh."""
    random, nodes, weights = np.random.default_rng(0), [], []
    for n in range(60):
        matrix = random.standard_normal((2048, 2048), np.float32) / 45
        weights += [numpy_helper.from_array(matrix, f"w{n}"), weight(f"b{n}", 2048)]
        nodes += [node("MatMul", f"x{n} w{n}", f"m{n}"), node("Add", f"m{n} b{n}", f"a{n}")]
        nodes += [node("Tanh", f"a{n}", f"x{n + 1}")]
    ends = ([value(name, F32, "batch", 2048)] for name in ("x0", "x60"))
    return save(model(nodes, *ends, weights), path)


def long_model(path: Path, length: int) -> Path:
    nodes = [node(("Tanh", "Neg", "Sigmoid")[n % 3], f"x{n}", f"x{n + 1}") for n in range(length)]
    ends = ([value(name, F32, "batch", 8)] for name in ("x0", f"x{length}"))
    return save(model(nodes, *ends), path)


def exported_model(path: Path, length: int) -> Path:
    """With the long names and the recorded shapes that an exporter writes."""
    names = [f"/model/decoder/layers.{n // 100}/self_attn/Op_{n % 100}" for n in range(length + 1)]
    values = [value(f"{name}_output_0", F32, "batch", "length", 8) for name in names]
    nodes = [
        node("Softmax", before.name, after.name, name=name, axis=-1)
        for name, before, after in zip(names[1:], values, values[1:], strict=False)
    ]
    return save(model(nodes, values[:1], values[-1:], value_info=values[1:-1]), path)


def start(argv: list) -> subprocess.Popen:
    quiet = subprocess.DEVNULL
    return subprocess.Popen(argv, stdout=quiet, stderr=quiet, env=ENVIRONMENT)


def seconds(argv: list) -> float:
    started = time.perf_counter()
    if start(argv).wait() not in (0, 1):
        raise SystemExit(f"{argv} failed")
    return time.perf_counter() - started


def peak_megabytes(argv: list) -> float:
    """In a run of its own: sampling costs time."""
    process, peak = start(argv), 0
    root = psutil.Process(process.pid)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            tree = (root, *root.children(recursive=True))
            peak = max(peak, sum(each.memory_full_info().pss for each in tree))
        time.sleep(0.01)
    return peak / 1e6


def compare(title: str, commands: dict[str, list], rounds: int) -> None:
    """The ratios are to the first command."""
    memory = {name: peak_megabytes(argv) for name, argv in commands.items()}  # Warms caches too.
    times = {name: [] for name in commands}
    for _ in range(rounds):
        for name, argv in commands.items():
            times[name].append(seconds(argv))
    print(f"\n{title} (load average {os.getloadavg()[0]:.1f})")
    unit = statistics.median(next(iter(times.values())))
    for name, taken in times.items():
        median = statistics.median(taken)
        print(
            f"  {name:36} {median:6.2f} s (best {min(taken):5.2f}) {median / unit:5.2f}x "
            f"{memory[name]:6.0f} MB",
            flush=True,
        )


def beside_peers(path: Path, peers: Path) -> dict[str, list]:
    return {
        "polygraphy run --onnxrt --validate": [
            peers / "polygraphy",
            "run",
            path,
            "--onnxrt",
            "--validate",
        ],
        "polygraphy check lint": [peers / "polygraphy", "check", "lint", path, "-o", os.devnull],
        "onnx-doctor check --ort": [peers / "onnx-doctor", "check", path, "--ort"],
        "onnx-triage diagnose": [*DIAGNOSE, path],
        "onnx-triage diagnose --no-run": [*DIAGNOSE, "--no-run", path],
    }


def by_length(folder: Path, *flags: str) -> dict[str, list]:
    paths = {f"{n:,} nodes": long_model(folder / f"{n}.onnx", n) for n in (3, 10_000, 100_000)}
    paths["100,000 as exported"] = exported_model(folder / "exported.onnx", 100_000)
    return {name: [*DIAGNOSE, *flags, path] for name, path in paths.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minilm", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        healthy = [write_model(name, folder) for name in HEALTHY]
        groups = {
            "MiniLM": lambda: beside_peers(arguments.minilm, arguments.peers),
            "1 GB": lambda: beside_peers(gigabyte_model(folder / "1gb.onnx"), arguments.peers),
            "Over 2 GB": lambda: {
                "onnx-triage diagnose --no-run": [
                    *DIAGNOSE,
                    "--no-run",
                    write_sparse(folder / "4gb.onnx", 10**6),
                ]
            },
            "Nodes, --no-run": lambda: by_length(folder, "--no-run"),
            "Nodes, run": lambda: by_length(folder),
            "--each": lambda: {
                "1 small model": [*DIAGNOSE, healthy[0]],
                f"{len(healthy)} small models": [*DIAGNOSE, "--each", *healthy],
            },
        }
        for title, commands in groups.items():
            if arguments.only in title:
                compare(title, commands(), arguments.rounds)


if __name__ == "__main__":
    main()
