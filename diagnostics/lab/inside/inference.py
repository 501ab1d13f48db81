"""Work out every value's type from the operators alone, and compare it with what is declared."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from onnx import GraphProto, ModelProto, TensorProto, TypeProto, defs, helper, shape_inference

from diagnostics.lab.inside import graphs


@dataclass(frozen=True)
class TypedGraph:
    graph: GraphProto
    scope: str
    types: Mapping[str, TypeProto]  # Inferred, else declared; outer values included.
    declared: Mapping[str, TypeProto]  # This graph's annotations and outputs, as in the file.
    constants: Mapping[str, TensorProto]  # Outer ones included.

    def type_of(self, name: str) -> str:
        proto = self.types.get(name)
        return "" if proto is None else graphs.type_name(proto)


@cache
def schema_of(domain: str, op: str, opset: int | None) -> defs.OpSchema | None:
    if opset is None or not 0 < opset < 1 << 31:
        return None
    try:
        return defs.get_schema(op, opset, domain)
    except defs.SchemaError:
        return None


def typed_graphs(model: ModelProto, *, infer: bool = True) -> list[TypedGraph]:
    """One entry for each graph of a flattened model, in the order of `graphs.walk`."""
    own = [graph for graph, _ in graphs.walk(model.graph)]
    inferred = [graph for graph, _ in graphs.walk(_infer(model).graph)] if infer else own
    twins = iter(inferred)

    def visit(graph: GraphProto, scope: str, outer: TypedGraph | None) -> Iterator[TypedGraph]:
        twin = next(twins)
        declared = {value.name: value.type for value in (*graph.value_info, *graph.output)}
        types = dict(declared)
        for value in (*twin.value_info, *twin.output, *twin.input):
            if graphs.type_name(value.type):
                types[value.name] = value.type
        inputs = {value.name for value in graph.input}
        for tensor in graph.initializer:
            if tensor.name not in inputs:
                types[tensor.name] = helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
        constants = graphs.constants(graph)
        typed = TypedGraph(
            graph,
            scope,
            ChainMap(types, outer.types) if outer else types,  # type: ignore[arg-type]
            declared,
            ChainMap(constants, outer.constants) if outer else constants,  # type: ignore[arg-type]
        )
        yield typed
        for node in graph.node:
            for attribute, inner in graphs.subgraphs(node):
                yield from visit(inner, graphs.inner_scope(scope, node, attribute), typed)

    return list(visit(model.graph, "", None))


def _infer(model: ModelProto) -> ModelProto:
    """ONNX's inference lets an annotation win over the truth, so it is shown none that it can
    do without: only those of operators that it does not know."""
    bare = ModelProto()
    bare.CopyFrom(model)
    opsets = graphs.opsets_of(model)
    for graph, _ in graphs.walk(bare.graph):
        foreign: set[str] = set()
        for node in graph.node:
            domain = graphs.domain_of(node.domain)
            if schema_of(domain, node.op_type, opsets.get(domain)) is None:
                foreign.update(node.output)
        kept = GraphProto(value_info=[info for info in graph.value_info if info.name in foreign])
        del graph.value_info[:]
        graph.value_info.extend(kept.value_info)
        given = graphs.given_names(graph)
        for output in graph.output:
            if output.name not in foreign and output.name not in given:
                output.ClearField("type")
    try:
        return shape_inference.infer_shapes(bare)
    except Exception:  # Its C++ raises many types. The declared types are then all that is known.
        return model
