"""Graphs from files."""

import os
import warnings

from gpubfs import _native
from gpubfs._columns import refuse_sets
from gpubfs._graph import Graph, assemble
from gpubfs._ids import LibraryIds
from gpubfs._placement import Placement

_CONTRADICTIONS = (
    ("directed", "undirected"),
    ("numeric_ids", "exact_ids"),
    ("numeric_ids", "prefix_ids"),
)


class ReadWarning(UserWarning):
    """A file bends its format, or was read in a way worth knowing."""


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    columns: tuple[str, str] | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    member: str | None = None,
    undirected: bool = False,
    directed: bool = False,
    numeric_ids: bool = False,
    exact_ids: bool = False,
    prefix_ids: bool = False,
    skip_incomplete: bool = False,
    ragged: bool = False,
    partial: bool = False,
    strict: bool = False,
    grey: str | None = None,
    diagonal: bool = False,
    device: str = "auto",
) -> Graph:
    """Reads any file that the `gpubfs` command reads, and by default works out its layout.

    The ids have the type that a Parquet file declares. Those of other files are integers if all
    are whole numbers, and otherwise text; or for a map or an image cells, as for `from_grid`. A
    file that can be read in two ways is a `ValueError`, which names the keyword that settles it.

    Parameters
    ----------
    format : str, optional
        Such as "csv", "parquet", "mtx" or "graphml".
    encoding : str, optional
        That of text with no byte-order mark, such as "windows-1251". By default it is UTF-8.
    separator : str, optional
        What separates the fields: one character, "tab" or "space".
    columns : two strings, optional
        The columns of the endpoints: names, or positions from 1 such as `("2", "3")`.
    header : bool, optional
        Whether the first row is a header.
    comments : bool, optional
        Whether lines that begin with `#`, `%` or `//` are comments.
    member : str, optional
        The file to take from a zip or tar archive.
    undirected, directed : bool
        Make every edge lead both ways, or only as it is written, whatever the file says.
    numeric_ids : bool
        Make `7` and `007` one vertex, and any id that is no whole number an error.
    exact_ids : bool
        Make each spelling a vertex of its own: `NA`, `7.0` and `1.2E+17` too.
    prefix_ids : bool
        Where the header names two kinds of end, put the kind before each id, as in `Person:7`.
    skip_incomplete, ragged, partial : bool
        Pass over rows that lack an end; allow rows of different lengths; allow fewer edges than
        the file's opening comment counts.
    strict : bool
        Raise `ValueError` where the file bends its format, in place of a `ReadWarning`.
    grey : str, optional
        Whether the light grey cells of a PNG map are "open" or "blocked".
    diagonal : bool
        On a grid, allow diagonal moves.
    device : str
        As for `from_edges`.
    """
    options = dict(locals())
    placement = Placement.parse(device)
    refuse_sets(columns=columns)
    if columns is not None and (
        isinstance(columns, str) or [isinstance(each, str) for each in columns] != [True, True]
    ):
        raise TypeError('columns must be two names, or two positions from 1 such as ("1", "2")')
    for name, value in (("header", header), ("comments", comments)):
        if not isinstance(value, bool | None):
            raise TypeError(f"{name} must be True, False or None, not {value!r}")
    for one, other in _CONTRADICTIONS:
        if options[one] and options[other]:
            raise ValueError(f"{one} and {other} contradict each other")
    del options["path"], options["device"]
    placed, native, messages = _native.read(os.fsdecode(path), options, placement)
    for message in messages:
        warnings.warn(message, ReadWarning, stacklevel=2)
    ids = LibraryIds(placed.vertex_count, native)
    ids.are_from_file = True
    return assemble(placed, None if native.id_type == "cell" else ids)
