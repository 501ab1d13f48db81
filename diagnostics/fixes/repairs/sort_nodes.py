"""Put each node after the nodes that feed it."""

from collections.abc import Sequence
from dataclasses import dataclass

from diagnostics.fixes.repairs.repair import Job, Repair, Stage
from diagnostics.fixes.repairs.script import Edit

_GRAPH = "model.graph.sort()"  # Also sorts the bodies of If, Loop and Scan.
_FUNCTIONS = "for function in model.functions.values():\n    function.sort()"


@dataclass(frozen=True)
class SortNodes(Repair):
    stage = Stage.ORDER

    @property
    def advice(self) -> str:
        return "Sort the nodes, in subgraphs too."

    def actions(self, job: Job) -> Sequence[Edit]:
        return [Edit("onnx_ir", _GRAPH if job.functions is False else f"{_GRAPH}\n{_FUNCTIONS}")]
