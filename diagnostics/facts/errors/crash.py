"""Signs that something failed, whatever the cause."""

from diagnostics.facts.signature import Event, Signature

# The line with which a program gives up, as opposed to one that it logs and carries on from.
RAISED = Signature(
    r"^[ \t]*(?:[\w$]+(?:\.|::))*\w*(?-i:Error|Exception)(?: \(0x\w+\))?:[^\n]",
    r"onnxruntime_pybind11_state\.\w+:",
    r"^torch\.[\w.]+:[^\n]",
    r"what\(\):",
    r"Exception in thread ",
    r"Unhandled exception",
    r"Uncaught (?:\(in promise\) )?\w*Error",
    r"panicked at ",
)
RUNTIME_ERROR = Signature(
    r"\[ONNXRuntimeError\] ?: ?\d+",
    r"Non-zero status code returned while running",
    r"OnnxRuntimeException: ",
    r"OrtException: ",
    r"instance of '(?:Ort::Exception|onnxruntime::\w+)'",
    r"failed to call OrtRun",
    r"Can't create a session",
    r"onnx_cpp2py_export\.\w+\.\w+Error",
)
KILLED = Signature(
    r"segmentation fault",
    r"\bseg ?fault",
    r"\bSIG(?:SEGV|ABRT|FPE|BUS)\b",
    r"access ?violation",
    r"0xC0000005",
    r"EXC_BAD_ACCESS",
    r"core dumped|段错误",
)

_TRACEBACK = "Traceback (most recent call last)"
_CHAIN_LINKS = ("another exception occurred:", "direct cause of the following exception:")


def is_root_exception(event: Event) -> bool:
    """Whether the event is in the message of an exception that is the first in its chain."""
    paragraph = event.before(1500).rpartition("\n\n")[2].rpartition("```")[2]
    rest_of_line = event.after(80).partition("\n")[0]
    if not RAISED.search(paragraph.rpartition('File "')[2] + event.text + rest_of_line):
        return False
    before_traceback, found, _ = event.before(50_000).rpartition(_TRACEBACK)
    return not (found and any(link in before_traceback[-200:] for link in _CHAIN_LINKS))
