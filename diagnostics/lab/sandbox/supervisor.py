"""A script that stands between the parent and a child on POSIX systems, outside the sandbox.

It sets the resource limits, and ends the child's whole process group when the parent writes to
the lifeline or dies. The kernel's parent-death signal is no substitute: it is sent when the
parent's *thread* ends, and reaches no grandchild.

Usage: supervisor.py LIFELINE_FD DATA_BYTES FILE_BYTES adopt|leave COMMAND...
It starts before every child, so it imports as little as it can.
"""

import _thread
import os
import resource
import sys
from collections.abc import Callable

_SIGKILL = 9
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    lifeline, data_bytes, file_bytes = map(int, sys.argv[1:4])
    os.set_inheritable(lifeline, False)
    _lower(resource.RLIMIT_CORE, 0)
    _keep_priority()
    if sys.argv[4] == "adopt":
        _adopt_orphans()
    child = os.fork()
    if child == 0:
        _become(sys.argv[5:], data_bytes, file_bytes)
    _unless_gone(os.setpgid, child, child)  # Both sides do it, so neither order is a race.
    os.closerange(0, 2)
    _thread.start_new_thread(_hold, (lifeline, child))
    code = _wait(child)
    # Like a shell and like bubblewrap, report death by a signal as 128 plus its number.
    os._exit(code if code >= 0 else 128 - code)


def _keep_priority() -> None:
    """Where Linux shares the processor out by session, a new session sheds its parent's `nice`."""
    if (nice := os.nice(0)) > 0:
        try:
            os.write(descriptor := os.open("/proc/self/autogroup", os.O_WRONLY), b"%d" % nice)
            os.close(descriptor)
        except OSError:
            return


def _adopt_orphans() -> None:
    """Keep orphans in this process tree, where the parent measures memory."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _become(command: list[str], data_bytes: int, file_bytes: int) -> None:
    try:
        os.setpgid(0, 0)
        _lower(resource.RLIMIT_FSIZE, file_bytes)
        if data_bytes:
            _lower(resource.RLIMIT_DATA, data_bytes)
        os.execvp(command[0], command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def _lower(limit: int, value: int) -> None:
    _, ceiling = resource.getrlimit(limit)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(limit, (value, value))


def _hold(lifeline: int, child: int) -> None:
    os.read(lifeline, 1)
    _unless_gone(os.killpg, child, _SIGKILL)


def _wait(child: int) -> int:
    """The child's exit code, once nothing that it started is left."""
    code = 0
    while True:
        try:
            pid, status = os.wait()
        except ChildProcessError:
            return code
        if pid == child:
            code = os.waitstatus_to_exitcode(status)
            _unless_gone(os.killpg, child, _SIGKILL)


def _unless_gone(call: Callable[[int, int], None], pid: int, argument: int) -> None:
    try:
        call(pid, argument)
    except (ProcessLookupError, PermissionError):
        return


if __name__ == "__main__":
    main()
