"""Each function has the signature, the results and the errors of NetworkX's own."""

import math
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from gpubfs._columns import Array
from gpubfs._graph import Graph, assemble
from gpubfs._ids import RangeIds
from gpubfs._networkx.converted import Converted
from gpubfs._table import Table

Node: TypeAlias = Hashable
Lengths: TypeAlias = dict[Node, int]
F = TypeVar("F", bound=Callable[..., Any])

#: The most distances that are held at once, where the answer comes in parts.
PART_DISTANCES = 1 << 22

FUNCTIONS: dict[str, Callable[..., Any]] = {}


def _offered(function: F) -> F:
    FUNCTIONS[function.__name__] = function
    return function


def _require(G: Converted, node: Node, error: type[Exception], message: str) -> None:
    if node not in G.original:
        raise error(message.format(node))


def _as_dict(keys: Array, values: Array) -> dict[Node, Any]:
    return dict(zip(keys.tolist(), values.tolist(), strict=True))


def _max_depth(cutoff: float | None) -> int | None:
    return None if cutoff is None or cutoff == math.inf else math.ceil(max(0, cutoff))


def _parts(graph: Graph, nodes: list[Node]) -> Iterator[list[Node]]:
    size = max(1, PART_DISTANCES // max(1, graph.vertex_count))
    return (nodes[start : start + size] for start in range(0, len(nodes), size))


def _runs(values: Array, labels: Array) -> Iterator[list[Node]]:
    """Splits `values` by `labels`, which ascend from 0 and leave none out."""
    items, start = values.tolist(), 0
    for end in np.bincount(labels).cumsum().tolist():
        yield items[start:end]
        start = end


def _lengths(G: Converted, node: Node, cutoff: float | None, reverse: bool) -> Lengths:
    table = G.graph().search([node], max_depth=_max_depth(cutoff), reverse=reverse)
    return _as_dict(table["vertex"], table["depth"])


@_offered
def single_source_shortest_path_length(
    G: Converted, source: Node, cutoff: float | None = None
) -> Lengths:
    _require(G, source, nx.NodeNotFound, "Source {} is not in G")
    return _lengths(G, source, cutoff, reverse=False)


@_offered
def single_target_shortest_path_length(
    G: Converted, target: Node, cutoff: float | None = None
) -> Lengths:
    _require(G, target, nx.NodeNotFound, "Target {} is not in G")
    return _lengths(G, target, cutoff, reverse=True)


@_offered
def all_pairs_shortest_path_length(
    G: Converted, cutoff: float | None = None
) -> Iterator[tuple[Node, Lengths]]:
    graph = G.graph()
    for part in _parts(graph, list(G.original)):
        table = graph.neighborhoods(part, max_depth=_max_depth(cutoff))
        starts = np.flatnonzero(table["depth"] == 0)[1:]
        reached = map(_as_dict, np.split(table["vertex"], starts), np.split(table["depth"], starts))
        yield from zip(part, reached, strict=True)


@_offered
def shortest_path_length(
    G: Converted,
    source: Node = None,
    target: Node = None,
    weight: None = None,
    method: str = "dijkstra",
) -> Any:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")
    if source is None and target is None:
        return all_pairs_shortest_path_length(G)
    if source is None:
        _require(G, target, nx.NodeNotFound, "Source {} is not in G")
        return _lengths(G, target, None, reverse=True)
    if target is None:
        return single_source_shortest_path_length(G, source)
    return len(bidirectional_shortest_path(G, source, target)) - 1


def _path(G: Converted, source: Node, target: Node) -> Array | None:
    _require(G, source, nx.NodeNotFound, "Source {} is not in G")
    _require(G, target, nx.NodeNotFound, "Target {} is not in G")
    return G.graph().path([source], [target])


@_offered
def bidirectional_shortest_path(G: Converted, source: Node, target: Node) -> list[Node]:
    path = _path(G, source, target)
    if path is None:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    return list(path)


@_offered
def has_path(G: Converted, source: Node, target: Node) -> bool:
    return _path(G, source, target) is not None


@_offered
def bfs_layers(G: Converted, sources: Any) -> Iterator[list[Node]]:
    sources = [sources] if sources in G.original else list(set(sources))
    for source in sources:
        _require(G, source, nx.NetworkXError, "The node {} is not in the graph.")
    if sources:
        table = G.graph().search(sources)
        yield from _runs(table["vertex"], table["depth"])


def _relatives(G: Converted, source: Node, reverse: bool) -> set[Node]:
    kind = "digraph" if G.is_directed() else "graph"
    _require(G, source, nx.NetworkXError, f"The node {{}} is not in the {kind}.")
    return set(G.graph().search([source], reverse=reverse)["vertex"][1:].tolist())


@_offered
def descendants(G: Converted, source: Node) -> set[Node]:
    return _relatives(G, source, reverse=False)


@_offered
def ancestors(G: Converted, source: Node) -> set[Node]:
    return _relatives(G, source, reverse=True)


@_offered
def descendants_at_distance(G: Converted, source: Node, distance: float) -> set[Node]:
    _require(G, source, nx.NetworkXError, "The node {} is not in the graph.")
    table = G.graph().search([source], max_depth=_max_depth(distance))
    return set(table["vertex"][table["depth"] == distance].tolist())


def _searches_that_reach_all(graph: Graph, nodes: list[Node], message: str) -> Table:
    """One search each way tells whether the rest are worth running."""
    for reverse in {False, graph.directed and len(nodes) == graph.vertex_count}:
        if (graph.batch(nodes[:1], reverse=reverse)["reached"] < graph.vertex_count).any():
            raise nx.NetworkXError(message)
    table = graph.batch(nodes)
    if (table["reached"] < graph.vertex_count).any():
        raise nx.NetworkXError(message)
    return table


def _infinite_path(G: Converted) -> str:
    cause = "digraph is not strongly" if G.is_directed() else "graph is not"
    return f"Found infinite path length because the {cause} connected"


@_offered
def eccentricity(G: Converted, v: Any = None, sp: None = None, weight: None = None) -> Any:
    nodes = list(dict.fromkeys(G.original.nbunch_iter(v)))
    table = _searches_that_reach_all(G.graph(), nodes, _infinite_path(G))
    values = _as_dict(table["source"], table["max_depth"])
    return values[v] if v in G.original else values


@_offered
def diameter(G: Converted, e: None = None, usebounds: bool = False, weight: None = None) -> int:
    if G.is_directed() or len(G.original) == 0:
        return int(max(eccentricity(G).values()))
    graph = G.graph()
    if not _is_connected(graph):
        bounded = "Cannot compute metric because graph is not connected."
        raise nx.NetworkXError(bounded if usebounds is True else _infinite_path(G))
    return graph.diameter()


@_offered
def average_shortest_path_length(
    G: Converted, weight: None = None, method: str | None = None
) -> float:
    count = len(G.original)
    if count == 0:
        raise nx.NetworkXPointlessConcept(
            "the null graph has no paths, thus there is no average shortest path length"
        )
    if count == 1:
        return 0
    message = f"Graph is not {'strongly ' if G.is_directed() else ''}connected."
    table = _searches_that_reach_all(G.graph(), list(G.original), message)
    return float(sum(table["depth_sum"].tolist()) / (count * (count - 1)))


@_offered
def closeness_centrality(
    G: Converted, u: Node = None, distance: None = None, wf_improved: bool = True
) -> Any:
    if u is not None:
        _require(G, u, nx.NodeNotFound, "Source {} is not in G")
    table = G.graph().batch(None if u is None else [u], reverse=True)
    unscaled = (table["reached"] - 1) / np.maximum(table["depth_sum"], 1)
    values = _as_dict(table["source"], table["closeness"] if wf_improved else unscaled)
    return values if u is None else values[u]


@_offered
def harmonic_centrality(
    G: Converted, nbunch: Any = None, distance: None = None, sources: Any = None
) -> dict[Node, float]:
    graph, nodes = G.graph(), list(dict.fromkeys(G.original.nbunch_iter(nbunch)))
    if sources is None:
        table = graph.batch(nodes, reverse=True)
        return _as_dict(table["source"], table["harmonic"])
    starts = np.unique(graph.index(list(G.original.nbunch_iter(sources))))
    sums = _harmonic_sums(graph, starts, graph.index(nodes))
    return dict(zip(nodes, sums.tolist(), strict=True))


def _harmonic_sums(graph: Graph, sources: Array, targets: Array) -> Array:
    """For each target. Both are positions, and the searches start from the fewer."""
    count, reverse = graph.vertex_count, len(targets) < len(sources)
    by_position = assemble(graph._placed, RangeIds(0, count))
    is_source, sums = np.zeros(count, bool), np.zeros(count)
    is_source[sources] = True
    start, end = ("vertex", "source") if reverse else ("source", "vertex")
    for part in _parts(graph, (targets if reverse else sources).tolist()):
        paths = by_position.neighborhoods(part, reverse=reverse)
        counted = is_source[paths[start]] & (paths["depth"] > 0)
        np.add.at(sums, paths[end][counted], 1 / paths["depth"][counted])
    return sums[targets]


def _is_connected(graph: Graph) -> bool:
    if graph.vertex_count == 0:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
    return not graph.components()["component"].any()


@_offered
def connected_components(G: Converted) -> Iterator[set[Node]]:
    table = G.graph().components()
    order = table["component"].argsort()
    return map(set, _runs(table["vertex"][order], table["component"]))


@_offered
def number_connected_components(G: Converted) -> int:
    return int(G.graph().components()["component"].max(initial=-1)) + 1


@_offered
def is_connected(G: Converted) -> bool:
    return _is_connected(G.graph())


@_offered
def node_connected_component(G: Converted, n: Node) -> set[Node]:
    G.original.adj[n]  # Raises NetworkX's own KeyError.
    return set(G.graph().search([n])["vertex"].tolist())


FUNCTIONS["weakly_connected_components"] = connected_components
FUNCTIONS["number_weakly_connected_components"] = number_connected_components
FUNCTIONS["is_weakly_connected"] = is_connected
