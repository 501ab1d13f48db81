"""Follows a repair's steps as a reporter would, and runs the model that they write."""

import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper
from onnx.reference import ReferenceEvaluator

from diagnostics.fixes.repairs.repair import Job


def apply(repair, path, **known):
    """Follow the steps as a reporter would, and return the valid model that they write."""
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    fix = repair.fix_for(Job(path.name, "out.onnx", **known))
    assert " pip install " in fix.steps[0].code
    for step in fix.steps[1:]:
        if step.language == "python":
            exec(step.code, {})
        else:
            subprocess.run(step.code, shell=True, check=True)
    assert {file: file.read_bytes() for file in before} == before
    onnx.checker.check_model(fix.output, full_check=True)
    return Path(fix.output)


def session(path):
    return onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])


def feeds(path, size=3):
    random = np.random.default_rng(0)
    made = {}
    for given_input in onnx.load(path, load_external_data=False).graph.input:
        tensor = given_input.type.tensor_type
        shape = [dim.dim_value or size for dim in tensor.shape.dim]
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        made[given_input.name] = np.asarray(random.integers(0, 2, shape), dtype)
    return made


def run(path, size=3):
    return session(path).run(None, feeds(path, size))


def reference(path, size=3):
    return ReferenceEvaluator(onnx.load(path)).run(None, feeds(path, size))


def interface(path):
    graph = onnx.load(path, load_external_data=False).graph
    return [helper.printable_value_info(each) for each in (*graph.input, *graph.output)]
