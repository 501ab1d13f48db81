"""Run a model with the optimizer off, and search for sizes at which it works."""

import math
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from onnx import NodeProto, ValueInfoProto

from diagnostics.lab.inside import graphs
from diagnostics.lab.inside.dimensions import Axis, Role, Sizes
from diagnostics.lab.inside.engine import Engine, EngineFailure, Session, Values
from diagnostics.lab.inside.flatten import flatten, name_nodes
from diagnostics.lab.inside.inputs import InputMaker, NoInputsError
from diagnostics.lab.inside.skeleton import Skeleton, small_array
from diagnostics.lab.inside.stand_ins import stand_in_names
from diagnostics.lab.inside.taint import Taint

_MOST_RUNS = 120
_MOST_ELEMENTS = 1 << 22  # In inputs of a size that is only a guess.
_LARGEST_SIZE = 1 << 20
_LARGEST_BATCH = 128  # To guess at. One that a Reshape asks for is tried in any case.
_TAKE_SHAPES = {"Reshape", "Resize", "Expand", "Concat"}
# Sizes that real networks are built for, or are the least that their strides and windows need.
_COMMON_SIZES = {
    Role.BATCH: (1,),
    Role.LENGTH: (1, 16, 64, 512, 4096),
    Role.PAST: (0, 1),
    Role.SPATIAL: (32, 28, 3, 1),
    Role.WIDTH: (1,),
}
_IMAGE_SIZES = (224, 256, 384, 640)
_NODE_NAME = re.compile(r"Name:'(node\d+)'")
_SOURCE_PLACE = re.compile(r"\.(?:cc|h|cu):\d+|Name:'node\d+'|\] : \d+ :")
_NUMBER = re.compile(r"(?<![\w.])\d{1,7}\b")
_SHAPE = re.compile(r"\{(-?\d{1,9}(?:,-?\d{1,9}){0,15})\}")


@dataclass(frozen=True)
class Stop:
    """Where a run failed."""

    position: int  # In the main graph; -1 if the error names no node.
    node: NodeProto | None  # The innermost one that the error names.
    message: str


class PlainModel:
    """A model flattened and run as written, so that errors name nodes that are in the file."""

    def __init__(self, original: Skeleton, engine: Engine, maker: InputMaker) -> None:
        self.model = flatten(original)
        self.maker = maker
        self._engine = engine
        self._positions = name_nodes(self.model.proto)
        walk = graphs.walk(self.model.proto.graph)
        self._nodes = {node.name: node for graph, _ in walk for node in graph.node}
        self._session: Session | None = None
        self._stops: dict[tuple[int, ...], Stop | None] = {}
        self._deadline = time.monotonic() + engine.seconds

    @cached_property
    def taint(self) -> Taint:
        graph = self.model.proto.graph
        return Taint(graph, [value.name for value in self.maker.inputs], stand_in_names(graph))

    def close(self) -> None:
        if self._session:
            self._session.close()

    def run(self, feeds: Mapping[str, Any]) -> Values:
        if not (self._session and self._session.is_alive):
            self.close()
            self._session = None
            self._session = self._engine.load(self.model, optimize=False)
        return self._session.run(feeds)

    def stop_with(self, feeds: Mapping[str, Any]) -> Stop | None:
        """None if it runs to the end."""
        try:
            self.run(feeds)
        except EngineFailure as failure:
            names = [name for name in _NODE_NAME.findall(failure.message) if name in self._nodes]
            if not names:
                return Stop(-1, None, failure.message)
            return Stop(self._positions[names[0]], self._nodes[names[-1]], failure.message)
        return None

    def stop_at(self, sizes: Sizes) -> Stop | None:
        key = tuple(self.maker.dimensions.complete(sizes).values())
        if key not in self._stops:
            try:
                self._stops[key] = self.stop_with(self.maker.feeds(sizes))
            except NoInputsError as error:
                self._stops[key] = Stop(-1, None, str(error))
        return self._stops[key]

    def values_before(self, position: int, *feeds: Mapping[str, Any]) -> list[Values]:
        """For each set of inputs, all that the node depends on. Large values keep only a shape."""
        part = self.model.copy()
        graph = part.proto.graph
        graphs.replace_nodes(graph, graphs.ancestors(graph.node, position))
        names = [name for node in graph.node for name in node.output if name]
        if not names:
            return [dict(each) for each in feeds]
        del graph.output[:], graph.value_info[:]
        graph.output.extend(ValueInfoProto(name=name) for name in names)
        with self._engine.load(part, optimize=False) as session:
            return [{**each, **session.run(each, shapes_only=True)} for each in feeds]

    def working_sizes(self, start: Sizes) -> Sizes | None:
        """Keeps each change of size that lets the run get further."""
        sizes, stop = start, self.stop_at(start)
        while stop:
            if stop.node is None:
                return None
            for changes in self._changes(sizes, stop):
                if len(self._stops) >= _MOST_RUNS or time.monotonic() > self._deadline:
                    return None
                changed = self.maker.dimensions.resized(sizes, changes)
                if self._elements(changed) > max(_MOST_ELEMENTS, 4 * self._elements(start)):
                    continue
                later = self.stop_at(changed)
                if later is None or later.position > stop.position:
                    sizes, stop = changed, later
                    break
            else:
                return None
        # The batch may have been changed along with the size that mattered.
        axes = self.maker.dimensions.axes
        batch = {key: size for key, size in start.items() if axes[key].role is Role.BATCH}
        usual = self.maker.dimensions.resized(sizes, batch)
        return sizes if self.stop_at(usual) else usual

    def _elements(self, sizes: Sizes) -> int:
        return sum(map(math.prod, self.maker.dimensions.shapes(sizes).values()))

    def _changes(self, sizes: Sizes, stop: Stop) -> Iterator[Sizes]:
        """The likeliest first. Size 1 comes late: it broadcasts, and so hides a frozen size."""
        groups = self.maker.dimensions.groups()
        message = _SOURCE_PLACE.sub("", stop.message)
        yield _as_requested(message, sizes, groups)
        numbers = [n for n in map(int, _NUMBER.findall(message)) if 1 < n <= _LARGEST_SIZE]
        numbers = list(dict.fromkeys(reversed(numbers)))[:6]
        batch = next((group for group in groups if group[0].role is Role.BATCH), [])
        others = [group for group in groups if group is not batch]
        named = [group for group in groups if sizes[group[0].key] in numbers]
        for group, size in product(named, numbers):
            if group is not batch or size <= _LARGEST_BATCH:
                yield _set(group, size)
        yield _set(batch, 1)
        for held in self._held_sizes(stop):
            yield _set(batch, held[0]) if 1 < held[0] <= _LARGEST_BATCH else {}
            for group in (group for group in others if len(group) == 2 <= len(held)):
                if all(1 < size <= _LARGEST_SIZE for size in held[-2:]):  # A height and a width.
                    yield {axis.key: size for axis, size in zip(group, held[-2:], strict=True)}
        for group in others:
            role = group[0].role
            images = _IMAGE_SIZES if role is Role.SPATIAL else ()
            for size in (*images, *numbers, *_COMMON_SIZES[role]):
                yield _set(group, size)
        yield from (_set(batch, size) for size in numbers if size <= _LARGEST_BATCH)
        for group, size in product(others, numbers):
            yield _set(group, size) | _set(batch, 1)
            yield _set(group, size + 1)  # An index needs one more.
            yield _set(group, size * 2)  # A stride has halved it.
        for group, size in product(others, numbers):
            yield from ({axis.key: size} for axis in group[:4])

    def _held_sizes(self, stop: Stop) -> list[tuple[int, ...]]:
        """The constant shapes that lead up to a failure, nearest first."""
        nodes = self.model.proto.graph.node
        constants = graphs.constants(self.model.proto.graph)
        held = [tuple(constants[n].dims) for n in nodes[stop.position].input if n in constants]
        for node in reversed(graphs.ancestors(nodes, stop.position)):
            for name in node.input if node.op_type in _TAKE_SHAPES else ():
                array = small_array(constants.get(name))
                if array is not None and array.dtype.kind == "i" and array.ndim == 1:
                    held.append(tuple(map(int, array[:8])))
        return [sizes for sizes in dict.fromkeys(held) if sizes][:8]


def _set(group: Sequence[Axis], size: int) -> dict[str, int]:
    return {axis.key: size for axis in group}


def _as_requested(message: str, sizes: Sizes, groups: Sequence[Sequence[Axis]]) -> Sizes:
    """Where an error sets two shapes side by side, swap our sizes in one for those in the other."""
    shapes = [list(map(int, found.split(","))) for found in _SHAPE.findall(message)[-2:]]
    # A -1 may take up any number of axes, and then the two do not line up.
    lines_up = len(shapes) == 2 and (-1 not in shapes[1][:-1] or len(shapes[0]) <= len(shapes[1]))
    swaps = dict(zip(*shapes, strict=False)) if lines_up else {}
    return {
        axis.key: swaps[sizes[axis.key]]
        for group in groups
        for axis in group
        if 0 < swaps.get(sizes[axis.key], 0) <= _LARGEST_SIZE
    }
