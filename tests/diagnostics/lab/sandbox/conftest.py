import sys

import pytest

from diagnostics.lab.sandbox import Limits, SandboxUnavailable, plain_process, prove
from diagnostics.lab.sandbox.methods import Bubblewrap, Landlock


def proved(sandbox):
    """Skips where the method cannot start. A canary that gets out is a failure."""
    if sys.platform != "linux":
        pytest.skip("a sandbox needs Linux")
    try:
        prove(sandbox)
    except SandboxUnavailable as unavailable:
        assert not unavailable.reason.startswith("the canary could")
        pytest.skip(f"{sandbox.method} is not available: {unavailable}")
    return sandbox


@pytest.fixture(scope="session", params=[Bubblewrap, Landlock])
def isolating(request):
    return proved(request.param())


@pytest.fixture(scope="session", params=[Bubblewrap, Landlock, plain_process])
def any_method(request):
    sandbox = request.param()
    return proved(sandbox) if sandbox.isolates else sandbox


@pytest.fixture
def folder(tmp_path):
    job = tmp_path / "job"
    job.mkdir()
    return job


@pytest.fixture
def run_python(folder):
    def run(sandbox, code, *, readable=(), gpu=False, **limits):
        argv = [sys.executable, "-c", code]
        return sandbox.run(argv, folder=folder, readable=readable, limits=Limits(**limits), gpu=gpu)

    return run
