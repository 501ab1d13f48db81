"""Who wanted a module that is missing, and whether the program went on without it."""

from diagnostics.facts.errors.crash import RAISED, is_root_exception
from diagnostics.facts.errors.exporting import is_exporting
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature

_RUNTIME_TOOL = Signature(r"onnxruntime[/\\.]+(?P<tool>quantization|transformers|tools)\b")
_CONVERTING = Signature(r"export|conver[ts]|2onnx|to[ _]onnx|导出|转")
_FRAME = Signature(r'File "[^"\n]+", line \d+')
_ABOUT_AN_IMPORT = Signature(r"import|module|install|depend|requirement|模块|安装")
_FOLLOWS_FROM_IT = Signature(r"onnx|\bort\b|import|module|install|NoneType|not defined")


def runtime_tool(error: Event) -> str:
    """The subpackage of onnxruntime in which the import failed; empty if it was elsewhere."""
    found = _RUNTIME_TOOL.search(error.before(600).rpartition('File "')[2])
    return f"onnxruntime.{found['tool'].lower()}" if found else ""


def is_wanted_for_an_export(facts: Facts, error: Event) -> bool:
    if runtime_tool(error):
        return False
    if not facts.find(_FRAME):
        return facts.find(_CONVERTING) is not None
    frames = error.before(3000).rpartition("Traceback (most recent call last)")[2]
    return is_exporting(facts) or bool(facts.titled(_CONVERTING) or _CONVERTING.search(frames))


def was_survived(facts: Facts, error: Event, module: str) -> bool:
    """Programs log the optional packages that they lack, and may then fail on something else."""
    if facts.titled(_ABOUT_AN_IMPORT) or facts.titled(Signature(module)):
        return False
    raised = (event for event in facts.find_all(RAISED) if event.document is error.document)
    last = max(raised, key=lambda event: event.line_number, default=None)
    if not last or _FOLLOWS_FROM_IT.search(last.line[:400]) or not is_root_exception(last):
        return False
    return last.line_number > error.line_number or not RAISED.search(error.line[:400])
