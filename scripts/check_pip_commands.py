"""Resolves every `pip install` that the set-up fixes can post against real package metadata.

Usage: python scripts/check_pip_commands.py. It needs the package index, installs nothing, and
exits 1 if a command cannot be resolved.
"""

import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from uv import find_uv_bin

from diagnostics.evidence.issue import split_title
from diagnostics.fixes.setup import solver, tables
from diagnostics.fixes.setup.machine import Build, Machine
from diagnostics.fixes.setup.tensorrt import install_tensorrt
from diagnostics.pipeline import diagnose
from diagnostics.report import Fix

UV = find_uv_bin()  # Not in the threads: Python 3.11 sets up `sysconfig` without a lock.
EXAMPLES = Path(__file__).parent.parent / "tests" / "diagnostics" / "rules" / "setup"
PLATFORMS = {"linux": "x86_64-manylinux_2_35", "windows": "x86_64-pc-windows-msvc"}
USUAL_PYTHON = 11
BUILDS = (Build(), Build(11, 8), Build(12, 8), Build(12, 9), Build(13, 9))


class Command(NamedTuple):
    requirements: tuple[str, ...]
    os: str
    python: int


def machines() -> Iterator[Machine]:
    """Every release that can be installed, and every state of a machine that the solver tells."""
    published = [row for row in tables.releases() if row.pythons]
    pythons = sorted({python for row in published for python in row.pythons})
    torches = [None, *{Build(*pair) for pair in tables.torch_builds().values()}]
    distinct = {str((gpu.with_code, gpu.max_cuda)): gpu for gpu in tables.gpus().values()}
    toolkits = [(None, None), *((str(build.cuda), str(build.cudnn)) for build in BUILDS[1:])]
    drivers = [None, *(str(tables.minimum_driver(cuda)) for cuda in tables.cuda_majors())]
    for os, python, torch, gpu in product(PLATFORMS, pythons, torches, [None, *distinct.values()]):
        machine = Machine(os=os, python=python, torch=torch, gpu=gpu)
        for row in published:
            if python in row.pythons:
                yield replace(machine, onnxruntime=row.version)
        for (cuda, cudnn), driver in product(toolkits, drivers):
            yield replace(machine, cuda=cuda, cudnn=cudnn, driver=driver)


def solver_commands() -> Iterator[Command]:
    for machine in machines():
        for build in [machine.default_build] if machine.onnxruntime else BUILDS:
            for plan in solver.solve(machine, build, lacks_only_cudnn=machine.driver is None):
                requirements = tuple(_as_installed(name, machine) for name in plan.requirements)
                yield Command(requirements, machine.os or "", machine.python or USUAL_PYTHON)


def _as_installed(requirement: str, machine: Machine) -> str:
    """A bare `torch` stands for the one that the reporter has, whose pins must hold too."""
    if requirement != "torch" or machine.os != "linux":
        return requirement
    # With no default wheel for this Python, theirs came from PyTorch's own index.
    series = solver.torch_series(machine.torch or Build(), machine.python)
    return f"torch>={series[0]},<={series[-1]}.99" if series else requirement


def tensorrt_commands() -> Iterator[Command]:
    for row in tables.releases():
        fix = install_tensorrt(Machine(onnxruntime=row.version), row.tensorrt)
        yield from _commands_in([fix], "linux", USUAL_PYTHON)


def example_commands() -> Iterator[Command]:
    """The commands that the rules write themselves, as their examples bring them out."""
    for path in sorted(EXAMPLES.glob("*.toml")):
        for example in tomllib.loads(path.read_text("utf-8"))["example"]:
            report = diagnose([split_title(example["text"])])
            python = int(report.environment.get("python", f"3.{USUAL_PYTHON}").split(".")[1])
            os = "windows" if report.environment.get("os") == "windows" else "linux"
            for finding in report.findings:
                yield from _commands_in(finding.fixes, os, python)


def _commands_in(fixes: Iterable[Fix], os: str, python: int) -> Iterator[Command]:
    for step in (step for fix in fixes for step in fix.steps):
        words = shlex.split(step.code.partition("pip install ")[2])
        if requirements := tuple(word for word in words if word[0].isalpha()):
            yield Command(requirements, "windows" if "directml" in step.code else os, python)


def failure_of(command: Command, *, cache_first: bool = True) -> str | None:
    # TensorRT's packages are stubs that fetch their wheels from NVIDIA while they are built.
    is_stub = command.requirements[0].startswith("tensorrt")
    argv = [
        *(UV, "pip", "compile", "-", "--quiet", "--no-config"),
        *("--python-version", f"3.{command.python}", "--python-platform", PLATFORMS[command.os]),
        "--no-deps" if is_stub else "--no-build",
    ]
    requirements = "\n".join(command.requirements)
    for attempt in ([*argv, "--offline"], argv) if cache_first else (argv,):
        done = subprocess.run(attempt, input=requirements, capture_output=True, text=True)
        if done.returncode == 0:
            return None
    return f"{command}\n{done.stderr}"


def main() -> None:
    commands = sorted({*solver_commands(), *tensorrt_commands(), *example_commands()})
    distinct = len({command.requirements for command in commands})
    print(f"{distinct} commands, in {len(commands)} combinations with a system and a Python")
    # One command for each set of packages brings uv's cache up to date. The rest then use it.
    by_packages = {
        frozenset(Requirement(text).name for text in c.requirements): c for c in commands
    }
    failures = 0
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(partial(failure_of, cache_first=False), by_packages.values()))
        for failure in filter(None, pool.map(failure_of, commands)):
            print(failure, flush=True)
            failures += 1
    print(f"{failures} cannot be resolved")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
