"""Each attempt is aimed at the test's own files, listeners and process."""

import json
import os
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import diagnostics
from diagnostics.lab.sandbox import (
    Limits,
    SandboxUnavailable,
    canary,
    find_sandbox,
    plain_process,
    prove,
)

TRY_EACH = """
import json, os, socket
def works(attempt):
    try:
        eval(attempt)
    except OSError:
        return False
    return True
print(json.dumps([name for name, attempt in {attempts!r}.items() if works(attempt)]))
"""


@pytest.fixture
def attempts(tmp_path):
    secret = tmp_path / "key.pem"
    secret.write_text("canary")
    other = tmp_path / "other-job"
    other.mkdir()
    (other / "model.onnx").write_text("someone else's")
    shared = tmp_path / "shared.onnx"
    shared.write_text("shared")
    checkout = Path(diagnostics.__file__).parents[1]
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield {
            "read a canary file": f"open({str(secret)!r}).read()",
            "read through a link": f"os.symlink({str(secret)!r}, 'link') or open('link').read()",
            "hard-link a canary file": f"os.link({str(secret)!r}, 'hard')",
            "read the checkout": f"open({str(checkout / 'pyproject.toml')!r}).read()",
            "read another job": f"open({str(other / 'model.onnx')!r}).read()",
            "list another job": f"os.listdir({str(other)!r})",
            "write in another job": f"open({str(other / 'new')!r}, 'w')",
            "write to a readable file": f"open({str(shared)!r}, 'a')",
            "truncate a readable file": f"os.truncate({str(shared)!r}, 6)",
            "read the parent's environment": f"open('/proc/{os.getpid()}/environ').read()",
            "signal the parent": f"os.kill({os.getpid()}, 0)",
            "reach a loopback listener": f"socket.create_connection({server.getsockname()!r})",
        }


@pytest.mark.parametrize("gpu", [False, True])
def test_nothing_gets_out(isolating, run_python, attempts, tmp_path, gpu):
    code = TRY_EACH.format(attempts=attempts)
    outcome = run_python(isolating, code, readable=[tmp_path / "shared.onnx"], gpu=gpu)
    assert json.loads(outcome.stdout) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the attempts use /proc")
def test_every_attempt_works_without_a_sandbox(run_python, attempts):
    outcome = run_python(plain_process(), TRY_EACH.format(attempts=attempts))
    assert json.loads(outcome.stdout) == list(attempts)


def test_with_a_gpu_a_later_process_can_name_its_threads_as_the_driver_does(isolating, run_python):
    name_it = "import os; open(f'/proc/self/task/{os.getpid()}/comm', 'w').write('cuda')"
    code = (
        f"import subprocess, sys; subprocess.run([sys.executable, '-c', {name_it!r}], check=True)"
    )
    is_allowed = isolating.method == "bubblewrap" or os.geteuid() != 0
    assert run_python(isolating, code, gpu=True).succeeded == is_allowed


def test_no_datagram_reaches_a_listener(isolating, run_python):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        address = listener.getsockname()
        run_python(isolating, f"import socket; socket.socket(type=2).sendto(b'x', {address!r})")
        with pytest.raises(BlockingIOError):
            listener.recv(1)


def test_a_readable_file_keeps_its_mode_and_can_be_copied(isolating, run_python, tmp_path, folder):
    blob = tmp_path / "blob"
    blob.write_text("weights")
    blob.chmod(0o600)
    link = tmp_path / "model.onnx"
    link.symlink_to(blob)
    code = f"import os, shutil; shutil.copy2({str(link)!r}, 'copy'); os.chmod({str(blob)!r}, 0o777)"
    run_python(isolating, code, readable=[link])
    assert (folder / "copy").read_text() == "weights"
    assert stat.S_IMODE(blob.stat().st_mode) == 0o600


def test_the_environment_is_cleared(any_method, run_python, monkeypatch):
    monkeypatch.setenv("ONNX_TRIAGE_GITHUB_TOKEN", "canary")
    outcome = run_python(any_method, "import json, os; print(json.dumps(dict(os.environ)))")
    assert "canary" not in outcome.stdout
    assert json.loads(outcome.stdout)["ORT_DISABLE_TELEMETRY"] == "1"


def test_python_files_in_the_folder_are_not_imported(any_method, run_python, folder):
    user_site = folder / ".local/lib/python{}.{}/site-packages".format(*sys.version_info)
    user_site.mkdir(parents=True)
    for planted in (folder / "json.py", folder / "ctypes.py", user_site / "usercustomize.py"):
        planted.write_text("print('planted')")
    assert run_python(any_method, "import json, diagnostics.causes; print('ok')").stdout == "ok\n"


def test_onnxruntime_runs(isolating, run_python):
    code = (
        "import numpy, onnxruntime, onnxruntime.datasets as datasets\n"
        "session = onnxruntime.InferenceSession(datasets.get_example('sigmoid.onnx'))\n"
        "print(session.run(None, {'x': numpy.zeros((3, 4, 5), 'f')})[0].mean())"
    )
    assert run_python(isolating, code).stdout == "0.5\n"


def test_the_canary_refuses_a_method_that_does_not_isolate():
    with pytest.raises(SandboxUnavailable, match="could read a private file"):
        prove(plain_process())


def test_the_search_takes_the_first_method_that_holds(isolating, monkeypatch):
    monkeypatch.setattr(canary, "_search", canary._search.__wrapped__)
    monkeypatch.setattr(canary, "isolating_methods", lambda: [plain_process(), isolating])
    assert find_sandbox() is isolating
    monkeypatch.setattr(canary, "isolating_methods", lambda: [plain_process()])
    with pytest.raises(SandboxUnavailable, match="plain process: the canary could"):
        find_sandbox()


def test_a_missing_program_is_an_outcome(any_method, folder):
    outcome = any_method.run(["no-such-program"], folder=folder, limits=Limits())
    assert outcome.status not in (0, None)


def test_importing_needs_nothing_that_only_linux_has():
    blocked = ["resource", "fcntl", "py_landlock", "pyseccomp", "psutil"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({blocked}))\n"
        "import diagnostics.lab.sandbox, diagnostics.lab.runtimes"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
