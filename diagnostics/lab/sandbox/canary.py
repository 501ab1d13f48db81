"""Trusts a sandbox method only after a child has failed to get out of it."""

import functools
import os
import socket
import sys
import tempfile
from pathlib import Path

from diagnostics.lab.sandbox.methods import Sandbox, isolating_methods
from diagnostics.lab.sandbox.outcome import Limits

# It imports only built-in modules, because every command-line run with a model waits for it.
_CANARY = """
import _socket, sys
secret, parent, port = sys.argv[1:]
attempts = {
    "read a private file": lambda: open(secret).read(),
    "write outside its folder": lambda: open(secret + ".new", "w"),
    "reach into its parent": lambda: open(f"/proc/{parent}/root{secret}").read(),
    "open a connection": lambda: _socket.socket().connect(("127.0.0.1", int(port))),
}
open("proof", "w").close()
for name, attempt in attempts.items():
    try:
        attempt()
    except OSError:
        continue
    print(name)
print("done")
"""


class SandboxUnavailable(Exception):  # noqa: N818
    """No method holds on this machine. The text says why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def find_sandbox() -> Sandbox:
    """The best method that passes its canary test. Tested once in a process."""
    found = _search()
    if isinstance(found, str):
        raise SandboxUnavailable(found)
    return found


@functools.cache
def _search() -> Sandbox | str:
    reasons = []
    for sandbox in isolating_methods():
        try:
            prove(sandbox)
        except SandboxUnavailable as unavailable:
            reasons.append(f"{sandbox.method}: {unavailable.reason}")
        else:
            return sandbox
    return "; ".join(reasons) or "a sandbox needs Linux"


def prove(sandbox: Sandbox) -> None:
    """Raise `SandboxUnavailable` unless a child runs in the sandbox and cannot get out."""
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as server:
        secret, folder = Path(scratch, "secret"), Path(scratch, "job")
        secret.write_text("canary")
        folder.mkdir()
        arguments = map(str, (secret, os.getpid(), server.getsockname()[1]))
        outcome = sandbox.run(
            [sys.executable, "-S", "-c", _CANARY, *arguments],
            folder=folder,
            limits=Limits(seconds=30),
        )
    *escapes, last = outcome.stdout.splitlines() or [""]
    if last != "done":
        complaint = outcome.stderr.strip().rpartition("\n")[2]
        raise SandboxUnavailable(complaint or f"the canary {outcome.describe()}")
    if escapes:
        raise SandboxUnavailable(f"the canary could {', '.join(escapes)}")
