"""Graphs from two columns of ids."""

from itertools import chain
from typing import Any

import numpy as np

from gpubfs import _native
from gpubfs._columns import Column, FrameType, read_column, refuse_sets
from gpubfs._dlpack import lent
from gpubfs._graph import Graph, assemble
from gpubfs._ids import Ids, LibraryIds, ObjectIds
from gpubfs._placement import Placement


def from_edges(
    sources: Any,
    targets: Any,
    *,
    vertices: Any = None,
    undirected: bool = False,
    device: str = "auto",
) -> Graph:
    """A graph with an edge from each source to the target in the same position.

    Self-loops and repeats are dropped. `Graph.ids` is in ascending order.

    Parameters
    ----------
    sources, targets : arrays of ids
        Integers or text, from NumPy, pandas, Polars or Arrow, or in lists. None may be null.
        Integers of 32 or 64 bits may be on a GPU, as PyTorch's or CuPy's. The graph is then built
        on that GPU, and does not keep the columns.
    vertices : array of ids or int, optional
        More vertices, which need have no edge. In a data frame they take the type of the edges'
        columns, if it can hold them and has no fixed categories. A number `n` says that the
        vertices are `range(n)`, and any other id is a `ValueError`.
    undirected : bool
        Make every edge lead both ways.
    device : str
        "auto" takes the first GPU, or the CPU if none is usable or the graph does not fit. A
        small graph goes there only once a question repays it, or asks for the device.
        "cpu", "gpu" and "gpu:1" and so on insist.
    """
    graph = _build(sources, targets, vertices, bool(undirected), Placement.parse(device))
    if _is_count(vertices) and graph.vertex_count != vertices:
        stray = graph.ids[0] if vertices == 0 or graph.ids[0] != 0 else graph.ids[-1]
        raise ValueError(f"an edge has the id {stray}, which is not in range(vertices={vertices})")
    return graph


def _build(
    sources: Any, targets: Any, vertices: Any, undirected: bool, placement: Placement
) -> Graph:
    if placement.gpu_holding(sources=sources, targets=targets) is not None:
        lent_ends = lent(sources, "sources"), lent(targets, "targets")
        more = _more(vertices).typed_like(Column(np.zeros(1, lent_ends[0].dtype))).chunks()
        placed, native = _native.Graph.build_on_device(
            lent_ends, more, undirected, placement.automatic
        )
        return assemble(placed, LibraryIds(placed.vertex_count, native))
    refuse_sets(sources=sources, targets=targets)
    starts, ends = read_column(sources, "sources"), read_column(targets, "targets")
    columns = {"sources": starts, "targets": ends, "vertices": _more(vertices).typed_like(starts)}
    filled = {name: column for name, column in columns.items() if len(column)}
    texts = [name for name, column in filled.items() if column.is_text]
    integers = [name for name in filled if name not in texts]
    if texts and integers:
        raise TypeError(
            f"{texts[0]} holds text and {integers[0]} holds integers; convert one, "
            "so that it is clear which ids are the same vertex"
        )
    typed = list(filled.values()) or [starts, ends]
    ids: Ids | None = None
    if any(column.is_wide for column in typed):
        ids = ObjectIds(sorted(set(chain.from_iterable(each.values.tolist() for each in typed))))
        columns = {name: Column(ids.find(each.values, name)) for name, each in columns.items()}
    chunks = [column.chunks() for column in columns.values()]
    placed, native = _native.Graph.build(chunks, undirected, placement)
    # NumPy would make floats of uint64 beside a signed type.
    dtype = np.result_type(*(column.dtype for column in typed))
    ids = ids or LibraryIds(placed.vertex_count, native, None if dtype.kind == "f" else dtype)
    ids.frame_type = _frame_type(typed, placed.vertex_count)
    return assemble(placed, ids)


def _is_count(vertices: Any) -> bool:
    return isinstance(vertices, int | np.integer) and not isinstance(vertices, bool)


def _more(vertices: Any) -> Column:
    if not _is_count(vertices):
        return read_column([] if vertices is None else vertices, "vertices")
    if not 0 <= vertices <= _native.MAX_VERTICES:
        raise ValueError(f"vertices must be from 0 to {_native.MAX_VERTICES}, not {vertices}")
    return Column(np.arange(vertices, dtype=np.int64))


def _frame_type(columns: list[Column], count: int) -> FrameType | None:
    """The one that they share, unless it is an Arrow dictionary too narrow for so many ids."""
    shared = columns[0].frame_type
    if shared is None or any(column.frame_type != shared for column in columns):
        return None
    index = getattr(getattr(shared[1], "pyarrow_dtype", shared[1]), "index_type", None)
    return shared if index is None or count <= np.iinfo(index.to_pandas_dtype()).max + 1 else None
