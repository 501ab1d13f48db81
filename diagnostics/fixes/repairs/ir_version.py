"""Stamp a model with an older IR version."""

from collections.abc import Sequence
from dataclasses import dataclass

from diagnostics.fixes.repairs.repair import Job, Repair
from diagnostics.fixes.repairs.script import Edit, literal


@dataclass(frozen=True)
class SetIrVersion(Repair):
    version: int

    @property
    def advice(self) -> str:
        return f"Lower the model's IR version to {self.version}."

    def actions(self, job: Job) -> Sequence[Edit]:
        return [Edit("onnx", f"model.ir_version = {literal(self.version)}")]
