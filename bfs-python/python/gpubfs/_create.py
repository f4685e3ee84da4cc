"""Graphs from the arrays and objects of other packages, and from generators."""

from collections.abc import Hashable, Mapping
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from gpubfs import _native
from gpubfs._columns import Array
from gpubfs._dlpack import gpu_of, lent
from gpubfs._graph import Graph, assemble
from gpubfs._ids import CellIds, ObjectIds
from gpubfs._placement import Placement
from gpubfs._scope import checked_seed

#: Offsets, targets, and whether each edge is listed at both of its ends.
Csr: TypeAlias = tuple[Array, Array, bool]


def from_scipy(matrix: Any, *, undirected: bool = False, device: str = "auto") -> Graph:
    """A graph with an edge from `i` to `j` for each entry that a square sparse array stores.

    A stored zero is an edge too, except in BSR and DIA, which pad with zeros. The ids are the
    rows' numbers. `undirected` and `device` are as for `from_edges`.
    """
    placement = Placement.parse(device)
    if not hasattr(matrix, "tocsr"):
        raise TypeError(
            f"matrix must be a SciPy sparse array, not {type(matrix).__name__}; "
            "scipy.sparse.csr_array() makes one"
        )
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, and its shape is {matrix.shape}")
    csr = matrix.tocsr()
    if gpu_of(csr.indptr) is not None:
        raise TypeError("this matrix is on a GPU; use from_csr(matrix.indptr, matrix.indices)")
    if matrix.format == "bsr":  # Its blocks are padded with zeros that nobody stored.
        csr = csr.copy()
        csr.eliminate_zeros()
    lists = _host_csr(csr.indptr, csr.indices[: csr.nnz], symmetric=False)
    return assemble(_native.from_csr(lists, bool(undirected), placement))


def from_csr(indptr: Any, indices: Any, *, symmetric: bool = False, device: str = "auto") -> Graph:
    """A graph in which vertex `v` leads to `indices[indptr[v]:indptr[v + 1]]`.

    Arrays on a GPU are taken by DLPack and searched where they are. The graph keeps them alive,
    and they must not be changed while it lives. There, `indices` must have 32 bits.

    Parameters
    ----------
    symmetric : bool
        The graph is undirected, and lists each edge at both of its ends. That is checked.
    device : str
        As for `from_edges`. Arrays on a GPU are never moved.
    """
    placement = Placement.parse(device)
    if placement.gpu_holding(indptr=indptr, indices=indices) is None:
        lists = _host_csr(indptr, indices, bool(symmetric))
        return assemble(_native.from_csr(lists, False, placement))
    arrays = lent(indptr, "indptr"), lent(indices, "indices")
    return assemble(_native.Graph.borrow(arrays, bool(symmetric)))


def from_networkx(graph: Any, *, device: str = "auto") -> Graph:
    """A copy of a NetworkX graph's edges. The ids are its nodes, in its order, as objects.

    `device` is as for `from_edges`.
    """
    placement = Placement.parse(device)
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"graph must be a NetworkX graph, not {type(graph).__name__}")
    ids = ObjectIds(graph)
    csr = csr_of_nodes(dict(graph.adjacency()), ids.vertex_of, not graph.is_directed())
    return assemble(_native.from_csr(csr, False, placement), ids)


def from_grid(is_open: Any, *, diagonal: bool = False, device: str = "auto") -> Graph:
    """An occupancy grid, from a boolean array of two or three dimensions that is True where open.

    A cell's id is its index, such as `(row, column)`, and several are an array with a row each.

    Parameters
    ----------
    diagonal : bool
        Allow diagonal moves, each of length 1. They never cut a blocked corner.
    device : str
        As for `from_edges`.
    """
    placement = Placement.parse(device)
    if np.ma.is_masked(is_open):
        raise ValueError("the grid has masked cells; say what they are with filled()")
    cells = np.asarray(is_open)
    if cells.dtype != bool:
        raise TypeError(
            f"a grid must be boolean, not {cells.dtype}; say which cells are open, as in grid == 0"
        )
    if cells.ndim not in (2, 3):
        raise ValueError(f"a grid must have 2 or 3 dimensions, and its shape is {cells.shape}")
    if max(cells.size, *cells.shape) > _native.MAX_VERTICES:
        raise ValueError(
            f"too large: a grid of shape {cells.shape}, "
            f"and the limit is {_native.MAX_VERTICES} cells"
        )
    size = (*reversed(cells.shape), 1)[:3]
    bits = np.packbits(cells, axis=None, bitorder="little")
    return assemble(_native.from_grid(size, bits, bool(diagonal), placement), CellIds(cells.copy()))


def generate(generator: str, *, seed: int = 1, device: str = "auto") -> Graph:
    """A synthetic graph, named as for the `gpubfs` command: "kron:20", "urand:16" and so on.

    The ids are numbers from 0, except that an occupancy grid such as "open:100x100" has cells.
    A seed gives the same graph on every machine. `device` is as for `from_edges`.
    """
    placement = Placement.parse(device)
    return assemble(_native.generate(generator, checked_seed(seed), placement))


def csr_of_nodes(adjacency: Any, vertex_of: Mapping[Hashable, int], symmetric: bool) -> Csr:
    """From each node's neighbours, which keep their order."""
    # The length of a multigraph's filtered list counts neighbours that it leaves out.
    neighbours = map(adjacency.__getitem__, vertex_of)
    lists = [each if type(each) is dict else list(iter(each)) for each in neighbours]
    offsets = np.fromiter(chain([0], map(len, lists)), np.uint64).cumsum()
    targets = np.fromiter(map(vertex_of.__getitem__, chain.from_iterable(lists)), np.uint32)
    return offsets, targets, symmetric


def _host_csr(indptr: Any, indices: Any, symmetric: bool) -> Csr:
    offsets = _unsigned(indptr, "indptr", np.uint64)
    return offsets, _unsigned(indices, "indices", np.uint32), symmetric


def _unsigned(data: Any, name: str, dtype: type[np.unsignedinteger[Any]]) -> Array:
    array = np.asarray(data)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, and its shape is {array.shape}")
    if len(array):
        if array.dtype.kind not in "iu":
            raise TypeError(f"{name} must be integers, not {array.dtype}")
        for end in (int(array.min()), int(array.max())):
            if not 0 <= end <= np.iinfo(dtype).max:
                raise ValueError(f"{name} holds {end}, which is out of range")
    return array.astype(dtype)
