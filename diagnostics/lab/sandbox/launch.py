"""Starts a process so that it, and all that it starts, can be ended and dies with this one."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Launched:
    process: subprocess.Popen[bytes]
    end_all: Callable[[], None]  # To be called exactly once, even after the process has ended.


def script_command(name: str) -> list[str]:
    """Runs a script of this package. It is not confined yet, so it heeds no environment."""
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name(name))]


def launch(
    command: list[str],
    *,
    folder: Path,
    environment: dict[str, str],
    data_bytes: int | None,
    file_bytes: int,
    adopt_orphans: bool,
) -> Launched:
    def start(argv: list[str], *descriptors: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            argv,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,
        )

    if sys.platform == "win32":
        process = start(command)
        return Launched(process, _join_job(process.pid))

    theirs, ours = os.pipe()
    # macOS refuses a data limit below what a process has already mapped, which is a great deal.
    data_limit = data_bytes if data_bytes and sys.platform == "linux" else 0
    settings = [theirs, data_limit, file_bytes, "adopt" if adopt_orphans else "leave"]
    try:
        process = start([*script_command("supervisor.py"), *map(str, settings), *command], theirs)
    except BaseException:
        os.close(ours)
        raise
    finally:
        os.close(theirs)

    def cut_lifeline() -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(ours, b"x")  # Closing is not enough if this process has forked since.
        os.close(ours)

    return Launched(process, cut_lifeline)


if sys.platform == "win32":

    def _join_job(pid: int) -> Callable[[], None]:
        """Put the process in a job that Windows ends when the job's one handle is closed."""
        import ctypes
        from ctypes.wintypes import HANDLE

        extended_limits, kill_on_close, set_quota_and_terminate = 9, 0x2000, 0x0101
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION is 144 bytes long, with its flags at byte 16.
        limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, kill_on_close)
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        process = HANDLE(kernel.OpenProcess(set_quota_and_terminate, False, pid))
        kernel.AssignProcessToJobObject(job, process)

        def end_job() -> None:
            kernel.TerminateProcess(process, 1)  # In case it could not join the job.
            kernel.CloseHandle(process)
            kernel.CloseHandle(job)

        return end_job
