"""A graph, and the questions that it answers."""

import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from gpubfs import _native
from gpubfs._columns import Array, refuse_sets
from gpubfs._ids import Ids, Vertices
from gpubfs._native import DeviceArray
from gpubfs._table import Table

Depths: TypeAlias = NDArray[np.int32]
T = TypeVar("T")

_NO_LIMIT = 2**32 - 1
_NO_VERTICES = np.empty(0, np.uint32)
_NO_LIMITS = _native.Limits(_NO_LIMIT, _NO_VERTICES, _NO_VERTICES)


class Graph:
    """A graph that is ready to search, from `gpubfs.read`, `gpubfs.from_edges` and the like.

    It never changes, and any threads may use it at once. A depth counts edges, and is -1 for what
    is not reached. Vertices go in and come out as ids, and an id that the graph lacks is a
    `KeyError`. Where a method takes several, it also takes one.

    Most methods take these options:

    max_depth : int, optional
        Whatever is further away is not reached.
    avoid : ids, optional
        Vertices that no path may pass. A source or a target must not be among them.
    avoid_edges : pairs of ids, optional
        Edges that no path may follow, in the graph's own direction.
    reverse : bool
        Follow edges backwards, to find what can reach the sources.
    """

    _placed: _native.Graph
    _ids: Ids

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError("make a graph with gpubfs.read, gpubfs.from_edges or the like")

    @property
    def vertex_count(self) -> int:
        """The number of vertices. A grid's blocked cells count too."""
        return self._placed.vertex_count

    @property
    def arc_count(self) -> int:
        """The number of edges, where an undirected one counts twice.

        Lists that are taken as they are keep their self-loops, each once: those of `from_csr`,
        `from_networkx`, and `from_scipy` without `undirected`.
        """
        return self._placed.arc_count

    @property
    def directed(self) -> bool:
        """Whether an edge leads one way only."""
        return self._placed.directed

    @property
    def device(self) -> str:
        """Where the graph is: "cpu", or "gpu:0" and so on."""
        return "cpu" if self._placed.gpu is None else f"gpu:{self._placed.gpu}"

    @property
    def fallback_reason(self) -> str | None:
        """Why `device="auto"` chose the CPU, if it did."""
        return self._placed.fallback_reason

    @cached_property
    def ids(self) -> Array:
        """The id of every vertex, in the order of `depths`. The array is read-only."""
        ids = self._ids.take(np.arange(self.vertex_count, dtype=np.uint32))
        ids.flags.writeable = False
        return ids

    def index(self, ids: Any) -> Any:
        """The position in `Graph.ids` of one id, or an array of those of several."""
        self._refuse_sets(ids=ids)
        positions = self._ids.find_even_blocked(ids, "ids").astype(np.intp)
        return int(positions[0]) if self._ids.is_one(ids) else positions

    def __contains__(self, id: Any) -> bool:
        try:
            self._ids.find_one(id, "id")
        except (KeyError, TypeError, ValueError):
            return False
        return True

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        size = f"{self.vertex_count:,} vertices, {self.arc_count:,} arcs"
        return f"<gpubfs.Graph: {size}, {kind}, on {self.device}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a gpubfs.Graph cannot be pickled or copied; threads can share one")

    @overload
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: Literal[False] = False,
        on_device: Literal[False] = False,
    ) -> Depths: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: Literal[True],
        on_device: Literal[False] = False,
    ) -> tuple[Depths, Depths]: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: Literal[False] = False,
        on_device: Literal[True],
    ) -> DeviceArray: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: Literal[True],
        on_device: Literal[True],
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: bool = False,
        on_device: bool = False,
    ) -> Any: ...
    def depths(
        self,
        sources: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
        return_parents: bool = False,
        on_device: bool = False,
    ) -> Any:
        """The depth of every vertex from the nearest of the sources.

        Parameters
        ----------
        return_parents : bool
            Also return each vertex's parent, as a position in `ids`, or -1. A source is its own.
        on_device : bool
            Leave the results on the GPU, as `DeviceArray`s.

        Returns
        -------
        An int32 array in the order of `ids`, or in the shape of a grid; or that and the parents.
        """
        vertices = self._ids.find(sources, "sources")
        limits = self._limits(max_depth, avoid, avoid_edges)
        question = (vertices, limits, bool(reverse))
        if return_parents and self.vertex_count > 2**31:
            raise ValueError("the parents of so many vertices do not fit int32; use search()")
        if on_device:
            if self._placed.gpu is None:
                reason = self.fallback_reason or 'it was made with device="cpu"'
                raise ValueError(f"on_device=True needs a graph on a GPU, and {reason}")
            array = self._placed.device_array(self._ids.shape)
            second = self._placed.device_array(self._ids.shape) if return_parents else None
            self._ask(_native.depths_into, *question, array, second)
            return array if second is None else (array, second)
        labels = self._ask(_native.depths, *question, bool(return_parents))
        arrays = [
            each.view(np.int32).reshape(self._ids.shape) for each in labels if each is not None
        ]
        return tuple(arrays) if return_parents else arrays[0]

    def search(
        self,
        sources: Any,
        *,
        targets: Any = None,
        parents: bool = False,
        nearest_source: bool = False,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
    ) -> Table:
        """One search from all the sources at once. Its cost follows what it reaches.

        Parameters
        ----------
        targets : ids, optional
            Stop when the first level that holds one of them is complete.
        parents : bool
            Add the column `parent`. A source is its own. Of several, any may be given.
        nearest_source : bool
            Add the column `source`: the nearest, or of equally near ones the first in `ids`.

        Returns
        -------
        The columns `vertex` and `depth`, for the reached vertices, by depth and then as in `ids`.
        """
        vertices, level_sizes, *labels = self._ask(
            _native.visits,
            self._ids.find(sources, "sources"),
            None if targets is None else self._ids.find(targets, "targets"),
            self._limits(max_depth, avoid, avoid_edges),
            bool(reverse),
            (bool(parents), bool(nearest_source)),
        )
        depths = np.arange(len(level_sizes), dtype=np.int32).repeat(level_sizes)
        named = zip(("parent", "source"), labels, strict=True)
        extra = {name: self._ids.take(label) for name, label in named if label is not None}
        return self._table(vertex=self._ids.take(vertices), depth=depths, **extra)

    def path(
        self,
        sources: Any,
        targets: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
    ) -> Array | None:
        """The ids on one shortest path from any of the sources to any of the targets, or None."""
        starts, ends = self._ids.find(sources, "sources"), self._ids.find(targets, "targets")
        limits = self._limits(max_depth, avoid, avoid_edges)
        if len(starts) == len(ends) == 1:
            path = self._ask(_native.path, int(starts[0]), int(ends[0]), limits)
        else:
            path = self._ask(_native.nearest_path, starts, ends, limits)
        return None if path is None else self._ids.take(path)

    def all_paths(
        self,
        source: Any,
        target: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
    ) -> Iterator[Array]:
        """Every shortest path between two vertices. Each is made only when it is asked for."""
        paths = self._all_paths(source, target, self._limits(max_depth, avoid, avoid_edges))
        return map(self._ids.take, paths)

    def count_paths(
        self,
        source: Any,
        target: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
    ) -> int:
        """The exact number of shortest paths between two vertices, without listing them."""
        paths = self._all_paths(source, target, self._limits(max_depth, avoid, avoid_edges))
        return int(Decimal(paths.count()))  # `int` alone refuses text of more than 4,300 digits.

    @overload
    def distances(
        self,
        sources: Any,
        targets: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        return_paths: Literal[False] = False,
    ) -> Depths: ...
    @overload
    def distances(
        self,
        sources: Any,
        targets: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        return_paths: Literal[True],
    ) -> tuple[Depths, list[Array | None]]: ...
    @overload
    def distances(
        self,
        sources: Any,
        targets: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        return_paths: bool,
    ) -> Any: ...
    def distances(
        self,
        sources: Any,
        targets: Any,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        return_paths: bool = False,
    ) -> Any:
        """The distance from each source to the target in the same position.

        A single id on one side is paired with all on the other.

        Parameters
        ----------
        return_paths : bool
            Also return a list with each pair's path, or None.

        Returns
        -------
        An int32 array with an element for each pair; or that and the paths.
        """
        starts, ends = self._ids.find(sources, "sources"), self._ids.find(targets, "targets")
        self._refuse_sets(sources=sources, targets=targets)
        if len(starts) != len(ends) and not (
            self._ids.is_one(sources) or self._ids.is_one(targets)
        ):
            raise ValueError(
                f"pairs need as many sources as targets, and there are {len(starts)} and "
                f"{len(ends)}; distance_matrix() takes every source with every target"
            )
        pairs = np.stack(np.broadcast_arrays(starts, ends), axis=1).ravel()
        limits = self._limits(max_depth, avoid, avoid_edges)
        depths, (vertices, lengths) = self._ask(_native.pairs, pairs, limits, bool(return_paths))
        if not return_paths:
            return depths.view(np.int32)
        paths = np.split(self._ids.take(vertices), lengths.cumsum(dtype=np.intp))[:-1]
        return depths.view(np.int32), [path if len(path) else None for path in paths]

    def distance_matrix(
        self,
        sources: Any,
        targets: Any = None,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
    ) -> Depths:
        """An int32 array with a row for each source, and a column for each target or all `ids`."""
        self._refuse_sets(sources=sources, targets=targets)
        starts = self._ids.find(sources, "sources")
        limits = self._limits(max_depth, avoid, avoid_edges)
        if targets is None:
            matrix = np.empty((len(starts), self.vertex_count), np.uint32)
            self._ask(_native.depth_matrix, starts, limits, matrix)
        else:
            ends = self._ids.find(targets, "targets")
            matrix = np.empty((len(starts), len(ends)), np.uint32)
            self._ask(_native.pair_matrix, starts, ends, limits, matrix)
        return matrix.view(np.int32)

    def batch(
        self,
        sources: Any = None,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
    ) -> Table:
        """Sums up a search from each source, by default from every vertex that is not avoided.

        Returns
        -------
        A row for each source, in the order given, with the columns `source`, `reached` (itself
        included), `max_depth`, `depth_sum`, `closeness` and `harmonic`. The two centralities use
        distances from the source; those of NetworkX are the ones with `reverse=True`. Closeness
        is scaled by `vertex_count`, which includes what is blocked or avoided.
        """
        limits = self._limits(max_depth, avoid, avoid_edges)
        vertices = self._each_source(sources, limits)
        counts, centralities = self._ask(_native.batch, vertices, limits, bool(reverse))
        return self._table(
            source=self._ids.take(vertices),
            reached=counts[0::3].astype(np.int64),
            max_depth=counts[1::3].astype(np.int32),
            depth_sum=counts[2::3].astype(np.int64),
            closeness=centralities[0::2].copy(),
            harmonic=centralities[1::2].copy(),
        )

    def neighborhoods(
        self,
        sources: Any = None,
        *,
        max_depth: int | None = None,
        avoid: Any = None,
        avoid_edges: Any = None,
        reverse: bool = False,
    ) -> Table:
        """Lists what a search from each source reaches. The sources are as for `batch`.

        Returns
        -------
        The columns `source`, `vertex` and `depth`: each source's rows in turn, as from `search`.
        """
        limits = self._limits(max_depth, avoid, avoid_edges)
        starts = self._each_source(sources, limits)
        levels, level_counts = self._ask(_native.neighborhoods, starts, limits, bool(reverse))
        vertices, level_sizes = levels
        first_levels = level_counts.cumsum(dtype=np.int64) - level_counts
        depths = np.arange(len(level_sizes)) - first_levels.repeat(level_counts)
        return self._table(
            source=self._ids.take(starts.repeat(level_counts).repeat(level_sizes)),
            vertex=self._ids.take(vertices),
            depth=depths.astype(np.int32).repeat(level_sizes),
        )

    def components(self) -> Table:
        """The connected components, or the weakly connected ones of a directed graph.

        Returns
        -------
        The columns `vertex` and `component`, in the order of `ids`, without a grid's blocked
        cells. Components are numbered from 0 as they first appear.
        """
        vertices = self._ids.all_vertices()
        labels = _native.components(self._placed)[vertices]
        return self._table(vertex=self._ids.take(vertices), component=labels.astype(np.int64))

    def diameter(self) -> int:
        """The greatest distance within the largest component of an undirected graph, exactly."""
        return _native.diameter(self._placed)

    def _all_paths(self, source: Any, target: Any, limits: _native.Limits) -> _native.Paths:
        ends = self._ids.find_one(source, "source"), self._ids.find_one(target, "target")
        return self._ask(_native.all_paths, *ends, limits)

    def _refuse_sets(self, **given: Any) -> None:
        """Where an answer is told from the next by its position alone. A node may be a set."""
        for name, ids in given.items():
            if not (isinstance(ids, frozenset) and self._ids.is_one(ids)):
                refuse_sets(**{name: ids})

    def _each_source(self, sources: Any, limits: _native.Limits) -> Vertices:
        if sources is not None:
            return self._ids.find(sources, "sources")
        vertices = self._ids.all_vertices()
        return vertices[~np.isin(vertices, limits.avoid)]

    def _limits(self, max_depth: int | None, avoid: Any, avoid_edges: Any) -> _native.Limits:
        if max_depth is None and avoid is None and avoid_edges is None:
            return _NO_LIMITS
        depth = _NO_LIMIT if max_depth is None else _whole_depth(max_depth)
        return _native.Limits(
            depth,
            _NO_VERTICES if avoid is None else self._ids.find_even_blocked(avoid, "avoid"),
            _NO_VERTICES
            if avoid_edges is None
            else self._ids.find_edges(avoid_edges, "avoid_edges"),
        )

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        try:
            return question(self._placed, *arguments)
        except _native.AvoidedError as error:
            name = self._ids.name(error.args[0])
            raise ValueError(f"{name!r} is avoided, so it cannot be a source or a target") from None

    def _table(self, **columns: Array) -> Table:
        table = Table(columns)
        table._frame_type, table._ids_are_text = self._ids.frame_type, self._ids.are_text
        return table


def _whole_depth(max_depth: int) -> int:
    try:
        depth = operator.index(max_depth)
    except TypeError:
        raise TypeError(f"max_depth must be an integer or None, not {max_depth!r}") from None
    if depth < 0:
        raise ValueError(f"max_depth must be at least 0, not {depth}")
    return min(depth, _NO_LIMIT)


def assemble(placed: _native.Graph, ids: Ids) -> Graph:
    graph = object.__new__(Graph)
    graph._placed, graph._ids = placed, ids
    return graph
