"""Rename nodes, or values, that share a name."""

from collections.abc import Sequence
from dataclasses import dataclass

from diagnostics.fixes.repairs.repair import Job, Repair, Stage
from diagnostics.fixes.repairs.script import Edit, fill

# onnx-ir refuses to load a graph that writes a name twice, so this one edits the protobuf.
_VALUES = """
    numbers = itertools.count(1)

    def rename(nodes, current):
        writes = collections.Counter(name for node in nodes for name in node.output)
        for node in nodes:
            node.input[:] = [current.get(name, name) for name in node.input]
            for body in [attribute.g for attribute in node.attribute if attribute.HasField("g")]:
                inner = rename(body.node, current | given(body))
                for output in body.output:
                    output.name = inner.get(output.name, output.name)
            for i, name in enumerate(node.output):
                writes[name] -= 1
                if name and (writes[name] or current.get(name) == name):
                    node.output[i] = f"{name}__{next(numbers)}"
                current[name] = node.output[i]
        return current

    def given(graph):
        return {value.name: value.name for value in [*graph.input, *graph.initializer]}

    rename(model.graph.node, given(model.graph))
    $functions
"""
_FUNCTIONS = """\
for function in model.functions:
    rename(function.node, {name: name for name in function.input})"""


@dataclass(frozen=True)
class UniqueNodeNames(Repair):
    stage = Stage.ORDER

    @property
    def advice(self) -> str:
        return "Give each node a name of its own."

    def actions(self, job: Job) -> Sequence[Edit]:
        return [Edit("onnx_ir", "NameFixPass()(model)", passes=("NameFixPass",))]


@dataclass(frozen=True)
class UniqueValueNames(Repair):
    stage = Stage.VALUE_NAMES

    @property
    def advice(self) -> str:
        return (
            "Give each value a name of its own; a node then reads the last value written before it."
        )

    def actions(self, job: Job) -> Sequence[Edit]:
        script = fill(_VALUES, functions="" if job.functions is False else _FUNCTIONS)
        return [Edit("onnx", script, ("import collections", "import itertools"))]
