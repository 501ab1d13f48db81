"""Drop the recorded shapes and types, which no longer match what the nodes compute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagnostics.fixes.repairs.repair import Job, Repair, Stage
from diagnostics.fixes.repairs.script import Edit, fill
from diagnostics.fixes.repairs.typed_edit import INFER

_SCRIPT = """
    for graph in model.graphs():
        for value in graph.initializers.values():
            value.dtype, value.shape = value.const_value.dtype, value.const_value.shape
    for node in $nodes:
        for value in node.outputs:
            $forget
    $infer
"""
_INNER_ONLY = "if value not in model.graph.outputs:\n    value.type = value.shape = None"
_NODES = "model.graph.all_nodes()"
_WITH_FUNCTIONS = f"[*{_NODES}, *(n for f in model.functions.values() for n in f.all_nodes())]"


@dataclass(frozen=True)
class RefreshAnnotations(Repair):
    """With `outputs`, what the model declares of its outputs is inferred afresh as well."""

    outputs: bool = False

    stage = Stage.TYPES

    @property
    def advice(self) -> str:
        return "Drop the stale shapes and types, and infer them again."

    @property
    def interface_change(self) -> str:
        return "The outputs are then declared as they are computed." if self.outputs else ""

    def variants(self) -> Sequence[Repair]:
        return (self,) if self.outputs else (self, replace(self, outputs=True))

    def actions(self, job: Job) -> Sequence[Edit]:
        script = fill(
            _SCRIPT,
            nodes=_NODES if job.functions is False else _WITH_FUNCTIONS,
            forget="value.type = value.shape = None" if self.outputs else _INNER_ONLY,
            infer=INFER,
        )
        return [Edit("onnx_ir", script, passes=("ShapeInferencePass",))]
