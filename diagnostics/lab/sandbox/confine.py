"""A script that confines itself with Landlock and seccomp, and then becomes the command.

Usage: confine.py PLAN_AS_JSON COMMAND...
Landlock decides which files can be opened. It leaves sockets, file metadata and (on older
kernels) signals and truncation alone, so seccomp refuses those system calls.
"""

import ctypes
import errno
import json
import os
import sys
from pathlib import Path

_ABI_THAT_SCOPES_SIGNALS = 6
_PR_SET_PDEATHSIG = 1
_SIGKILL = 9
_CAPABILITY_VERSION = 0x20080522
_CLONE_NEWUSER = 0x10000000
_AF_UNIX, _SOCK_SEQPACKET, _SOCK_TYPE_MASK = 1, 5, 0xF
_F_SETOWN, _F_SETOWN_EX = 8, 15
_INT_MASK = 0xFFFFFFFF  # The kernel ignores the upper half of an `int` argument.

_PROC = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
_PCI = "/sys/bus/pci/devices"  # onnxruntime logs a warning if it cannot list this.
_GPU_PROC = ("/proc/driver", "/proc/devices", "/proc/modules", "/proc/sys/vm/mmap_min_addr")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")

_REFUSED = {
    "the network": "connect socketpair io_uring_setup",
    "other processes": "ptrace process_vm_readv process_vm_writev pidfd_open pidfd_getfd "
    "pidfd_send_signal tkill rt_sigqueueinfo rt_tgsigqueueinfo setpriority ioprio_set "
    "sched_setscheduler sched_setparam sched_setattr migrate_pages move_pages",
    "leaving the process group": "setsid setpgid",
    "shared memory and queues": "shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop "
    "semtimedop semctl mq_open mq_unlink",
    "the kernel": "unshare setns mount bpf perf_event_open userfaultfd syslog add_key "
    "request_key keyctl",
    "files that cannot be opened": "truncate chown fchown lchown fchownat setxattr lsetxattr "
    "fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat "
    "inotify_add_watch fanotify_mark",
}
# These report success and do nothing, so that copying a file still works.
_IGNORED = "chmod fchmod fchmodat fchmodat2 utime utimes utimensat futimesat"
# seccomp cannot read these calls' flags. Told that they are absent, libc uses the older ones.
_ABSENT = "clone3 openat2"
# An older libseccomp lacks these names. Their numbers are the same on x86-64 and Arm.
_NEW_CALLS = {"fchmodat2": 452, "setxattrat": 463, "removexattrat": 466}


def main() -> None:
    plan = json.loads(sys.argv[1])
    sys.path += plan["imports"]
    import pyseccomp  # noqa: F401  It looks for its library, which it cannot do once confined.

    _restrict_files(plan["folder"], plan["readable"], plan["devices"], plan["gpu"])
    _drop_privileges()
    _restrict_calls(plan["gpu"])
    os.execvp(sys.argv[2], sys.argv[2:])


def _restrict_files(folder: str, readable: list[str], devices: list[str], gpu: bool) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)

    def allow(paths: list[str], access: AccessFs) -> None:
        for path in filter(Path.exists, map(Path, paths)):
            listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
            rules.add_path_rule(path, access=access | listing)

    read_write = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    allow([*readable, *_PROC, _PCI], AccessFs.READ_FILE | AccessFs.EXECUTE)
    allow([*_DEVICES, *devices], read_write | AccessFs.IOCTL_DEV)
    if gpu:
        allow([*_GPU_PROC], AccessFs.READ_FILE)
        # The driver names its threads, in a process that does not exist yet, so no narrower rule
        # can cover it. Root gets none of this: it could write the kernel's settings.
        allow(["/proc" if os.geteuid() else "/proc/self/task"], read_write)
    rules.allow_read_write(folder).add_path_rule(folder, access=AccessFs.REFER)
    rules.apply()


def _drop_privileges() -> None:
    """Give up root's capabilities. Landlock has set no_new_privs, so `exec` brings none back."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if libc.capset(header, nothing) or libc.prctl(_PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot drop privileges")


def _restrict_calls(gpu: bool) -> None:
    from py_landlock import get_abi_version
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

    calls = SyscallFilter(ALLOW)
    refuse = ERRNO(errno.EPERM)
    for action, names in (
        (refuse, " ".join(_REFUSED.values())),
        (ERRNO(0), _IGNORED),
        (ERRNO(errno.ENOSYS), _ABSENT),
    ):
        for name in names.split():
            calls.add_rule(action, _NEW_CALLS.get(name, name))
    if gpu:
        # The CUDA driver opens one local socket. This type cannot send without `connect`.
        calls.add_rule(refuse, "socket", Arg(0, NE, _AF_UNIX))
        for kind in set(range(_SOCK_TYPE_MASK + 1)) - {_SOCK_SEQPACKET}:
            calls.add_rule(
                refuse, "socket", Arg(0, EQ, _AF_UNIX), Arg(1, MASKED_EQ, _SOCK_TYPE_MASK, kind)
            )
    else:
        calls.add_rule(refuse, "socket")
    if get_abi_version() < _ABI_THAT_SCOPES_SIGNALS:
        for name in ("kill", "tgkill"):
            calls.add_rule(refuse, name, Arg(0, NE, os.getpid()))
    for command in (_F_SETOWN, _F_SETOWN_EX):
        calls.add_rule(refuse, "fcntl", Arg(1, MASKED_EQ, _INT_MASK, command))
    calls.add_rule(refuse, "prlimit64", Arg(0, NE, 0))
    calls.add_rule(refuse, "clone", Arg(0, MASKED_EQ, _CLONE_NEWUSER, _CLONE_NEWUSER))
    for name, flags in (("open", 1), ("openat", 2)):  # Truncation by a read-only open.
        calls.add_rule(refuse, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC))
    calls.load()


if __name__ == "__main__":
    main()
