"""A NetworkX graph's copy, which is kept for as long as it is sure to be right."""

import inspect
from typing import Any

from gpubfs._create import from_networkx
from gpubfs._graph import Graph

#: Below this many nodes, a graph is not worth putting on a GPU.
GPU_NODES = 1000

#: These take an iterator, which may ask about the graph, and clear its cache only as they end.
_BULK_CHANGES = {"add_nodes_from", "remove_nodes_from", "add_edges_from", "remove_edges_from"}


class Converted:
    """What NetworkX keeps in a graph's cache."""

    __networkx_backend__ = "gpubfs"

    def __init__(self, original: Any) -> None:
        self.original = original
        self._kept: Graph | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A graph is pickled with its cache, and must load where gpubfs is not installed.
        return type(None), ()

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    def graph(self) -> Graph:
        if changes_unseen(self.original):
            self._kept = None
            return self._convert()
        # A bulk change that raises leaves the cache as it was.
        if self._kept is None or self._kept.vertex_count != len(self.original):
            self._kept = self._convert()
        return self._kept

    def _convert(self) -> Graph:
        device = "auto" if len(self.original) >= GPU_NODES else "cpu"
        return from_networkx(self.original, device=device)


def changes_unseen(graph: Any) -> bool:
    """Whether it can change while its cache stays: it is a view, or amid a bulk change."""
    if hasattr(graph, "_graph"):
        return True
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_name in _BULK_CHANGES and frame.f_locals.get("self") is graph:
            return True
    return False
