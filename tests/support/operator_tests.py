"""ONNX's own operator tests, as models to diagnose. onnxruntime itself gives the right answers."""

import importlib
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, numpy_helper

# What onnxruntime's own words say about a model that it cannot load, most specific first.
_CAUSES = (
    ("Unsupported model IR version", {"ir-version-too-new"}),
    ("is under development", {"opset-too-new"}),
    ("is not a registered function", {"op-unregistered"}),
    ("No Op registered", {"op-unregistered"}),
    ("Could not find an implementation", {"kernel-missing", "opset-too-old"}),
    ("NOT_IMPLEMENTED", {"kernel-missing"}),
    ("Failed to construct locale", {None}),  # The machine's fault, not the model's.
    # The models are valid, so any other refusal is the runtime's own shortcoming.
    ("", {"kernel-missing", "runtime-bug"}),
)


@dataclass(frozen=True)
class OperatorTest:
    path: Path
    runs: bool  # On the test's own inputs.
    causes: frozenset  # The right answers for one that does not load; empty if it does.
    error: str = ""


def collect(modules=None):
    """All cases, or those of the named modules: making them all takes many seconds."""
    from onnx.backend.test.case import node

    with warnings.catch_warnings(action="ignore"):
        if modules is None:
            return node.collect_testcases()
        for name in modules:
            importlib.import_module(f"{node.__name__}.{name}")
        return list(node._NodeTestCases)


def write(case, folder: Path) -> OperatorTest:
    path = folder / f"{case.name}.onnx"
    path.write_bytes(case.model.SerializeToString())
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    try:
        session = onnxruntime.InferenceSession(path, options, enable_fallback=False)
    except Exception as error:
        causes = next(causes for words, causes in _CAUSES if words in str(error))
        return OperatorTest(path, False, frozenset(causes), str(error))
    names = [value.name for value in case.model.graph.input]
    try:
        session.run(None, dict(zip(names, map(_array, case.data_sets[0][0]), strict=False)))
    except Exception as error:
        return OperatorTest(path, False, frozenset(), str(error))
    return OperatorTest(path, True, frozenset())


def _array(value):
    if isinstance(value, TensorProto):
        return numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value
