import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from diagnostics.lab.sandbox import ChildEnded, Ending, Limits, plain_process
from diagnostics.lab.sandbox.outcome import MIB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the children use Linux's calls")

OBEY = [sys.executable, "-c", "import sys\nfor line in sys.stdin: print(eval(line), flush=True)"]


def test_status_and_output(any_method, run_python):
    outcome = run_python(any_method, "import sys; print('é'); sys.exit('no')")
    assert (outcome.ending, outcome.status) == (Ending.EXITED, 1)
    assert (outcome.stdout, outcome.stderr) == ("é\n", "no\n")


def test_a_crash_is_a_result(any_method, run_python):
    outcome = run_python(any_method, "import ctypes; ctypes.string_at(0)")
    assert (outcome.ending, outcome.signal) == (Ending.CRASHED, signal.SIGSEGV)
    assert outcome.describe() == "crashed with SIGSEGV"


def test_time(any_method, run_python):
    outcome = run_python(any_method, "import time; time.sleep(600)", seconds=0.2)
    assert outcome.ending is Ending.TIMED_OUT


@pytest.mark.skipif(
    not Path("/proc/self/autogroup").exists() or os.geteuid() != 0,
    reason="needs autogroups, and root: Linux refuses others that ask just after another process",
)
def test_a_childs_session_keeps_the_parents_priority(tmp_path):
    code = (
        "import os, pathlib, sys\n"
        "from diagnostics.lab.sandbox import Limits, plain_process\n"
        "os.nice(1 - os.nice(0))\n"
        "command, folder = ['/bin/cat', '/proc/self/autogroup'], pathlib.Path(sys.argv[1])\n"
        "print(plain_process().run(command, folder=folder, limits=Limits()).stdout)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).split()[-1] == b"1"


def test_one_large_allocation_is_refused(any_method, run_python):
    outcome = run_python(any_method, "bytearray(300 * 2**20)", memory_bytes=100 * MIB)
    assert (outcome.ending, outcome.status) == (Ending.OUT_OF_MEMORY, 1)


def test_shared_memory_in_an_orphan_is_counted(isolating, run_python):
    code = (
        "import mmap, os, time\n"
        "if not os.fork():\n"
        "    if os.fork(): os._exit(0)\n"
        "    memory = mmap.mmap(-1, 2**27)\n"
        "    for _ in range(128): memory.write(bytes(2**20))\n"
        "time.sleep(600)"
    )
    assert run_python(isolating, code, memory_bytes=100 * MIB).ending is Ending.OUT_OF_MEMORY


def test_a_gpu_child_may_reserve_more_than_it_may_use(isolating, run_python):
    code = "import mmap; mmap.mmap(-1, 2**30, mmap.MAP_PRIVATE)"
    assert run_python(isolating, code, memory_bytes=100 * MIB, gpu=True).succeeded


@pytest.mark.parametrize(
    "code",
    [
        "open('one', 'wb').write(bytes(2**22))",
        "for n in range(8): open(str(n), 'wb').write(bytes(2**19))",
        "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(8)]\n"
        "for file in files: file.write(bytes(2**19))\ntime.sleep(600)",
    ],
    ids=["one file", "many files", "files with no name"],
)
def test_disk(isolating, run_python, code):
    assert run_python(isolating, code, disk_bytes=MIB).ending is Ending.OUT_OF_DISK


def test_files_that_were_there_do_not_count(run_python, folder):
    (folder / "model.onnx").write_bytes(bytes(2 * MIB))
    assert run_python(plain_process(), "open('new', 'w').write('x')", disk_bytes=MIB).succeeded


def test_long_output_keeps_its_start_and_end(run_python):
    code = "print('start' + 'x' * 2**22 + 'end', end='')"
    stdout = run_python(plain_process(), code, output_bytes=10).stdout
    assert stdout == "start\n[4,194,302 bytes left out]\nxxend"


def test_a_child_answers_after_the_thread_that_started_it_has_gone(any_method, folder):
    with ThreadPoolExecutor() as pool:
        child = pool.submit(any_method.start, OBEY, folder=folder, limits=Limits()).result()
    with child:
        assert child.ask("6 * 7") == "42"
        assert child.ask(repr("x" * MIB)) == "x" * MIB
    with pytest.raises(ChildEnded):
        child.ask("1")


@pytest.mark.parametrize(
    ("question", "seconds", "ending"),
    [
        ("__import__('time').sleep(600)", 0.2, Ending.TIMED_OUT),
        ("__import__('os').abort()", 60, Ending.CRASHED),
        ("'x' * 2**21", 60, Ending.OUT_OF_MEMORY),
    ],
)
def test_a_child_that_does_not_answer(folder, question, seconds, ending):
    child = plain_process().start(OBEY, folder=folder, limits=Limits(output_bytes=MIB))
    with child, pytest.raises(ChildEnded) as ended:
        child.ask(question, seconds)
    assert ended.value.outcome.ending is ending


def test_children_die_with_a_killed_parent(any_method, folder):
    code = (
        "import pathlib, sys, time\n"
        "from diagnostics.lab.sandbox import Limits, methods\n"
        f"sandbox = methods.{type(any_method).__name__}()\n"
        f"child = sandbox.start({OBEY}, folder=pathlib.Path({str(folder)!r}), limits=Limits())\n"
        "child.ask(\"__import__('os').fork() or __import__('time').sleep(600)\")\n"
        "print(flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        descendants = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(descendants) >= 3
    for _ in range(100):
        _, descendants = psutil.wait_procs(list(filter(is_alive, descendants)), timeout=0.1)
    assert descendants == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
