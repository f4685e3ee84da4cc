"""Which calls the back end can take, and which it should when it only has priority.

Both are asked on every call, beside questions that NetworkX answers in microseconds.
"""

import inspect
import math
from collections.abc import Sequence, Sized
from functools import cache
from time import perf_counter
from typing import Any

import networkx as nx

from gpubfs import _native
from gpubfs._networkx.converted import FUNCTIONS, cache_key, convert

#: Searches from so many nodes repay a conversion at once.
FEWEST_SEARCHES = 64
#: On fewer nodes, NetworkX has finished one search by the time that it has passed the call on.
FEWEST_NODES = 2000
#: A denser graph takes longer to check than NetworkX takes to meet all its nodes.
MOST_ARCS_PER_NODE = 24
#: Once single searches of an unchanged graph have gone on for so long, converting adds a tenth.
SECONDS_PER_NODE = 20e-6

#: These may end long before a whole search would.
_LOCAL = {"bfs_layers", "bidirectional_shortest_path", "descendants_at_distance", "has_path"}
_STARTS = ("source", "target", "n", "u", "v", "nbunch", "sources")


@cache
def parameters(name: str) -> tuple[dict[str, Any], frozenset[str]]:
    """NetworkX's in order, with their defaults; and those that we honour."""
    theirs = inspect.signature(getattr(nx, name)).parameters.values()
    ours = inspect.signature(FUNCTIONS[name]).parameters
    return {each.name: each.default for each in theirs}, frozenset(ours)


def can_run(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool | str:
    """Declines weights, known distances, and whatever a later NetworkX may add."""
    if len(args) > 1 or kwargs:
        theirs, ours = parameters(name)
        for given in (zip(theirs, args, strict=False), kwargs.items()):
            for key, value in given:
                if key not in ours and value is not theirs.get(key, theirs):
                    return f"gpubfs does not take {key}"
    return True


def should_run(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    """Takes only what it will clearly answer sooner."""
    if name in _LOCAL:
        return False
    G = args[0] if args else kwargs["G"]
    if "connected" in name and name != "node_connected_component":
        return _repays_one_search(G, name, None, None)
    if name.startswith("single") and (args[2] if args[2:] else kwargs.get("cutoff")) is not None:
        return False
    given = dict(zip(parameters(name)[0], args, strict=False), **kwargs)
    starts = [key for key in _STARTS if given.get(key) is not None]
    if starts and given[starts[0]] in G:
        return len(starts) == 1 and _repays_one_search(G, name, starts[0], given[starts[0]])
    counts = [len(given[key]) if isinstance(given[key], Sized) else 0 for key in starts]
    return min([len(G), *counts]) >= FEWEST_SEARCHES


def _repays_one_search(G: Any, name: str, key: str | None, start: Any) -> bool:
    """To check a conversion takes a part of a whole search, and to make one a few searches."""
    nodes = G._node
    if type(nodes) is not dict or len(nodes) < FEWEST_NODES:
        return False
    kept = getattr(G, "__networkx_cache__", None)
    if kept is None:
        return False
    # NetworkX clears its cache, and so this time, whenever the graph changes.
    now, count = perf_counter(), len(nodes)
    if now < kept.setdefault("gpubfs_due", now + SECONDS_PER_NODE * count):
        return False
    reverse = key == "target" or name == "ancestors"
    converted = kept.get(cache_key(G, reverse))
    if converted is None:
        kept["gpubfs_due"] = math.inf
        lists = G._adj.values() if type(G._adj) is dict else []
        if set(map(type, lists)) != {dict} or sum(map(len, lists)) > MOST_ARCS_PER_NODE * count:
            return False
        if _native.is_forked() or not nx.config.cache_converted_graphs:
            return False
        try:
            converted = convert(G, reverse)
        except NotImplementedError:
            return False
        kept["gpubfs_due"] = 0
    if key is None and not name.startswith("is_"):
        return True
    return bool(converted.walker.reaches(converted.vertex_of.get(start, 0), count // 2))
