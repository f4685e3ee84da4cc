"""Graphs from files."""

import os
import re
import warnings

from gpubfs import _native
from gpubfs._columns import objects, refuse_sets
from gpubfs._graph import Graph
from gpubfs._ids import HashedIds, Ids, IntegerIds, RangeIds, TextIds
from gpubfs._placement import Placement

#: The reader's messages name the command's flags.
_KEYWORDS = {
    "--columns": "columns=(..., ...)",
    "--comments": "comments=True",
    "--format": "format=...",
    "--header": "header=True",
    "--member": "member=...",
    "--no-comments": "comments=False",
    "--no-header": "header=False",
    "--numeric-ids": "numeric_ids=True",
    "--skip-incomplete": "skip_incomplete=True",
    "--strict": "strict=True",
    "--undirected": "undirected=True",
}


class ReadWarning(UserWarning):
    """A file could be read in more than one way, or was read in a way worth knowing."""


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    columns: tuple[str, str] | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    member: str | None = None,
    undirected: bool = False,
    numeric_ids: bool = False,
    skip_incomplete: bool = False,
    strict: bool = False,
    diagonal: bool = False,
    device: str = "auto",
) -> Graph:
    """Reads any file that the `gpubfs` command reads, and by default works out its layout.

    The ids are integers if all are plainly spelt as integers, and otherwise text. Those of a map
    or an image are cells, as for `from_grid`. Whatever is in doubt is a `ReadWarning`.

    Parameters
    ----------
    format : str, optional
        Such as "csv", "parquet", "mtx" or "graphml".
    columns : two strings, optional
        The columns of the endpoints: names, or positions from 1 such as `("2", "3")`.
    header : bool, optional
        Whether the first row is a header.
    comments : bool, optional
        Whether lines that begin with `#`, `%` or `//` are comments.
    member : str, optional
        The file to take from a zip or tar archive.
    undirected : bool
        Make every edge lead both ways, whatever the format's convention.
    numeric_ids : bool
        Make `7`, `07` and `7.0` one vertex, and any id that is no whole number an error.
    skip_incomplete : bool
        Pass over rows that lack an endpoint.
    strict : bool
        Raise `ValueError` where the graph may not be the one that was meant.
    diagonal : bool
        On a grid, allow diagonal moves.
    device : str
        As for `from_edges`.
    """
    placement = Placement.parse(device)
    refuse_sets(columns=columns)
    if columns is not None and (
        isinstance(columns, str) or [isinstance(each, str) for each in columns] != [True, True]
    ):
        raise TypeError('columns must be two names, or two positions from 1 such as ("1", "2")')
    for name, value in (("header", header), ("comments", comments)):
        if not isinstance(value, bool | None):
            raise TypeError(f"{name} must be True, False or None, not {value!r}")
    options = {
        "format": format,
        "columns": None if columns is None else list(columns),
        "header": header,
        "comments": comments,
        "member": member,
        "undirected": bool(undirected),
        "numeric_ids": bool(numeric_ids),
        "skip_incomplete": bool(skip_incomplete),
        "strict": bool(strict),
        "diagonal": True if diagonal else None,
    }
    try:
        host, names, messages = _native.HostGraph.read(os.fsdecode(path), options)
    except ValueError as error:
        raise ValueError(_with_keywords(str(error))) from None
    for message in messages:
        warnings.warn(_with_keywords(message), ReadWarning, stacklevel=2)

    ids: Ids | None
    if names is None:
        ids = None
    elif isinstance(names, int):
        ids = RangeIds(names, host.vertex_count)
    elif isinstance(names, list):
        ids = (TextIds if isinstance(names[0], str) else HashedIds)(objects(names))
    else:
        ids = IntegerIds(names)
    return placement.place(host, ids)


def _with_keywords(message: str) -> str:
    """Adds to the message and replaces nothing, as it may quote the user's text."""
    flags = dict.fromkeys(re.findall(r"--[a-z-]+", message))
    hints = [f"{flag} is {_KEYWORDS[flag]}" for flag in flags if flag in _KEYWORDS]
    return f"{message} (in Python, {' and '.join(hints)})" if hints else message
