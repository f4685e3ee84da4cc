"""NetworkX's measures, which take a search from each of many nodes."""

import math
from typing import Any

import networkx as nx
import numpy as np

from gpubfs._columns import Array
from gpubfs._networkx.converted import FUNCTIONS, Node, convert, offered, require
from gpubfs._table import Table

#: The most distances that are held at once.
_HELD_DISTANCES = 1 << 22


def _batch(G: Any, nodes: list[Node] | None = None, reverse: bool = False) -> Table:
    converted, sources = convert(G), list(G) if nodes is None else nodes
    return converted.graph.batch(converted.vertices(sources), reverse=reverse)


def _is_connected(G: Any) -> bool:
    """Strongly, if it is directed."""
    sides = (False, True) if G.is_directed() else (False,)
    return all(convert(G, reverse).walker.extent(0)[0] == len(G) for reverse in sides)


def _disconnected(G: Any) -> Exception:
    cause = "digraph is not strongly" if G.is_directed() else "graph is not"
    return nx.NetworkXError(f"Found infinite path length because the {cause} connected")


def _check_connected(G: Any, usebounds: bool = False) -> None:
    if not _is_connected(G):
        require(usebounds is not True or G.is_directed())
        raise _disconnected(G)


def _eccentricities(G: Any, usebounds: bool = False) -> Array:
    _check_connected(G, usebounds)
    return _batch(G)["max_depth"]


def _nodes_at(G: Any, values: Array, value: int) -> list[Node]:
    return [node for node, own in zip(G, values.tolist(), strict=True) if own == value]


def _of_tree(G: Any, name: str) -> list[Node] | None:
    """NetworkX has a way for trees that needs no search from each node."""
    is_like_a_tree = not G.is_directed() and G.number_of_edges() == len(G) - 1
    return getattr(nx.tree, name)(G) if is_like_a_tree and _is_connected(G) else None


@offered
def eccentricity(G: Any, v: Any = None) -> Any:
    nodes = list(dict.fromkeys(G.nbunch_iter(v)))
    if len(nodes) == len(G) or (len(nodes) > 1 and not G.is_directed()):
        _check_connected(G)
    table = _batch(G, nodes)
    if (table["reached"] < len(G)).any():
        raise _disconnected(G)
    values = dict(zip(nodes, table["max_depth"].tolist(), strict=True))
    return values[v] if v in G else values


@offered
def diameter(G: Any, usebounds: bool = False) -> int:
    if G.is_directed():
        return int(_eccentricities(G).max())
    _check_connected(G, usebounds)
    return convert(G).graph.diameter()


@offered
def radius(G: Any, usebounds: bool = False) -> int:
    return int(_eccentricities(G, usebounds).min())


@offered
def center(G: Any, usebounds: bool = False) -> list[Node]:
    if usebounds is not True and (found := _of_tree(G, "center")):
        return found
    values = _eccentricities(G, usebounds)
    return _nodes_at(G, values, values.min())


@offered
def periphery(G: Any, usebounds: bool = False) -> list[Node]:
    values = _eccentricities(G, usebounds)
    return _nodes_at(G, values, values.max())


def barycenter(G: Any) -> list[Node]:
    if not _is_connected(G):
        raise nx.NetworkXNoPath(
            f"Input graph {G} is disconnected, so every induced subgraph has infinite "
            "barycentricity."
        )
    if found := _of_tree(G, "centroid"):
        return found
    sums = _batch(G)["depth_sum"]
    return _nodes_at(G, sums, sums.min())


# NetworkX 3.7 dispatches it as `centroid`.
FUNCTIONS[vars(nx.barycenter)["name"]] = barycenter


@offered
def wiener_index(G: Any) -> float:
    if not _is_connected(G):
        return math.inf
    total: int = sum(_batch(G)["depth_sum"].tolist())
    return total if G.is_directed() else total / 2


@offered
def average_shortest_path_length(G: Any, method: str | None = None) -> float:
    if method not in (None, "unweighted"):
        raise NotImplementedError("another method was asked for")
    require(len(G) > 1 and _is_connected(G))
    return float(sum(_batch(G)["depth_sum"].tolist()) / (len(G) * (len(G) - 1)))


@offered
def global_efficiency(G: Any) -> float:
    require(len(G) > 1)
    return math.fsum(_batch(G)["harmonic"].tolist()) / (len(G) * (len(G) - 1))


@offered
def closeness_centrality(G: Any, u: Node = None, wf_improved: bool = True) -> Any:
    require(u is None or u in G)
    nodes = list(G) if u is None else [u]
    table = _batch(G, nodes, reverse=True)
    others = table["reached"] - 1.0
    scale = others / max(len(G) - 1, 1) if wf_improved else 1
    values = (others / np.maximum(table["depth_sum"], 1) * scale).tolist()
    return dict(zip(nodes, values, strict=True)) if u is None else values[0]


@offered
def harmonic_centrality(G: Any, nbunch: Any = None, sources: Any = None) -> dict[Node, float]:
    nodes = list(set(G.nbunch_iter(nbunch)))  # NetworkX answers in the order of a set.
    if sources is None:
        return dict(zip(nodes, _batch(G, nodes, reverse=True)["harmonic"].tolist(), strict=True))
    converted = convert(G)
    starts, ends = converted.vertices(set(G.nbunch_iter(sources))), converted.vertices(nodes)
    reverse, sums, is_start = len(ends) < len(starts), np.zeros(len(G)), np.zeros(len(G), bool)
    is_start[starts] = True
    searched, start, end = (ends, "vertex", "source") if reverse else (starts, "source", "vertex")
    graph, size = converted.graph, max(1, _HELD_DISTANCES // len(G))
    for first in range(0, len(searched), size):
        paths = graph.neighborhoods(searched[first : first + size], reverse=reverse)
        counted = is_start[paths[start]] & (paths["depth"] > 0)
        np.add.at(sums, paths[end][counted], 1 / paths["depth"][counted])
    return dict(zip(nodes, sums[ends].tolist(), strict=True))
