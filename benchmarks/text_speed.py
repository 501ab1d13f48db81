"""Time and memory of `onnx-triage diagnose` on text, as a whole process.

Usage: python -m benchmarks.text_speed
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES = Path(__file__).parent.parent / "tests" / "cases"
COMMAND = [str(Path(sys.executable).with_name("onnx-triage")), "diagnose", "--format", "markdown"]


def measure(path: Path) -> tuple[float, float, int]:
    """Seconds, peak MB and exit status."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([*COMMAND, path], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)


def write_log(path: Path, megabytes: int) -> None:
    """Verbose runtime output, coloured training output and stack frames, then a known error."""
    dice = random.Random(0)
    layouts = [
        "2026-01-05 14:02:48.{a} [V:onnxruntime:, graph_transformer.cc:{b} Apply] GraphTransformer "
        "ConstantFolding modified: 0 with status: OK at /model/layers.{b}/self_attn/MatMul\n",
        "\x1b[32mINFO\x1b[0m epoch {b} step {a} loss=0.{a} lr=0.001 cuda memory 1.{b} GiB\n",
        '  File "/usr/lib/python3.10/site-packages/torch/nn/module.py", line {b}, in _call_impl\n',
    ]
    with path.open("w", encoding="utf-8") as log:
        size = 0
        while size < megabytes * 1e6:
            layout = dice.choice(layouts)
            size += log.write(layout.format(a=dice.randrange(10**9), b=dice.randrange(1000)))
        log.write((CASES / "core-006.md").read_text("utf-8"))


def main() -> None:
    print(f"load average {os.getloadavg()[0]:.1f}")
    issues = [measure(path) for path in sorted(CASES.glob("*.md"))[::5]]
    seconds = sorted(seconds for seconds, _, _ in issues)
    print(
        f"{len(issues)} issues: median {statistics.median(seconds):.2f} s, "
        f"slowest {seconds[-1]:.2f} s, {max(peak for _, peak, _ in issues):.0f} MB"
    )
    with tempfile.TemporaryDirectory() as folder:
        for megabytes in (25, 250):
            log = Path(folder, "run.log")
            write_log(log, megabytes)
            elapsed, peak, status = measure(log)
            assert status == 1, "the error at the end was not found"
            print(f"{megabytes} MB log: {elapsed:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
