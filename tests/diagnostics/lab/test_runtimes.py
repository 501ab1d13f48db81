import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from packaging.version import Version

from diagnostics.lab.runtimes import (
    RuntimeCache,
    RuntimeUnavailable,
    installed_runtime,
    known_releases,
    resolve_release,
)
from diagnostics.lab.sandbox import Limits, SandboxUnavailable, find_sandbox, plain_process


def test_the_releases_are_in_order():
    assert known_releases()[0] == "1.15.0"
    assert list(known_releases()) == sorted(set(known_releases()), key=Version)


@pytest.mark.parametrize(
    ("asked", "release"), [("1.20", "1.20.1"), ("1.20.0", "1.20.0"), (" V1.17\n", "1.17.3")]
)
def test_a_version_names_a_release(asked, release):
    assert resolve_release(asked) == release


@pytest.mark.parametrize(
    "asked", ["1.2", "1.14.1", "1.20.9", "9.0", "", "1.20 --index-url x", "../1.20", "1.20.*"]
)
def test_any_other_version_is_refused(asked, tmp_path):
    with pytest.raises(RuntimeUnavailable):
        RuntimeCache(tmp_path).get(asked)
    assert list(tmp_path.iterdir()) == []


def test_the_installed_release_needs_no_environment(tmp_path):
    assert RuntimeCache(tmp_path).get(installed_runtime().version) == installed_runtime()
    assert list(tmp_path.iterdir()) == []


def test_two_workers_get_one_old_release_that_runs_in_the_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "canary")
    environments, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda *a, **k: environments.append(k["env"]) or run(*a, **k)
    )
    try:
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(RuntimeCache(tmp_path / "cache").get, ["1.16", "1.16.3"])
    except RuntimeUnavailable as unavailable:
        pytest.skip(str(unavailable))
    assert first == second
    assert [path.name for path in (tmp_path / "cache/onnxruntime").iterdir()] == ["1.16.3"]
    assert environments
    assert "canary" not in str(environments)

    monkeypatch.setenv("UV_OFFLINE", "1")
    assert RuntimeCache(tmp_path / "cache").get("1.16") == first
    try:
        sandbox = find_sandbox()
    except SandboxUnavailable:
        sandbox = plain_process()
    (tmp_path / "job").mkdir()
    code = (
        "import diagnostics, numpy, onnxruntime as ort; print(ort.__version__, numpy.__version__)"
    )
    outcome = sandbox.run(
        [first.python, "-c", code],
        folder=tmp_path / "job",
        readable=first.readable,
        limits=Limits(),
    )
    assert outcome.stdout.startswith("1.16.3 1.")


def test_threads_that_are_the_first_to_look_for_uv_all_find_it():
    script = """
import sysconfig, time
from concurrent.futures import ThreadPoolExecutor
fill = sysconfig._init_posix
sysconfig._init_posix = lambda table: (time.sleep(0.1), fill(table))
import diagnostics.lab.runtimes, uv
list(ThreadPoolExecutor(4).map(lambda _: uv.find_uv_bin(), range(4)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failed_build_says_why_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    with pytest.raises(RuntimeUnavailable, match=r"1\.24\.1 could not be installed: the package"):
        RuntimeCache(tmp_path).get("1.24.1")
    assert list((tmp_path / "onnxruntime").iterdir()) == []


def test_pruning_removes_the_idle_surplus_and_dead_builds(tmp_path):
    last_use = {"1.15.1": 1, "1.16.3": 3, "1.17.3": 2, "1.18.1": None, "building-dead": 1}
    for name, when in (last_use | {"building-live": None}).items():
        (tmp_path / "onnxruntime" / name).mkdir(parents=True)
        os.utime(tmp_path / "onnxruntime" / name, when and (when, when))
    RuntimeCache(tmp_path, keep=2).prune()
    left = sorted(path.name for path in (tmp_path / "onnxruntime").iterdir())
    assert left == ["1.16.3", "1.18.1", "building-live"]
