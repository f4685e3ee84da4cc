"""Translates between the user's ids and the library's vertex numbers."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from itertools import chain, repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpubfs import _native
from gpubfs._columns import Array, FrameType, is_arrow, objects, plain, read_column

Vertices: TypeAlias = NDArray[np.uint32]

#: Stands for the vertex of an id that the graph lacks.
ABSENT = 2**32 - 1
#: So many integers are found one by one, which leaves ids that are on a GPU there.
_FEW_IDS = 16


class Ids(ABC):
    """The ids of a graph. Every array of vertices that it returns is new and contiguous."""

    #: That of an array with an element for each vertex.
    shape: tuple[int, ...]
    frame_type: FrameType | None = None
    are_text = False

    @abstractmethod
    def take(self, vertices: Vertices) -> Array:
        """The id of each vertex."""

    @abstractmethod
    def look_up(self, ids: Any, name: str) -> tuple[Vertices, Any]:
        """The vertex of each id, or `ABSENT`; and the ids by row. `name` is for errors."""

    def name(self, vertex: int) -> object:
        """One id, as a Python object."""
        return self.take(np.array([vertex], np.uint32)).tolist()[0]

    def all_vertices(self) -> Vertices:
        """Those that can be searched from."""
        return np.arange(self.shape[0], dtype=np.uint32)

    def is_one(self, ids: Any) -> bool:
        """Whether this is one id, rather than several."""
        if isinstance(ids, str | bytes) or getattr(ids, "ndim", None) == 0:
            return True
        return not (isinstance(ids, Iterable) or is_arrow(ids))

    def find(self, ids: Any, name: str, skip_absent: bool = False) -> Vertices:
        """The vertices of some sources or targets."""
        return self.find_even_blocked(ids, name, skip_absent)

    def find_even_blocked(self, ids: Any, name: str, skip_absent: bool = False) -> Vertices:
        vertices, rows = self.look_up(ids, name)
        if not skip_absent and len(absent := np.flatnonzero(vertices == ABSENT)):
            others = f", which lacks {len(absent)} of the ids in {name}" if len(absent) > 1 else ""
            raise KeyError(self._missing(rows[int(absent[0])], others))
        return vertices

    def find_edges(self, edges: Any, name: str, skip_absent: bool) -> Vertices:
        """The two ends of each edge, in a row."""
        ends = _ends_of_pairs(edges)
        if ends is None or self.is_one(ends):
            raise ValueError(f"{name} must be a list of pairs of ids, such as [(source, target)]")
        return self.find_even_blocked(ends, name, skip_absent).reshape(-1, 2)

    def _missing(self, id: Any, others: str) -> str:
        count = self.shape[0]
        ends = count and f"its {count} ids run from {self.name(0)!r} to {self.name(count - 1)!r}"
        id = id.item() if isinstance(id, np.generic) else plain(id)
        return f"there is no vertex {id!r} in the graph{others}: {ends or 'it has no vertices'}"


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


class LibraryIds(Ids):
    """Integers or text, which the library keeps. By default they are the numbers from 0."""

    def __init__(self, count: int, native: _native.Ids | None = None, dtype: Any = None) -> None:
        self.shape, self._native = (count,), native or _native.Ids(count)
        id_type = self._native.id_type
        self.are_text = id_type == "text"
        self._dtype = dtype or (object if id_type in ("text", "int128") else id_type)
        #: A file's text may be typed in another form of Unicode than the one that was kept.
        self.are_from_file = False
        self._texts: Array | None = None

    def take(self, vertices: Vertices) -> Array:
        # A large answer is likely to have others after it, and shares its strings with them.
        if self._texts is None and self.are_text and 2 * len(vertices) > self.shape[0]:
            self._texts = self._made(self.all_vertices())
        return self._made(vertices) if self._texts is None else self._texts[vertices]

    def _made(self, vertices: Vertices) -> Array:
        ids = self._native.take(np.ascontiguousarray(vertices))
        return (objects(ids) if isinstance(ids, list) else ids).astype(self._dtype, copy=False)

    def find(self, ids: Any, name: str, skip_absent: bool = False) -> Vertices:
        # A search on a GPU can take less time than the general way.
        is_integer = type(ids) is int or isinstance(ids, np.integer)
        if is_integer and (vertex := self._native.find_integer(int(ids))) != ABSENT:
            return np.array([vertex], np.uint32)
        return super().find(ids, name, skip_absent)

    def look_up(self, ids: Any, name: str) -> tuple[Vertices, Any]:
        column = read_column([plain(ids)] if self.is_one(ids) else ids, name)
        rows = column.values
        if column.is_wide or (len(column) <= _FEW_IDS and column.dtype.kind in "iu"):
            return np.fromiter(map(self._native.find_integer, rows.tolist()), np.uint32), rows
        vertices = self._native.find(column.chunks())
        if self.are_from_file and self.are_text and column.is_text:
            for row in np.flatnonzero(vertices == ABSENT).tolist():
                vertices[row] = self._native.find_spelt(plain(rows[row]))
        return vertices, rows


class ObjectIds(Ids):
    """Any hashable objects: NetworkX's nodes, or integers of more than 64 bits."""

    def __init__(self, ids: Iterable[Hashable]) -> None:
        self._ids = objects(ids)
        self.shape = self._ids.shape
        self.vertex_of = dict(zip(self._ids.tolist(), range(len(self._ids)), strict=True))
        self._has_tuples = any(issubclass(kind, tuple) for kind in set(map(type, self.vertex_of)))

    def take(self, vertices: Vertices) -> Array:
        return self._ids[vertices]

    def is_one(self, ids: Any) -> bool:
        try:
            is_like_a_node = isinstance(ids, tuple) and len(ids) > 0 and self._has_tuples
            return is_like_a_node or ids in self.vertex_of or super().is_one(ids)
        except TypeError:
            return super().is_one(ids)

    def look_up(self, ids: Any, name: str) -> tuple[Vertices, Any]:
        rows = list(map(plain, [ids] if self.is_one(ids) else ids))
        return np.fromiter(map(self.vertex_of.get, rows, repeat(ABSENT)), np.uint32), rows


class CellIds(Ids):
    """A grid's cells, each named by its index in the array."""

    def __init__(self, is_open: NDArray[np.bool_]) -> None:
        self.shape, self._is_open = is_open.shape, is_open.reshape(-1)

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

    def find(self, ids: Any, name: str, skip_absent: bool = False) -> Vertices:
        vertices = self.find_even_blocked(ids, name, skip_absent)
        inside = np.flatnonzero(vertices != ABSENT)
        blocked = inside[~self._is_open[vertices[inside]]]
        if len(blocked) and not skip_absent:
            raise KeyError(f"the cell {self.name(vertices[blocked[0]])} is blocked")
        vertices[blocked] = ABSENT
        return vertices

    def look_up(self, ids: Any, name: str) -> tuple[Vertices, Any]:
        if isinstance(ids, tuple) and any(getattr(each, "ndim", 0) for each in ids):
            raise TypeError(
                f"{name} is a tuple of arrays, which may be cells or, as from np.where, axes; "
                "give np.argwhere(mask), or a list of cells"
            )
        is_listed = hasattr(ids, "__array__") or not isinstance(ids, Iterable)
        cells = np.asarray(ids if is_listed else list(ids))
        if cells.size == 0:
            return np.empty(0, np.uint32), cells
        index = "(layer, row, column)" if len(self.shape) == 3 else "(row, column)"
        if cells.dtype.kind not in "iu":
            raise TypeError(f"{name} must be cells, each {index} in integers")
        if cells.ndim not in (1, 2) or cells.shape[-1] != len(self.shape):
            raise ValueError(f"{name} must be cells, each {index}, and has shape {cells.shape}")
        cells = np.atleast_2d(cells)
        inside = ((cells >= 0) & (cells < self.shape)).all(axis=1)
        vertices = np.full(len(cells), ABSENT, np.uint32)
        if inside.any():
            axes = tuple(cells[inside].astype(np.intp).T)
            vertices[inside] = np.ravel_multi_index(axes, self.shape)
        return vertices, cells

    def _missing(self, id: Any, others: str) -> str:
        return f"there is no cell {tuple(id.tolist())} in a grid of shape {self.shape}{others}"


def own_ids(graph: _native.Graph) -> Ids:
    """The vertex numbers, or a grid's cells."""
    if (grid := graph.open_cells()) is None:
        return LibraryIds(graph.vertex_count)
    is_open, (columns, rows, layers) = grid
    return CellIds(is_open.reshape((rows, columns) if layers == 1 else (layers, rows, columns)))
