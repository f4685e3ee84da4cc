"""Which calls the back end can take, and which it should when it only has priority.

Both are asked on every call, beside questions that NetworkX answers in microseconds.
"""

import inspect
import math
from collections.abc import Sequence, Sized
from functools import cache
from itertools import chain, takewhile
from time import perf_counter
from typing import Any

import networkx as nx

from gpubfs import _native
from gpubfs._networkx.converted import FUNCTIONS, cache_key, convert

#: Searches from so many nodes repay a conversion at once.
FEWEST_SEARCHES = 64
#: Betweenness repays it from so many, as NetworkX takes several searches' time for each.
FEWEST_SWEEPS = 4
#: On fewer nodes, NetworkX has finished one search by the time that it has passed the call on.
FEWEST_NODES = 2000
#: A denser graph takes longer to check than NetworkX takes to meet all its nodes.
MOST_ARCS_PER_NODE = 24
#: Once single searches of an unchanged graph have gone on for so long, converting adds a tenth.
SECONDS_PER_NODE = 20e-6
#: After a search that ends soon, others are declined unseen for at least so long.
PAUSE_SECONDS = 500e-6

#: These may end long before a whole search would.
_LOCAL = {"bfs_layers", "bidirectional_shortest_path", "descendants_at_distance", "has_path"}
_COMPONENTS = {
    name.format(kind)
    for name in ("is_{}connected", "{}connected_components", "number_{}connected_components")
    for kind in ("", "weakly_")
}
#: The first two parameters of each function that makes one search, unless it is given both or none.
_SINGLE = {
    "ancestors": ("source", ""),
    "descendants": ("source", ""),
    "node_connected_component": ("n", ""),
    "shortest_path_length": ("source", "target"),
    "single_source_shortest_path_length": ("source", "cutoff"),
    "single_target_shortest_path_length": ("target", "cutoff"),
}
#: The parameters by which the others search from fewer than all nodes.
_STARTS = ("u", "v", "nbunch", "sources")


@cache
def parameters(name: str) -> tuple[dict[str, Any], frozenset[str], int]:
    """NetworkX's in order, with their defaults; those that we honour; and how many of them lead."""
    theirs = inspect.signature(getattr(nx, name)).parameters
    ours = frozenset(inspect.signature(FUNCTIONS[name]).parameters)
    leading = len(list(takewhile(ours.__contains__, theirs)))
    return {each.name: each.default for each in theirs.values()}, ours, leading


def can_run(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool | str:
    """Declines weights, known distances, and whatever a later NetworkX may add."""
    theirs, ours, leading = parameters(name)
    if len(args) <= leading and ours.issuperset(kwargs):
        return True
    for key, value in chain(zip(theirs, args, strict=False), kwargs.items()):
        if key not in ours and value is not theirs.get(key, theirs):
            return f"gpubfs does not take {key}"
    return True


def should_run(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    """Takes only what it will clearly answer sooner."""
    if name in _LOCAL:
        return False
    G = args[0] if args else kwargs["G"]
    if name in _COMPONENTS:
        return _is_due(G) and _repays_one_search(G, None, goes_on=not name.startswith("is_"))
    if name in _SINGLE:
        one, other = _SINGLE[name]
        first = args[1] if len(args) > 1 else kwargs.get(one)
        second = args[2] if len(args) > 2 else kwargs.get(other)
        if first is None:
            if second is None:
                return len(G) >= FEWEST_SEARCHES
            return _is_due(G) and _repays_one_search(G, second, reverse=True)
        if second is not None or not _is_due(G):
            return False
        return _repays_one_search(G, first, reverse=one == "target" or name == "ancestors")
    if len(G) < FEWEST_SEARCHES:
        return False
    given = dict(zip(parameters(name)[0], args, strict=False), **kwargs)
    starts = [given[key] for key in _STARTS if given.get(key) is not None]
    if len(starts) == 1 and starts[0] in G:
        return _is_due(G) and _repays_one_search(G, starts[0])
    count = min((len(each) if isinstance(each, Sized) else 0 for each in starts), default=len(G))
    if "betweenness" in name:
        count = given.get("k") or count
        return bool(count >= FEWEST_SWEEPS and count * len(G) >= FEWEST_SEARCHES**2)
    return count >= FEWEST_SEARCHES


def _is_due(G: Any) -> bool:
    """Whether single searches of a large graph have gone on for long enough to look at this one."""
    nodes, kept = G._node, getattr(G, "__networkx_cache__", None)
    if type(nodes) is not dict or len(nodes) < FEWEST_NODES or kept is None:
        return False
    # NetworkX clears its cache, and so this time, whenever the graph changes.
    due = kept.get("gpubfs_due")
    if due is None:
        due = kept["gpubfs_due"] = perf_counter() + SECONDS_PER_NODE * len(nodes)
    return bool(perf_counter() >= due)


def _repays_one_search(G: Any, start: Any, reverse: bool = False, goes_on: bool = False) -> bool:
    """To check a conversion takes a part of a whole search, and to make one a few searches."""
    kept, count = G.__networkx_cache__, len(G)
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
    # NetworkX stops once it has met every node, which beside a hub is at once.
    reached, read = converted.walker.extent(converted.vertex_of.get(start, 0) if start in G else 0)
    if 2 * read >= count or (goes_on and reached < count):
        return True
    kept["gpubfs_due"] = perf_counter() + PAUSE_SECONDS + SECONDS_PER_NODE * reached
    return False
