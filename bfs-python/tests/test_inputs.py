"""Graphs from SciPy, CSR, NetworkX, grids and generators."""

import gpubfs
import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("undirected", [False, True])
def test_scipy_gives_the_same_depths(format, undirected, device):
    matrix = sparse.csr_array(np.random.default_rng(1).random((40, 40)) < 0.05, dtype=float)
    given = matrix.tobsr((2, 2)) if format == "bsr" else matrix.asformat(format)
    graph = gpubfs.from_scipy(given, undirected=undirected, device=device)
    expected = csgraph.shortest_path(matrix, directed=not undirected, unweighted=True)
    assert (graph.distance_matrix(graph.ids) == np.nan_to_num(expected, posinf=-1)).all()
    assert graph.directed != undirected


def test_a_stored_zero_is_an_edge():
    matrix = sparse.csr_matrix(([0.0], [1], [0, 1, 1]), shape=(2, 2))
    assert gpubfs.from_scipy(matrix).depths(0).tolist() == [0, 1]


def test_csr_may_have_repeats_and_loops_in_any_order(device):
    graph = gpubfs.from_csr([0, 4, 5, 5], np.array([1, 0, 1, 1, 2], "u1"), device=device)
    assert graph.depths(0).tolist() == [0, 1, 2]
    assert graph.count_paths(0, 2) == 1
    assert not gpubfs.from_csr([0, 1, 2], [1, 0], symmetric=True, device=device).directed


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_nodes_are_any_objects(kind, device):
    nodes = [(0, 1), "a", 0, 1, frozenset([0]), 2.5]
    original = nx.path_graph(nodes, kind)
    original.add_edges_from([("a", "a"), ("a", 0)])
    graph = gpubfs.from_networkx(original, device=device)
    assert graph.ids.tolist() == graph.path((0, 1), 2.5).tolist() == nodes
    assert graph.directed == original.is_directed()
    assert graph.index([0, 1]).tolist() == [2, 3]
    assert graph.index(frozenset([0])) == 4
    assert graph.search((0, 1)).to_pandas()["vertex"].tolist() == nodes
    with pytest.raises(KeyError, match=r"no vertex \(1, 0\)"):
        graph.depths((1, 0))


def test_a_tuple_is_several_nodes_where_no_node_is_a_tuple():
    assert gpubfs.from_networkx(nx.path_graph(3)).depths((0, 2)).tolist() == [0, 1, 0]
    assert gpubfs.from_networkx(nx.grid_2d_graph(1, 2)).depths((0, 1), avoid=()).tolist() == [1, 0]


MAZE = np.array([[1, 0, 1, 1], [1, 0, 1, 1], [1, 1, 1, 0]], bool)


def test_a_grid_is_indexed_as_its_array(device):
    graph = gpubfs.from_grid(np.asfortranarray(MAZE), device=device)
    assert graph.depths((0, 0)).tolist() == [[0, -1, 6, 7], [1, -1, 5, 6], [2, 3, 4, -1]]
    assert graph.path((0, 0), (2, 1)).tolist() == [[0, 0], [1, 0], [2, 0], [2, 1]]
    assert graph.distances((0, 0), [(0, 3), (2, 0)]).tolist() == [7, 2]
    assert graph.index((1, 2)) == 6
    assert graph.index(graph.ids).tolist() == list(range(12))
    assert graph.batch()["source"].tolist() == np.argwhere(MAZE).tolist()
    assert graph.components()["component"].tolist() == [0] * 9
    assert list(graph.search((0, 0)).to_pandas()) == ["vertex_row", "vertex_column", "depth"]
    assert graph.path((0, 0), (0, 3), avoid={(2, 1), (0, 1)}) is None
    assert graph.path((0, 0), (0, 3), avoid_edges=[((2, 1), (2, 0))]) is None
    assert gpubfs.from_grid(MAZE, diagonal=True, device=device).depths((0, 0))[0, 3] == 6


@pytest.mark.parametrize("shape", [(2, 3, 4), (1, 3, 4), (4, 1, 1)])
def test_a_grid_of_three_dimensions(shape, device):
    graph = gpubfs.from_grid(np.ones(shape, bool), device=device)
    assert graph.depths((0, 0, 0)).tolist() == np.indices(shape).sum(axis=0).tolist()


@pytest.mark.parametrize("shape", [(9, 14), (4, 7, 5)])
def test_a_flow_field_crosses_an_empty_room_straight(shape, device):
    graph = gpubfs.from_grid(np.ones(shape, bool), diagonal=True, device=device)
    goal = (2,) * len(shape)
    parents = graph.depths(goal, return_parents=True)[1].ravel()
    offsets = graph.ids - goal
    is_longest = abs(offsets) == abs(offsets).max(axis=1, keepdims=True)
    expected = graph.ids - np.sign(offsets) * is_longest
    assert graph.ids[parents].tolist() == expected.tolist()
    table = graph.search(goal, parents=True)
    assert table["parent"].tolist() == expected[graph.index(table["vertex"])].tolist()


def test_a_grid_may_be_empty():
    graph = gpubfs.from_grid(np.ones((0, 3), bool))
    assert graph.ids.shape == graph.batch()["source"].shape == (0, 2)


@pytest.mark.parametrize(
    ("cell", "error", "message"),
    [
        ((0, 1), KeyError, r"the cell \(0, 1\) is blocked"),
        ((3, 0), KeyError, r"no cell \(3, 0\) in a grid of shape \(3, 4\)"),
        ((-1, 0), KeyError, r"no cell \(-1, 0\)"),
        (5, ValueError, r"each \(row, column\)"),
        ((0, 0, 0), ValueError, r"each \(row, column\)"),
        ("0,0", TypeError, "in integers"),
        (MAZE, TypeError, "in integers"),
        (np.where([[1, 0, 0], [0, 0, 1]]), TypeError, "np.argwhere"),
    ],
)
def test_a_bad_cell_is_refused(cell, error, message):
    with pytest.raises(error, match=message):
        gpubfs.from_grid(MAZE).depths(cell)


@pytest.mark.parametrize("edges", [[(0, 0)], np.array([[0, 0]])])
def test_a_cell_is_not_an_edge(edges):
    with pytest.raises(ValueError, match="list of pairs of ids"):
        gpubfs.from_grid(MAZE).depths((0, 0), avoid_edges=edges)


def test_generators():
    assert gpubfs.generate("open:3x2").depths((0, 0)).tolist() == [[0, 1, 2], [1, 2, 3]]
    first, again, other = (gpubfs.generate("urand:8", seed=seed).depths(0) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    graph = gpubfs.generate("chain:1200", device="cpu")
    assert repr(graph) == "<gpubfs.Graph: 1,200 vertices, 2,398 arcs, undirected, on cpu>"


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: gpubfs.from_scipy(np.eye(2)), TypeError, "sparse array, not ndarray"),
        (lambda: gpubfs.from_scipy(sparse.csr_array((2, 3))), ValueError, "must be square"),
        (lambda: gpubfs.from_csr([0, 1], [1]), ValueError, "vertex 1 is out of range"),
        (lambda: gpubfs.from_csr([0, 1], [-1]), ValueError, "indices holds -1"),
        (lambda: gpubfs.from_csr([0, 1], [2**32]), ValueError, "indices holds 4294967296"),
        (lambda: gpubfs.from_csr([0, 2], [0]), ValueError, "invalid graph"),
        (lambda: gpubfs.from_csr([], []), ValueError, "invalid graph"),
        (lambda: gpubfs.from_csr([0.0], []), TypeError, "indptr must be integers"),
        (lambda: gpubfs.from_csr([0, 1, 1], [1], symmetric=True), ValueError, "invalid graph"),
        (lambda: gpubfs.from_networkx({0: [1]}), TypeError, "NetworkX graph, not dict"),
        (lambda: gpubfs.from_grid(np.zeros((2, 2))), TypeError, "must be boolean, not float64"),
        (lambda: gpubfs.from_grid([True]), ValueError, "2 or 3 dimensions"),
        (lambda: gpubfs.from_grid(np.broadcast_to(True, (10**6, 10**6))), ValueError, "too large"),
        (lambda: gpubfs.from_edges({1, 2}, [3, 4]), TypeError, "order of sources"),
        (lambda: gpubfs.read("a.csv", columns={"a", "b"}), TypeError, "order of columns"),
        (lambda: gpubfs.generate("chain:2").distances([0, 1], {0, 1}), TypeError, "set has none"),
        (lambda: gpubfs.generate("chain:2").distance_matrix({0, 1}), TypeError, "set has none"),
        (lambda: gpubfs.generate("chain:2").index({0, 1}), TypeError, "set has none"),
        (lambda: gpubfs.generate("chain:2", seed=-1), ValueError, "seed must be from 0"),
        (lambda: gpubfs.generate("kron"), ValueError, "invalid generator"),
        (lambda: gpubfs.generate("chain:2", device="cuda"), ValueError, 'must be "auto", "cpu"'),
        (lambda: gpubfs.generate("chain:2", device="gpu:99"), RuntimeError, "driver|device|GPU"),
        (lambda: gpubfs.Graph([(0, 1)]), TypeError, "gpubfs.from_edges"),
    ],
)
def test_bad_input_is_refused(make, error, message):
    with pytest.raises(error, match=message):
        make()
