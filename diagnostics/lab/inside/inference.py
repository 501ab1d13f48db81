"""Work out every value's type from the operators alone, and compare it with what is declared."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from onnx import (
    GraphProto,
    ModelProto,
    TensorProto,
    TypeProto,
    ValueInfoProto,
    defs,
    helper,
    shape_inference,
)

from diagnostics.facts.model import Dimension
from diagnostics.lab.inside import graphs

defs.has("Add")  # ONNX builds its schemas on first use: once here, rather than in every fork.


class ValueType(NamedTuple):
    """Plain values: a protobuf wrapper for each of 100,000 values would take a hundred MB."""

    dtype: str
    shape: tuple[Dimension, ...] | None
    serialized: bytes

    @property
    def proto(self) -> TypeProto:
        return TypeProto.FromString(self.serialized)


@dataclass(frozen=True)
class TypedGraph:
    graph: GraphProto
    scope: str
    types: MutableMapping[str, ValueType]  # Inferred, else declared; outer values included.
    declared: dict[str, ValueType]  # This graph's annotations and outputs, as in the file.
    constants: MutableMapping[str, TensorProto]  # Outer ones included.

    def type_of(self, name: str) -> str:
        known = self.types.get(name)
        return known.dtype if known else ""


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
    twins = (graph for graph, _ in graphs.walk((_infer(model) if infer else model).graph))

    def visit(graph: GraphProto, scope: str, outer: TypedGraph | None) -> Iterator[TypedGraph]:
        twin = next(twins)
        declared = dict(_types_of(graph.value_info, graph.output))
        inferred = _types_of(twin.value_info, twin.output, twin.input)
        types = declared | {name: known for name, known in inferred if known.dtype}
        inputs = {value.name for value in graph.input}
        for tensor in graph.initializer:
            if tensor.name not in inputs:
                proto = helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
                types[tensor.name] = _plain(proto)
        constants = graphs.constants(graph)
        typed = TypedGraph(
            graph,
            scope,
            ChainMap(types, outer.types) if outer else types,
            declared,
            ChainMap(constants, outer.constants) if outer else constants,
        )
        yield typed
        for node in graph.node:
            for attribute, inner in graphs.subgraphs(node):
                yield from visit(inner, graphs.inner_scope(scope, node, attribute), typed)

    return list(visit(model.graph, "", None))


def _plain(proto: TypeProto) -> ValueType:
    return ValueType(graphs.type_name(proto), graphs.shape_of(proto), proto.SerializeToString())


def _types_of(*lists: Iterable[ValueInfoProto]) -> Iterator[tuple[str, ValueType]]:
    seen: dict[bytes, ValueType] = {}  # Most values share their type with many others.
    for values in lists:
        for value in values:
            key = value.type.SerializeToString()
            if key not in seen:
                seen[key] = _plain(value.type)
            yield value.name, seen[key]


def _infer(model: ModelProto) -> ModelProto:
    try:
        return shape_inference.infer_shapes(_without_annotations(model))
    except Exception:  # Its C++ raises many types. The declared types are then all that is known.
        return model


def _without_annotations(model: ModelProto) -> bytes:
    """ONNX's inference lets an annotation win over the truth.

    So it is shown only those that it cannot do without: of operators that it does not know.
    """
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
    return bytes(bare.SerializeToString())
