"""NetworkX's distances, paths, traversals and components."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

import networkx as nx
import numpy as np

from gpubfs._columns import Array
from gpubfs._networkx.converted import FUNCTIONS, Lengths, Node, convert, offered, require
from gpubfs._scope import NO_LIMIT


def _max_depth(cutoff: float | None) -> int:
    return NO_LIMIT if cutoff is None else math.ceil(min(max(0, cutoff), NO_LIMIT))


def _lengths(G: Any, node: Node, cutoff: float | None = None, reverse: bool = False) -> Lengths:
    require(node in G)
    return convert(G, reverse).lengths([node], _max_depth(cutoff))


@offered
def single_source_shortest_path_length(G: Any, source: Node, cutoff: Any = None) -> Lengths:
    return _lengths(G, source, cutoff)


@offered
def single_target_shortest_path_length(G: Any, target: Node, cutoff: Any = None) -> Lengths:
    return _lengths(G, target, cutoff, reverse=True)


@offered
def all_pairs_shortest_path_length(G: Any, cutoff: Any = None) -> Iterator[tuple[Node, Lengths]]:
    # The caller may change the graph between two answers. Only NetworkX's own classes are sure to
    # clear their cache then.
    converted, depth = None, _max_depth(cutoff)
    if type(G).__module__.startswith("networkx.classes."):
        with suppress(NotImplementedError):
            converted = convert(G)
    cache = getattr(getattr(G, "_graph", G), "__networkx_cache__", None)
    mark = None if cache is None else cache.setdefault("gpubfs_unchanged", [])
    for node in G:
        if converted and (cache is None or cache.get("gpubfs_unchanged") is mark):
            yield node, converted.lengths([node], depth)
        else:
            yield node, nx.single_source_shortest_path_length(G, node, cutoff, backend="networkx")


@offered
def shortest_path_length(
    G: Any, source: Node = None, target: Node = None, method: str = "dijkstra"
) -> Any:
    require(method in ("dijkstra", "bellman-ford"))
    if source is None and target is None:
        return all_pairs_shortest_path_length(G)
    if source is None:
        return _lengths(G, target, reverse=True)
    if target is None:
        return _lengths(G, source)
    return len(bidirectional_shortest_path(G, source, target)) - 1


def _path(G: Any, source: Node, target: Node) -> list[Node] | None:
    require(source in G and target in G)
    converted = convert(G)
    path = converted.graph.path(*converted.vertices([source, target]))
    return None if path is None else [converted.nodes[vertex] for vertex in path.tolist()]


@offered
def bidirectional_shortest_path(G: Any, source: Node, target: Node) -> list[Node]:
    if path := _path(G, source, target):
        return path
    raise nx.NetworkXNoPath(f"No path between {source} and {target}.")


@offered
def has_path(G: Any, source: Node, target: Node) -> bool:
    return _path(G, source, target) is not None


@offered
def bfs_layers(G: Any, sources: Any) -> Iterator[list[Node]]:
    sources = [sources] if sources in G else list(set(sources))
    for source in sources:
        if source not in G:
            raise nx.NetworkXError(f"The node {source} is not in the graph.")
    lengths = convert(G).lengths(sources)
    yield from (list(layer) for _, layer in groupby(lengths, lengths.get))


@offered
def descendants(G: Any, source: Node) -> set[Node]:
    return set(islice(_lengths(G, source), 1, None))


@offered
def ancestors(G: Any, source: Node) -> set[Node]:
    return set(islice(_lengths(G, source, reverse=True), 1, None))


@offered
def descendants_at_distance(G: Any, source: Node, distance: float) -> set[Node]:
    return {node for node, depth in _lengths(G, source, distance).items() if depth == distance}


@offered
def node_connected_component(G: Any, n: Node) -> set[Node]:
    return set(iter(_lengths(G, n)))


def _components(G: Any) -> Array:
    return convert(G).graph.components()["component"]


@offered
def connected_components(G: Any) -> Iterator[set[Node]]:
    converted = convert(G)
    labels = converted.graph.components()["component"]
    nodes = map(converted.nodes.__getitem__, labels.argsort(kind="stable").tolist())
    parts = (islice(nodes, size) for size in np.bincount(labels).tolist())
    if G.is_directed():
        return map(set, parts)
    # The order in which a set is filled can show in the order in which it is read.
    return (set(iter(converted.lengths(list(part)[:1]))) for part in parts)


@offered
def number_connected_components(G: Any) -> int:
    return int(_components(G).max()) + 1


@offered
def is_connected(G: Any) -> bool:
    return not _components(G).any()


FUNCTIONS["weakly_connected_components"] = connected_components
FUNCTIONS["number_weakly_connected_components"] = number_connected_components
FUNCTIONS["is_weakly_connected"] = is_connected
