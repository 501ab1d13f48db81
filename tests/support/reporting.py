"""What reporters write and attach, and ways to catch the service in the middle of its work."""

import io
import threading
import zipfile
from contextlib import contextmanager

# Enough for a diagnosis from the text alone.
ERROR = """\
```
[ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : Could not find an implementation for Where(16) node \
with name '/decoder/Where_2'
```
"""


def zipped(data, name="model.onnx"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@contextmanager
def held_request(github, verb, path, **details):
    """GitHub does the next such request but withholds its answer until the block ends.

    Yields a function that waits for the request to arrive.
    """
    arrived, released = threading.Event(), threading.Event()

    def hold():
        arrived.set()
        released.wait(120)

    def wait():
        assert arrived.wait(90), f"No {verb} {path} came."

    github.fail(verb, path, **{"status": None, **details}, call=hold)
    try:
        yield wait
    finally:
        released.set()
