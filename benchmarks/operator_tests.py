"""Diagnose ONNX's own operator tests, with made-up inputs. Exits with 1 on a wrong answer.

A model that onnxruntime loads must get no cause, and one that it cannot load the right one.
Fixes are not verified here. It takes about five minutes:

    python -m benchmarks.operator_tests [--no-run] [--match TEXT]
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from diagnostics.lab.lab import Lab
from diagnostics.options import Options
from tests.support.judging import judge
from tests.support.operator_tests import collect, write


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-run", action="store_true", help="predict from the tables")
    parser.add_argument("--match", default="", help="only tests with this in their name")
    parser.add_argument("--every", type=int, default=1, help="only every Nth test")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, Lab(Options(run=not arguments.no_run)) as lab:
        for case in collect()[:: arguments.every]:
            if arguments.match not in case.name:
                continue
            test = write(case, Path(folder))
            cause, model = judge(lab, test.path)
            ran = bool(model.probe and model.probe.ran)
            if test.causes:
                result = "right cause" if cause in test.causes else "WRONG" if cause else "MISSED"
                group = "does not load"
            else:
                result = "BLAMED" if cause else "no cause, ran" if ran else "no cause, not run"
                group = "runs" if test.runs else "loads only"
            tally[f"{group}: {result}"] += 1
            if result.isupper() or (test.runs and model.probe and not ran):
                failure = model.probe and model.probe.failure
                said = failure.message if failure else test.error or model.not_run
                print(
                    f"{result}: {case.name}: {cause}: {' '.join(said.split())[-200:]}", flush=True
                )
    for name, count in sorted(tally.items()):
        print(f"{count:5}  {name}")
    wrong = ("WRONG", "BLAMED") if arguments.no_run else ("WRONG", "BLAMED", "MISSED")
    return any(name.endswith(wrong) for name in tally)


if __name__ == "__main__":
    sys.exit(main())
