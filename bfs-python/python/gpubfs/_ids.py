"""Translates between the user's ids and the library's vertex numbers."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpubfs._columns import Array, FrameType, objects, read_column

Vertices: TypeAlias = NDArray[np.uint32]


class Ids(ABC):
    """The ids of a graph. Every array of vertices that it returns is new and contiguous."""

    are_text = False

    def __init__(self, shape: tuple[int, ...], frame_type: FrameType | None = None) -> None:
        #: That of an array with an element for each vertex.
        self.shape = shape
        self.frame_type = frame_type

    @abstractmethod
    def take(self, vertices: Vertices) -> Array:
        """The id of each vertex."""

    @abstractmethod
    def _positions(self, values: Array) -> Array:
        """The vertex of each integer or text, or -1."""

    def name(self, vertex: int) -> object:
        """One id, as a Python object."""
        return self.take(np.array([vertex], np.uint32)).tolist()[0]

    def all_vertices(self) -> Vertices:
        """Those that can be searched from."""
        return np.arange(self.shape[0], dtype=np.uint32)

    def is_one(self, ids: Any) -> bool:
        """Whether this is one id, rather than several."""
        return isinstance(ids, str | bytes) or not isinstance(ids, Iterable) or _is_0d(ids)

    def find(self, ids: Any, name: str) -> Vertices:
        """The vertices of one id or several. `name` is for errors."""
        if self.is_one(ids):
            ids = [ids.item() if _is_0d(ids) else ids]
        column = read_column(ids, name)
        values = column.array()
        positions = self._positions(values)
        if (positions < 0).any():
            self._refuse_missing(column.expand(values)[column.expand(positions) < 0], name)
        return column.expand(positions.astype(np.uint32))

    def find_even_blocked(self, ids: Any, name: str) -> Vertices:
        return self.find(ids, name)

    def find_one(self, id: Any, name: str) -> int:
        if not self.is_one(id):
            raise TypeError(f"{name} must be one id")
        return int(self.find(id, name)[0])

    def find_edges(self, edges: Any, name: str) -> Vertices:
        """The two ends of each edge in turn."""
        ends = _ends_of_pairs(edges)
        if ends is None or self.is_one(ends):
            raise ValueError(f"{name} must be a list of pairs of ids, such as [(source, target)]")
        return self.find_even_blocked(ends, name)

    def _refuse_missing(self, missing: Array, name: str) -> NoReturn:
        message = f"there is no vertex {missing[:1].tolist()[0]!r} in the graph"
        if len(missing) > 1:
            message += f", which lacks {len(missing)} of the ids in {name}"
        raise KeyError(f"{message}: {self._describe()}")

    def _describe(self) -> str:
        if self.shape[0] == 0:
            return "it has no vertices"
        first, last = self.name(0), self.name(self.shape[0] - 1)
        return f"its {self.shape[0]} ids run from {first!r} to {last!r}"


def _ends_of_pairs(edges: Any) -> Any:
    if hasattr(edges, "__array__"):
        array = np.asarray(edges)
        if array.size == 0 or array.shape[1:2] == (2,):
            return array.reshape(-1, *array.shape[2:])
    elif isinstance(edges, Iterable):
        pairs = list(edges)
        if all(isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2 for pair in pairs):
            return list(chain.from_iterable(pairs))
    return None


def _is_0d(value: Any) -> bool:
    return getattr(value, "ndim", None) == 0


def _within(values: Array, lowest: int, highest: int) -> Array:
    """Which values are integers in that range. The comparison is exact for every type."""
    if len(values) == 0 or isinstance(values[0], str):
        return np.zeros(len(values), bool)
    if values.dtype != object:
        limits = np.iinfo(values.dtype)
        lowest, highest = max(lowest, limits.min), min(highest, limits.max)
        if lowest > highest:
            return np.zeros(len(values), bool)
    bounds = np.array([lowest, highest], values.dtype)
    return np.asarray((values >= bounds[:1]) & (values <= bounds[1:]))


class RangeIds(Ids):
    """Consecutive integers that fit int64, which take no memory."""

    def __init__(self, first: int, count: int) -> None:
        super().__init__((count,))
        self._first = first

    def take(self, vertices: Vertices) -> Array:
        return np.add(vertices, self._first, dtype=np.int64)

    def find(self, ids: Any, name: str) -> Vertices:
        # A search on a GPU can take less time than the general way.
        if type(ids) is not bool and isinstance(ids, int | np.integer):
            vertex = int(ids) - self._first
            if 0 <= vertex < self.shape[0]:
                return np.array([vertex], np.uint32)
        return super().find(ids, name)

    def _positions(self, values: Array) -> Array:
        found = _within(values, self._first, self._first + self.shape[0] - 1)
        positions = np.full(len(values), -1)
        positions[found] = values[found].astype(np.int64) - self._first
        return positions


class IntegerIds(Ids):
    """Ascending integers, at least one."""

    def __init__(self, ids: Array, frame_type: FrameType | None = None) -> None:
        super().__init__(ids.shape, frame_type)
        self._ids = ids

    def take(self, vertices: Vertices) -> Array:
        return self._ids[vertices]

    def _positions(self, values: Array) -> Array:
        in_range = _within(values, int(self._ids[0]), int(self._ids[-1]))
        wanted = values[in_range].astype(self._ids.dtype)
        places = self._ids.searchsorted(wanted)
        positions = np.full(len(values), -1)
        positions[in_range] = np.where(self._ids[places] == wanted, places, -1)
        return positions


class HashedIds(Ids):
    """Objects, such as integers that no type of NumPy's holds."""

    def __init__(self, ids: Array, frame_type: FrameType | None = None) -> None:
        super().__init__(ids.shape, frame_type)
        self._ids = ids

    @cached_property
    def vertex_of(self) -> dict[Hashable, int]:
        return dict(zip(self._ids.tolist(), range(len(self._ids)), strict=True))

    def take(self, vertices: Vertices) -> Array:
        return self._ids[vertices]

    def _positions(self, values: Array) -> Array:
        return np.fromiter(map(self.vertex_of.get, values.tolist(), repeat(-1)), np.int64)


class TextIds(HashedIds):
    are_text = True


class AscendingTextIds(TextIds):
    """Text in which a few ids are found sooner than the dictionary of all could be made."""

    #: Bisecting takes about as long as adding so many ids to the dictionary.
    _BISECTION_COST = 16

    def _positions(self, values: Array) -> Array:
        if "vertex_of" in vars(self) or len(values) * self._BISECTION_COST > len(self._ids):
            return super()._positions(values)
        return np.fromiter(map(self._bisect, values.tolist()), np.int64)

    def _bisect(self, id: object) -> int:
        if not isinstance(id, str):
            return -1
        place = bisect_left(self._ids, id, hi=len(self._ids) - 1, key=str)
        return place if str(self._ids[place]) == id else -1


class NodeIds(HashedIds):
    """NetworkX's nodes, which are any hashable objects, in its order."""

    @cached_property
    def _has_tuples(self) -> bool:
        return any(isinstance(node, tuple) for node in self.vertex_of)

    def is_one(self, ids: Any) -> bool:
        try:
            is_like_a_node = isinstance(ids, tuple) and len(ids) > 0 and self._has_tuples
            return is_like_a_node or ids in self.vertex_of or super().is_one(ids)
        except TypeError:
            return False

    def find(self, ids: Any, name: str) -> Vertices:
        nodes = objects([ids] if self.is_one(ids) else ids)
        positions = self._positions(nodes)
        if (positions < 0).any():
            self._refuse_missing(nodes[positions < 0], name)
        return positions.astype(np.uint32)


class CellIds(Ids):
    """A grid's cells, each named by its index in the array."""

    def __init__(self, is_open: NDArray[np.bool_]) -> None:
        super().__init__(is_open.shape)
        self._is_open = is_open.reshape(-1)

    def take(self, vertices: Vertices) -> Array:
        if len(vertices) == 0:
            return np.empty((0, len(self.shape)), np.int64)
        return np.stack(np.unravel_index(vertices, self.shape), axis=-1)

    def name(self, vertex: int) -> object:
        return tuple(map(int, np.unravel_index(vertex, self.shape)))

    def all_vertices(self) -> Vertices:
        return np.flatnonzero(self._is_open).astype(np.uint32)

    def is_one(self, ids: Any) -> bool:
        return bool(np.shape(ids) == (len(self.shape),))

    def find(self, ids: Any, name: str) -> Vertices:
        vertices = self.find_even_blocked(ids, name)
        blocked = vertices[~self._is_open[vertices]]
        if len(blocked):
            raise KeyError(f"the cell {self.name(blocked[0])} is blocked")
        return vertices

    def find_even_blocked(self, ids: Any, name: str) -> Vertices:
        if isinstance(ids, tuple) and any(getattr(each, "ndim", 0) for each in ids):
            raise TypeError(
                f"{name} is a tuple of arrays, which may be cells or, as from np.where, axes; "
                "give np.argwhere(mask), or a list of cells"
            )
        is_listed = hasattr(ids, "__array__") or not isinstance(ids, Iterable)
        cells = np.asarray(ids if is_listed else list(ids))
        if cells.size == 0:
            return np.empty(0, np.uint32)
        index = "(layer, row, column)" if len(self.shape) == 3 else "(row, column)"
        if cells.dtype.kind not in "iu":
            raise TypeError(f"{name} must be cells, each {index} in integers")
        if cells.ndim not in (1, 2) or cells.shape[-1] != len(self.shape):
            raise ValueError(f"{name} must be cells, each {index}, and has shape {cells.shape}")
        cells = np.atleast_2d(cells)
        outside = cells[((cells < 0) | (cells >= self.shape)).any(axis=1)]
        if len(outside):
            cell = tuple(outside[0].tolist())
            raise KeyError(f"there is no cell {cell} in a grid of shape {self.shape}")
        return self._positions(cells).astype(np.uint32)

    def _positions(self, values: Array) -> Array:
        return np.asarray(np.ravel_multi_index(tuple(values.astype(np.intp).T), self.shape))
