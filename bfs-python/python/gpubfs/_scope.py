"""The options that every question takes."""

import operator
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

import numpy as np

from gpubfs import _native
from gpubfs._ids import ABSENT, Ids, Vertices

T = TypeVar("T")

NO_LIMIT = 2**32 - 1
_NO_VERTICES = np.empty(0, np.uint32)


class Options(TypedDict, total=False):
    """`Graph` describes them."""

    max_depth: int | None
    avoid: Any
    avoid_edges: Any
    reverse: bool
    skip_absent: bool


class Scope:
    """One question's options, by which it finds its ids and is asked."""

    def __init__(self, placed: _native.Graph, ids: Ids, options: Options) -> None:
        for name in options.keys() - Options.__optional_keys__:
            raise TypeError(f"there is no option {name!r}; see help(gpubfs.Graph)")
        self._ids = ids
        self._skips = bool(options.get("skip_absent"))
        self.avoided = edges = _NO_VERTICES
        if options.get("avoid") is not None:
            self.avoided = ids.find_even_blocked(options["avoid"], "avoid", self._skips)
            self.avoided = self.avoided[self.avoided != ABSENT]
        if options.get("avoid_edges") is not None:
            edges = self._edges(placed, options["avoid_edges"])
        depth, reverse = _whole_depth(options.get("max_depth")), bool(options.get("reverse"))
        self._native = _native.Scope(placed, depth, reverse, self.avoided, edges)

    def each(self, ids: Any, name: str) -> Vertices:
        """For an answer that goes by position: `ABSENT` stands for an id that is skipped."""
        return self._ids.find(ids, name, self._skips)

    def some(self, ids: Any, name: str) -> Vertices:
        """Without the ids that are skipped, which must not be all."""
        vertices = self.each(ids, name)
        if self._skips and len(vertices):
            vertices = vertices[vertices != ABSENT]
            if not len(vertices):
                raise KeyError(f"the graph lacks every id in {name}")
        return vertices

    def one(self, id: Any, name: str) -> int:
        if not self._ids.is_one(id):
            raise TypeError(f"{name} must be one id")
        return int(self.some(id, name)[0])

    def some_or_all(self, sources: Any) -> Vertices:
        if sources is not None:
            return self.some(sources, "sources")
        vertices = self._ids.all_vertices()
        return vertices[~np.isin(vertices, self.avoided)]

    def given_or_drawn(
        self, sources: Any, sample: int | None, seed: int
    ) -> Vertices | tuple[int, int] | None:
        """Some sources, or the size and the seed of a sample, or None for all."""
        if sample is None:
            return None if sources is None else self.some(sources, "sources")
        if sources is not None:
            raise ValueError("give sources or a sample, and not both")
        if operator.index(sample) < 1:
            raise ValueError(f"sample must be at least 1, not {sample}")
        return min(sample, _native.MAX_VERTICES), checked_seed(seed)

    def ask(self, question: Callable[..., T], *arguments: object) -> T:
        try:
            return question(self._native, *arguments)
        except _native.AvoidedError as error:
            name = self._ids.name(error.args[0])
            raise ValueError(f"{name!r} is avoided, so it cannot be a source or a target") from None

    def _edges(self, placed: _native.Graph, given: Any) -> Vertices:
        edges = self._ids.find_edges(given, "avoid_edges", self._skips)
        edges = edges.compress((edges != ABSENT).all(axis=1), axis=0)
        if not self._skips and (absent := placed.absent_edges(edges.ravel())):
            start, end = map(self._ids.name, edges[absent[0]].tolist())
            kind = "directed graph" if placed.directed else "graph"
            others = f", which lacks {len(absent)} of avoid_edges" if len(absent) > 1 else ""
            raise KeyError(f"there is no edge from {start!r} to {end!r} in the {kind}{others}")
        return edges.ravel()


def checked_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    return seed


def _whole_depth(max_depth: int | None) -> int:
    try:
        depth = NO_LIMIT if max_depth is None else operator.index(max_depth)
    except TypeError:
        raise TypeError(f"max_depth must be an integer or None, not {max_depth!r}") from None
    if depth < 0:
        raise ValueError(f"max_depth must be at least 0, not {depth}")
    return min(depth, NO_LIMIT)
