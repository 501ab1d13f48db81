"""Writes diagnostics/data/wheels.json: which releases have a wheel for each platform and Python.

Usage: python scripts/make_wheel_table.py. It asks pip for the files of a few packages.
"""

import datetime
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator

from make_cuda_tables import write
from packaging.tags import Tag
from packaging.utils import parse_wheel_filename
from packaging.version import Version

PACKAGES = (
    *("onnx", "onnxruntime", "onnxruntime-gpu"),
    *("onnxruntime-directml", "onnxruntime-openvino", "torch"),
)
OLDEST_PYTHON = 6
PLATFORMS = {
    "linux-x86_64": ("manylinux", ("x86_64",)),
    "linux-arm64": ("manylinux", ("aarch64",)),
    "macos-x86_64": ("macosx", ("x86_64", "universal2")),
    "macos-arm64": ("macosx", ("arm64", "universal2")),
    "windows-x86_64": ("win", ("amd64",)),
    "windows-arm64": ("win", ("arm64",)),
    "windows-x86": ("win", ("win32",)),
}


def wheels(package: str) -> Iterator[tuple[Version, Tag]]:
    command = [sys.executable, "-m", "pip", "index", "versions", "-vv", package]
    # pip fails for a package with no wheel for this machine, but has logged every file by then.
    log = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    names = {word.partition("#")[0].rpartition("/")[2] for word in log.split()}
    prefix = package.replace("-", "_") + "-"
    for name in (name for name in names if name.startswith(prefix) and name.endswith(".whl")):
        _, version, _, tags = parse_wheel_filename(name)
        if not version.is_prerelease:
            yield from ((version, tag) for tag in tags if not tag.abi.endswith("t"))


def rows(package: str) -> Iterator[tuple[str, dict[int, list[str]]]]:
    """For each platform, the first and last release by Python's minor version."""
    files = [(version, tag) for version, tag in wheels(package) if tag.interpreter[:3] == "cp3"]
    newest_python = max(int(tag.interpreter[3:]) for _, tag in files)
    for platform, (prefix, suffixes) in PLATFORMS.items():
        found = defaultdict(list)
        for version, tag in files:
            if tag.platform.startswith(prefix) and tag.platform.endswith(suffixes):
                first = int(tag.interpreter[3:])
                last = newest_python if tag.abi == "abi3" else first
                for python in range(max(first, OLDEST_PYTHON), last + 1):
                    found[python].append(version)
        if found:
            yield platform, {py: [str(min(found[py])), str(max(found[py]))] for py in sorted(found)}


def main() -> None:
    source = "The wheel file names on the Python Package Index."
    tables = {package: {"source": source, "rows": dict(rows(package))} for package in PACKAGES}
    write("wheels.json", datetime.date.today().isoformat(), tables)


if __name__ == "__main__":
    main()
