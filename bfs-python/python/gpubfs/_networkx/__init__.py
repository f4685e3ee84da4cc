"""The NetworkX back end."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import networkx as nx

from gpubfs import _native
from gpubfs._networkx import betweenness, measures, searches
from gpubfs._networkx.choice import can_run, parameters, should_run
from gpubfs._networkx.converted import FUNCTIONS, Faulty, refuse_unreadable

__all__ = ["backend", "betweenness", "measures", "searches"]


def _as_it_is(graph: Any, **_options: object) -> Any:
    """Each function converts for itself, as it must first check what it has kept."""
    return graph


def _as_dispatched(name: str) -> Callable[..., Any]:
    """The function with NetworkX's signature. `can_run` has vetted the arguments that it lacks."""

    def call(*args: Any, **kwargs: Any) -> Any:
        theirs, ours, _ = parameters(name)
        given = dict(zip(theirs, args, strict=False)) | kwargs
        G = given["G"]
        # NetworkX has just put the graph into its own cache, which would be a reference cycle.
        (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).get("gpubfs", {}).clear()
        if _native.is_forked():
            raise NotImplementedError("this process was forked after gpubfs had started")
        refuse_unreadable(G)
        try:
            if len(G):
                return FUNCTIONS[name](**{key: given[key] for key in given.keys() & ours})
        except Faulty:
            pass
        # Its errors, and its answers for the null graph, vary with its version and come at once.
        return getattr(nx, name)(*args, **kwargs, backend="networkx")

    return call


#: An older NetworkX gives other results, and so is offered nothing.
_IS_SUPPORTED = [*map(int, re.findall("[0-9]+", nx.__version__))] >= [3, 6]

#: NetworkX takes any attribute of this for the function of that name.
backend = SimpleNamespace(
    can_run=can_run,
    should_run=should_run,
    convert_from_nx=_as_it_is,
    convert_to_nx=_as_it_is,
    **{name: _as_dispatched(name) for name in FUNCTIONS if _IS_SUPPORTED},
)
