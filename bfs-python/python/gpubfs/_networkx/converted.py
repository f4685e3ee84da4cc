"""A NetworkX graph's copy, which is checked against the graph each time that it is used."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from gpubfs import _native
from gpubfs._create import csr_of_nodes
from gpubfs._graph import Graph, assemble
from gpubfs._scope import NO_LIMIT

Node: TypeAlias = Hashable
Lengths: TypeAlias = dict[Node, int]
F = TypeVar("F", bound=Callable[..., Any])

#: Each has NetworkX's name, and those of its parameters that it can honour.
FUNCTIONS: dict[str, Callable[..., Any]] = {}

#: The ways in which NetworkX's algorithms read a graph.
_READERS = {"adjacency", "adj", "succ", "pred", "neighbors", "successors", "predecessors"}
_READERS |= {"__getitem__", "__iter__", "__len__", "__contains__"}


def offered(function: F) -> F:
    FUNCTIONS[function.__name__] = function
    return function


class Faulty(Exception):
    """The call is left to NetworkX, for its own error."""


def require(condition: object) -> None:
    if not condition:
        raise Faulty


def refuse_unreadable(G: Any) -> None:
    for kind in type(G).__mro__:
        if kind.__module__.startswith("networkx.classes."):
            return
        if overridden := _READERS & vars(kind).keys():
            raise NotImplementedError(f"{kind.__name__} has its own {min(overridden)}")
    raise NotImplementedError(f"{type(G).__name__} is not a NetworkX graph")


class Converted:
    """It holds no reference to its graph. A vertex is a position in `nodes`."""

    def __init__(self, G: Any, adjacency: Any) -> None:
        self.nodes = list(G)
        self.vertex_of = dict(zip(self.nodes, range(len(self.nodes)), strict=True))
        try:
            csr = csr_of_nodes(adjacency, self.vertex_of, not G.is_directed())
            self.walker = _native.Walker(csr)
        except (KeyError, ValueError) as error:
            raise NotImplementedError("the graph's lists disagree with one another") from error
        dicts = _dicts(G, adjacency)
        self._lengths = np.fromiter(map(len, dicts), np.uint64)
        self._keys = list(chain.from_iterable(dicts))

    def __reduce__(self) -> tuple[Any, ...]:
        # A graph is pickled with its cache, and must load where gpubfs is not installed.
        return type(None), ()

    def describes(self, G: Any, adjacency: Any) -> bool:
        """NetworkX misses some changes: one that raises part way, and a subclass's own."""
        dicts = _dicts(G, adjacency)
        return bool(dicts) and _native.have_keys(dicts, self._lengths, self._keys)

    @cached_property
    def graph(self) -> Graph:
        return assemble(self.walker.graph())

    def vertices(self, nodes: Iterable[Node]) -> list[int]:
        return list(map(self.vertex_of.__getitem__, nodes))

    def lengths(self, sources: Iterable[Node], max_depth: int = NO_LIMIT) -> Lengths:
        """In NetworkX's own order."""
        return self.walker.lengths(self.nodes, self.vertices(sources), max_depth)


def _dicts(G: Any, adjacency: Any) -> list[Any]:
    """All that a conversion depends on; or nothing if it is filtered, and cannot be checked."""
    return [G._node, adjacency, *adjacency.values()] if type(adjacency) is dict else []


def cache_key(G: Any, reverse: bool) -> str:
    return "gpubfs_reverse" if reverse and G.is_directed() else "gpubfs"


def convert(G: Any, reverse: bool = False) -> Converted:
    """With `reverse`, from the lists of predecessors."""
    adjacency = G._pred if reverse and G.is_directed() else G._adj
    cache, key = getattr(G, "__networkx_cache__", None), cache_key(G, reverse)
    if cache is None or not nx.config.cache_converted_graphs:
        return Converted(G, adjacency)
    kept: Converted | None = cache.get(key)
    if kept and kept.describes(G, adjacency):
        return kept
    if kept:  # Whatever else was noted of the graph is stale too.
        for note in [each for each in cache if str(each).startswith("gpubfs")]:
            del cache[note]
    kept = cache[key] = Converted(G, adjacency)
    return kept
