"""Give each node's inputs one floating-point type, as a float16 conversion may fail to."""

from collections.abc import Sequence
from dataclasses import dataclass

from diagnostics.fixes.repairs.repair import Job, Repair, Stage
from diagnostics.fixes.repairs.script import Edit, fill
from diagnostics.fixes.repairs.to_float32 import ToFloat32
from diagnostics.fixes.repairs.typed_edit import INFER, inlined

# Inference gives a result the type of the first operand. Casting the other operands to that type
# therefore changes no type downstream, and one pass is enough.
_SCRIPT = """
    floats = (ir.DataType.FLOAT16, ir.DataType.BFLOAT16, ir.DataType.FLOAT, ir.DataType.DOUBLE)
    declared = [(value.dtype, value.shape) for value in model.graph.outputs]
    for node in model.graph.all_nodes():
        if node.op_type == "Cast" and node.outputs[0].dtype == ir.DataType.FLOAT16:
            node.attributes["to"] = ir.AttrInt64("to", ir.DataType.FLOAT16)
        for value in node.outputs:
            if value.dtype in floats:
                value.type = value.shape = None
    $infer

    for node in [node for node in model.graph.all_nodes() if onnx.defs.has(node.op_type)]:
        formal, bound = onnx.defs.get_schema(node.op_type).inputs, {}
        for i, value in enumerate(node.inputs):
            kind = formal[min(i, len(formal) - 1)]
            if value and value.dtype in floats and kind.is_homogeneous:
                if value.dtype != (to := bound.setdefault(kind.type_str, value.dtype)):
                    node.prepend(cast := ir.node("Cast", [value], {"to": to}))
                    node.replace_input_with(i, cast.outputs[0])
    for i, (to, shape) in enumerate(declared):
        if (value := model.graph.outputs[i]).dtype not in (None, to):
            model.graph.append(cast := ir.node("Cast", [value], {"to": to}))
            cast.outputs[0].name, model.graph.outputs[i] = value.name, cast.outputs[0]
        model.graph.outputs[i].dtype, model.graph.outputs[i].shape = to, shape
    NameFixPass()(model)
"""


@dataclass(frozen=True)
class MatchFloatTypes(Repair):
    stage = Stage.TYPES

    @property
    def advice(self) -> str:
        return "Add a `Cast` wherever a node gets two floating-point types."

    def variants(self) -> Sequence[Repair]:
        return self, ToFloat32("float16"), ToFloat32("float64")

    def actions(self, job: Job) -> Sequence[Edit]:
        script = fill(_SCRIPT, infer=INFER)
        return [inlined(job, script, "NameFixPass", "ShapeInferencePass", imports=("import onnx",))]
