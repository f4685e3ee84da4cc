"""Which calls the back end can take, and which it should when it only has priority."""

import inspect
from collections.abc import Iterable
from typing import Any

import networkx as nx

from gpubfs import _native
from gpubfs._networkx.converted import changes_unseen
from gpubfs._networkx.functions import FUNCTIONS

#: Converting this many nodes takes about as long as NetworkX does for a pair or a cutoff.
NODES_PER_LOCAL_QUESTION = 100
#: A search that reaches one node in this many counts as one of the whole graph.
WHOLE_SEARCH_SHARE = 8
#: A conversion that cannot be kept pays only for searches from at least this many nodes.
FEWEST_SEARCHES = 32

_PARAMETERS = {name: list(inspect.signature(each).parameters) for name, each in FUNCTIONS.items()}
_STARTS = ("source", "target", "sources", "nbunch", "n", "u", "v")


def _arguments(name: str, args: Iterable[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(_PARAMETERS[name], args, strict=False)) | kwargs


def can_run(name: str, args: Iterable[Any], kwargs: dict[str, Any]) -> bool | str:
    given = _arguments(name, args, kwargs)
    if _native.is_forked():
        return "this process was forked after gpubfs had started"
    if name != "descendants_at_distance" and any(
        given.get(option) is not None for option in ("weight", "distance")
    ):
        return "gpubfs counts edges, and takes no weights"
    if any(given.get(option) is not None for option in ("sp", "e")):
        return "the distances are given, so there is nothing to search"
    if name == "average_shortest_path_length" and given.get("method") not in (None, "unweighted"):
        return "another method was asked for"
    if name == "has_path" and any(given.get(end, 0) is None for end in ("source", "target")):
        return "an end of the path is None"
    if name.startswith("single_target") and [*map(int, nx.__version__.split(".")[:2])] < [3, 5]:
        return "before NetworkX 3.5, this function returns another type"
    return True


def should_run(name: str, args: Iterable[Any], kwargs: dict[str, Any]) -> bool | str:
    """Leaves questions to NetworkX until it has done enough work to repay converting the graph."""
    given = _arguments(name, args, kwargs)
    return _repays(name, given) or "converting the graph would take longer than this question"


def _repays(name: str, given: dict[str, Any]) -> bool:
    graph = given["G"]
    starts = {key: given[key] for key in _STARTS if given.get(key) is not None}
    cache = getattr(graph, "__networkx_cache__", None)
    if cache is None or not nx.config.cache_converted_graphs or changes_unseen(graph):
        from_every_node = not starts and "connected" not in name
        return from_every_node and len(graph) >= FEWEST_SEARCHES
    if "gpubfs" in cache.get("backends", ()):
        return True
    # NetworkX clears the cache, and so the sum, whenever the graph changes.
    cache["gpubfs_work"] = cache.get("gpubfs_work", 0) + _work(name, given, starts)
    return bool(cache["gpubfs_work"] >= len(graph))


def _work(name: str, given: dict[str, Any], starts: dict[str, Any]) -> int:
    """About how many nodes NetworkX would visit, up to all of them."""
    graph = given["G"]
    # Layers come lazily, and `descendants_at_distance` takes only the first few.
    may_stop = given.get("cutoff") is not None or name in ("bfs_layers", "descendants_at_distance")
    if {"source", "target"} <= set(starts) or (starts and may_stop):
        return NODES_PER_LOCAL_QUESTION
    key, start = next(iter(starts.items()), (None, None))
    if start not in graph:
        return len(graph)
    is_reverse = graph.is_directed() and (key in ("target", "u", "nbunch") or name == "ancestors")
    lists = graph.pred if is_reverse else graph.adj
    return _reach(lists, start, len(graph) // WHOLE_SEARCH_SHARE) or len(graph)


def _reach(lists: Any, start: object, limit: int) -> int | None:
    """How many nodes a search reaches, if that is fewer than `limit`."""
    seen, waiting = {start}, [start]
    while waiting and len(seen) < limit:
        found = [node for node in lists[waiting.pop()] if node not in seen]
        seen.update(found)
        waiting += found
    return len(seen) if len(seen) < limit else None
