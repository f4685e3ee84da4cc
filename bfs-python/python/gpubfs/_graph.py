"""A graph, and the questions that it answers."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from gpubfs import _native
from gpubfs._columns import Array, refuse_sets
from gpubfs._ids import ABSENT, Ids, own_ids
from gpubfs._native import DeviceArray
from gpubfs._scope import Options, Scope
from gpubfs._table import Table

Depths: TypeAlias = NDArray[np.int32]

#: How the names begin that NetworkX's functions first ask of a graph.
_NETWORKX_NAMES = ("is_", "number_of_", "node", "edge", "degree", "adj", "_adj", "order", "size")


class Graph:
    """A graph that is ready to search, from `gpubfs.read`, `gpubfs.from_edges` and the like.

    It never changes, and any threads may use it at once. A depth counts edges, and is -1 for what
    is not reached. Vertices go in and come out as ids, and an id that the graph lacks is a
    `KeyError`. Where a method takes several, it also takes one.

    Methods that have `**options` take these:

    max_depth : int, optional
        Whatever is further away is not reached.
    avoid : ids, optional
        Vertices that no path may pass. A source or a target must not be among them.
    avoid_edges : pairs of ids, optional
        Edges that no path may follow, in the graph's own direction. The graph must have them.
    reverse : bool
        Follow edges backwards, to find what can reach the sources.
    skip_absent : bool
        Pass over the ids and the edges that the graph lacks, if a source and a target are left.
        In `distances` and `distance_matrix` they keep their places, and are not reached.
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
        """Where the graph is: "cpu", or "gpu:0" and so on. Asking ends a small graph's wait."""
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
            return self._ids.is_one(id) and self._ids.find(id, "id", True).item() != ABSENT
        except (TypeError, ValueError):
            return False

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        size = f"{self.vertex_count:,} vertices, {self.arc_count:,} arcs"
        return f"<gpubfs.Graph: {size}, {kind}, on {self.device}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a gpubfs.Graph cannot be pickled or copied; threads can share one")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            advice = "a gpubfs.Graph is not a NetworkX graph; use its own methods, or an nx.Graph"
            if name == "__networkx_backend__":
                raise TypeError(advice)
            absent = f"'Graph' object has no attribute {name!r}"
            raise AttributeError(
                advice if name.startswith(_NETWORKX_NAMES) else absent, name=name, obj=self
            )

    @overload
    def depths(
        self,
        sources: Any,
        *,
        return_parents: Literal[False] = False,
        on_device: Literal[False] = False,
        **options: Unpack[Options],
    ) -> Depths: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        return_parents: Literal[True],
        on_device: Literal[False] = False,
        **options: Unpack[Options],
    ) -> tuple[Depths, Depths]: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        return_parents: Literal[False] = False,
        on_device: Literal[True],
        **options: Unpack[Options],
    ) -> DeviceArray: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        return_parents: Literal[True],
        on_device: Literal[True],
        **options: Unpack[Options],
    ) -> tuple[DeviceArray, DeviceArray]: ...
    @overload
    def depths(
        self,
        sources: Any,
        *,
        return_parents: bool = False,
        on_device: bool = False,
        **options: Unpack[Options],
    ) -> Any: ...
    def depths(
        self,
        sources: Any,
        *,
        return_parents: bool = False,
        on_device: bool = False,
        **options: Unpack[Options],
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
        scope = self._scope(options)
        question = (scope.some(sources, "sources"), bool(return_parents))
        if return_parents and self.vertex_count > 2**31:
            raise ValueError("the parents of so many vertices do not fit int32; use search()")
        if on_device:
            if self._placed.gpu is None:
                reason = self.fallback_reason or 'it was made with device="cpu"'
                raise ValueError(f"on_device=True needs a graph on a GPU, and {reason}")
            labels = scope.ask(_native.device_depths, *question, self._ids.shape)
            return labels if return_parents else labels[0]
        found = (each for each in scope.ask(_native.depths, *question) if each is not None)
        arrays = [each.view(np.int32).reshape(self._ids.shape) for each in found]
        return tuple(arrays) if return_parents else arrays[0]

    def search(
        self,
        sources: Any,
        *,
        targets: Any = None,
        parents: bool = False,
        nearest_source: bool = False,
        **options: Unpack[Options],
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
        scope = self._scope(options)
        vertices, level_sizes, *labels = scope.ask(
            _native.visits,
            scope.some(sources, "sources"),
            None if targets is None else scope.some(targets, "targets"),
            bool(parents),
            bool(nearest_source),
        )
        depths = np.arange(len(level_sizes), dtype=np.int32).repeat(level_sizes)
        named = zip(("parent", "source"), labels, strict=True)
        extra = {name: self._ids.take(label) for name, label in named if label is not None}
        return self._table(vertex=self._ids.take(vertices), depth=depths, **extra)

    def path(self, sources: Any, targets: Any, **options: Unpack[Options]) -> Array | None:
        """The ids on one shortest path from any of the sources to any of the targets, or None."""
        scope = self._scope(options)
        starts, ends = scope.some(sources, "sources"), scope.some(targets, "targets")
        path = scope.ask(_native.path, starts, ends)
        return None if path is None else self._ids.take(path)

    def all_paths(self, source: Any, target: Any, **options: Unpack[Options]) -> Iterator[Array]:
        """Every shortest path between two vertices. Each is made only when it is asked for."""
        return map(self._ids.take, self._all_paths(source, target, options))

    def count_paths(self, source: Any, target: Any, **options: Unpack[Options]) -> int:
        """The exact number of shortest paths between two vertices, without listing them."""
        paths = self._all_paths(source, target, options)
        return int(Decimal(paths.count()))  # `int` alone refuses text of more than 4,300 digits.

    @overload
    def distances(
        self,
        sources: Any,
        targets: Any,
        *,
        return_paths: Literal[False] = False,
        **options: Unpack[Options],
    ) -> Depths: ...
    @overload
    def distances(
        self, sources: Any, targets: Any, *, return_paths: Literal[True], **options: Unpack[Options]
    ) -> tuple[Depths, list[Array | None]]: ...
    @overload
    def distances(
        self, sources: Any, targets: Any, *, return_paths: bool, **options: Unpack[Options]
    ) -> Any: ...
    def distances(
        self, sources: Any, targets: Any, *, return_paths: bool = False, **options: Unpack[Options]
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
        scope = self._scope(options)
        starts, ends = scope.each(sources, "sources"), scope.each(targets, "targets")
        self._refuse_sets(sources=sources, targets=targets)
        has_one = self._ids.is_one(sources) or self._ids.is_one(targets)
        if len(starts) != len(ends) and not has_one:
            raise ValueError(
                f"pairs need as many sources as targets, and there are {len(starts)} and "
                f"{len(ends)}; distance_matrix() takes every source with every target"
            )
        pairs = np.stack(np.broadcast_arrays(starts, ends), axis=1)
        asked = (pairs != ABSENT).all(axis=1)
        depths = np.full(len(pairs), ABSENT, np.uint32)
        depths[asked], vertices = scope.ask(_native.pairs, pairs[asked].ravel(), bool(return_paths))
        found = depths.view(np.int32)
        if not return_paths:
            return found
        paths = np.split(self._ids.take(vertices), (found + 1).cumsum(dtype=np.intp))[:-1]
        return found, [path if len(path) else None for path in paths]

    def distance_matrix(
        self, sources: Any, targets: Any = None, **options: Unpack[Options]
    ) -> Depths:
        """An int32 array with a row for each source, and a column for each target or all `ids`."""
        self._refuse_sets(sources=sources, targets=targets)
        scope = self._scope(options)
        starts = scope.each(sources, "sources")
        ends = None if targets is None else scope.each(targets, "targets")
        rows = starts != ABSENT
        columns = np.ones(self.vertex_count, bool) if ends is None else ends != ABSENT
        matrix = np.empty((np.count_nonzero(rows), np.count_nonzero(columns)), np.uint32)
        scope.ask(_native.matrix, starts[rows], None if ends is None else ends[columns], matrix)
        if matrix.shape != (len(rows), len(columns)):
            matrix, found = np.full((len(rows), len(columns)), ABSENT, np.uint32), matrix
            matrix[np.ix_(rows, columns)] = found
        return matrix.view(np.int32)

    def batch(self, sources: Any = None, **options: Unpack[Options]) -> Table:
        """Sums up a search from each source, by default from every vertex that is not avoided.

        Returns
        -------
        A row for each source, in the order given, with the columns `source`, `reached` (itself
        included), `max_depth`, `depth_sum`, `closeness` and `harmonic`. The two centralities use
        distances from the source; those of NetworkX are the ones with `reverse=True`. Closeness
        counts only the vertices that are neither blocked nor avoided.
        """
        scope = self._scope(options)
        vertices = scope.some_or_all(sources)
        counts, centralities = scope.ask(_native.batch, vertices)
        return self._table(
            source=self._ids.take(vertices),
            reached=counts[0::3].astype(np.int64),
            max_depth=counts[1::3].astype(np.int32),
            depth_sum=counts[2::3].astype(np.int64),
            closeness=centralities[0::2].copy(),
            harmonic=centralities[1::2].copy(),
        )

    def neighborhoods(self, sources: Any = None, **options: Unpack[Options]) -> Table:
        """Lists what a search from each source reaches. The sources are as for `batch`.

        Returns
        -------
        The columns `source`, `vertex` and `depth`: each source's rows in turn, as from `search`.
        """
        scope = self._scope(options)
        starts = scope.some_or_all(sources)
        vertices, level_sizes, level_counts = scope.ask(_native.neighborhoods, starts)
        first_levels = level_counts.cumsum(dtype=np.int64) - level_counts
        depths = np.arange(len(level_sizes)) - first_levels.repeat(level_counts)
        return self._table(
            source=self._ids.take(starts.repeat(level_counts).repeat(level_sizes)),
            vertex=self._ids.take(vertices),
            depth=depths.astype(np.int32).repeat(level_sizes),
        )

    def betweenness(
        self,
        sources: Any = None,
        *,
        sample: int | None = None,
        seed: int = 1,
        normalized: bool = True,
        endpoints: bool = False,
        **options: Unpack[Options],
    ) -> Table:
        """How much of all shortest paths runs through each vertex, as NetworkX defines it.

        Parameters
        ----------
        sources : ids, optional
            Give only the share of the paths from these, so that shares add up to the whole.
        sample, seed : int, optional
            Estimate the whole from so many random sources.
        normalized : bool
            Divide by the number of pairs.
        endpoints : bool
            Count a path for its two ends too.

        Returns
        -------
        The columns `vertex` and `betweenness`, in the order of `ids`, without what is blocked or
        avoided.
        """
        scope = self._scope(options)
        starts, vertices = scope.given_or_drawn(sources, sample, seed), scope.some_or_all(None)
        scores = scope.ask(_native.betweenness, starts, False, bool(endpoints), bool(normalized))[0]
        return self._table(vertex=self._ids.take(vertices), betweenness=scores[vertices])

    def edge_betweenness(
        self,
        sources: Any = None,
        *,
        sample: int | None = None,
        seed: int = 1,
        normalized: bool = True,
        **options: Unpack[Options],
    ) -> Table:
        """As `betweenness`, for edges.

        Returns
        -------
        The columns `source`, `target` and `betweenness`, in the order of `ids`. An undirected edge
        is there once.
        """
        scope = self._scope(options)
        starts = scope.given_or_drawn(sources, sample, seed)
        _, ends, scores = scope.ask(_native.betweenness, starts, True, False, bool(normalized))
        source, target = self._ids.take(ends[0::2]), self._ids.take(ends[1::2])
        return self._table(source=source, target=target, betweenness=scores)

    def components(self) -> Table:
        """The connected components, or the weakly connected ones of a directed graph.

        Returns
        -------
        The columns `vertex` and `component`, in the order of `ids`, without a grid's blocked
        cells. Components are numbered from 0 as they first appear.
        """
        vertices = self._ids.all_vertices()
        labels = self._scope({}).ask(_native.components)[vertices]
        return self._table(vertex=self._ids.take(vertices), component=labels.astype(np.int64))

    def diameter(self) -> int:
        """The greatest distance between any two connected vertices of an undirected graph."""
        return self._scope({}).ask(_native.diameter)

    def _scope(self, options: Options) -> Scope:
        return Scope(self._placed, self._ids, options)

    def _all_paths(self, source: Any, target: Any, options: Options) -> _native.Paths:
        scope = self._scope(options)
        start, end = scope.one(source, "source"), scope.one(target, "target")
        return scope.ask(_native.all_paths, start, end)

    def _refuse_sets(self, **given: Any) -> None:
        """Where an answer is told from the next by its position alone. A node may be a set."""
        for name, ids in given.items():
            if not (isinstance(ids, frozenset) and self._ids.is_one(ids)):
                refuse_sets(**{name: ids})

    def _table(self, **columns: Array) -> Table:
        table = Table(columns)
        table._frame_type, table._ids_are_text = self._ids.frame_type, self._ids.are_text
        return table


def assemble(placed: _native.Graph, ids: Ids | None = None) -> Graph:
    graph = object.__new__(Graph)
    graph._placed, graph._ids = placed, ids or own_ids(placed)
    return graph
