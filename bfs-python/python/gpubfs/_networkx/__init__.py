"""The NetworkX back end."""

from types import SimpleNamespace
from typing import Any

from gpubfs._networkx.choice import can_run, should_run
from gpubfs._networkx.converted import Converted
from gpubfs._networkx.functions import FUNCTIONS


def convert_from_nx(graph: Any, **_options: object) -> Converted:
    return Converted(graph)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result.original if isinstance(result, Converted) else result


#: NetworkX takes any attribute of this for the function of that name.
backend = SimpleNamespace(
    can_run=can_run,
    should_run=should_run,
    convert_from_nx=convert_from_nx,
    convert_to_nx=convert_to_nx,
    **FUNCTIONS,
)
