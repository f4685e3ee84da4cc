"""NetworkX's betweenness, of nodes and of edges."""

import math
from collections.abc import Collection
from itertools import chain
from typing import Any

import numpy as np

from gpubfs._columns import Array
from gpubfs._networkx.converted import Converted, Node, convert, offered, require


def _drawn(G: Any, k: int | None, seed: Any) -> list[Node]:
    """This uses up random numbers, so nothing may be declined after it."""
    require(k != 0)
    return list(G) if k is None else seed.sample(list(G), k)


def _checked(G: Any, sources: Any, targets: Any) -> list[Node]:
    if not (isinstance(sources, Collection) and isinstance(targets, Collection)):
        raise NotImplementedError("the sources and the targets must be collections")
    if not set(targets).issuperset(G) or len(set(sources)) < len(sources):
        raise NotImplementedError("every node must be a target, and no source may be repeated")
    require(len(sources) and all(source in G for source in sources))
    return list(sources)


def _converted(G: Any) -> Converted:
    require(len(G) > 2)
    return convert(G)


def _factor(G: Any, normalized: bool, ends: int, sources: int) -> float:
    """Scales a count of pairs, where `ends` nodes may be in one and `sources` were searched."""
    if sources == 0:
        return math.nan
    return (1 if G.is_directed() else 2) / (sources * (ends - 1)) if normalized else ends / sources


def _of_nodes(converted: Converted, sources: list[Node], endpoints: bool) -> Array:
    starts = converted.vertices(sources)
    return converted.graph.betweenness(starts, normalized=False, endpoints=endpoints)["betweenness"]


def _of_edges(G: Any, converted: Converted, sources: list[Node], factor: float) -> dict[Any, float]:
    table = converted.graph.edge_betweenness(converted.vertices(sources), normalized=False)
    edges = list(G.edges)
    nodes = chain.from_iterable(edge[:2] for edge in edges)
    ends = np.array(converted.vertices(nodes), np.int64).reshape(-1, 2)
    if not G.is_directed():
        ends.sort()
    keys, has_score = ends[:, 0] * len(G) + ends[:, 1], ends[:, 0] != ends[:, 1]
    rows = np.searchsorted(table["source"] * len(G) + table["target"], keys[has_score])
    scores = np.zeros(len(edges))
    # A multigraph's parallel edges share a score.
    scores[has_score] = table["betweenness"][rows] * factor / np.bincount(rows)[rows]
    return dict(zip(edges, scores.tolist(), strict=True))


@offered
def betweenness_centrality(
    G: Any, k: Any = None, normalized: bool = True, endpoints: bool = False, seed: Any = None
) -> dict[Node, float]:
    converted, is_exact = _converted(G), k is None or k == len(G)
    sources, ends = _drawn(G, None if is_exact else k, seed), len(G) - (not endpoints)
    factors = np.full(len(G), _factor(G, normalized, ends, ends if is_exact else k))
    if not (is_exact or endpoints):  # A source is on none of its own paths.
        factors[converted.vertices(sources)] = _factor(G, normalized, ends, k - 1)
    scores = _of_nodes(converted, sources, endpoints) * factors
    return dict(zip(G, scores.tolist(), strict=True))


@offered
def edge_betweenness_centrality(
    G: Any, k: Any = None, normalized: bool = True, seed: Any = None
) -> dict[Any, float]:
    converted, sources = _converted(G), _drawn(G, k, seed)
    return _of_edges(G, converted, sources, _factor(G, normalized, len(G), len(sources)))


@offered
def betweenness_centrality_subset(
    G: Any, sources: Any, targets: Any, normalized: bool = False
) -> dict[Node, float]:
    starts, ends = _checked(G, sources, targets), len(G) - 1
    scores = _of_nodes(_converted(G), starts, False) * _factor(G, normalized, ends, ends)
    return dict(zip(G, scores.tolist(), strict=True))


@offered
def edge_betweenness_centrality_subset(
    G: Any, sources: Any, targets: Any, normalized: bool = False
) -> dict[Any, float]:
    starts = _checked(G, sources, targets)
    return _of_edges(G, _converted(G), starts, _factor(G, normalized, len(G), len(G)))
