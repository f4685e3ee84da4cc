"""Tests of columns that are on a device. Whoever imports them has the fixture `on_device`, which
puts a NumPy array there, and `rows`, the number of edges."""

import gpubfs
import numpy as np
import pytest


def assert_same(graph, expected, sources):
    assert (graph.device, graph.arc_count) == ("gpu:0", expected.arc_count)
    for source, reverse in zip(sources, (False, True), strict=True):
        found = graph.depths(source, reverse=reverse)
        np.testing.assert_array_equal(found, expected.depths(source, reverse=reverse))
    np.testing.assert_array_equal(graph.ids, expected.ids, strict=True)


def random_edges(rows, dtype, scattered):
    rng, limits = np.random.default_rng(rows), np.iinfo(dtype)
    ids = np.arange(3, 3 + rows // 3, dtype=dtype)
    if scattered:
        ids = rng.integers(limits.min, limits.max, len(ids), dtype)
        ids[:2] = limits.min, limits.max
    return rng.choice(ids, (2, rows))


@pytest.mark.parametrize(
    ("dtype", "scattered", "undirected"),
    [("i4", 1, 0), ("u4", 1, 1), ("i8", 0, 0), ("i8", 1, 1), ("u8", 1, 0)],
)
def test_columns_give_the_hosts_graph(on_device, rows, dtype, scattered, undirected):
    ends = random_edges(rows, dtype, scattered)
    expected = gpubfs.from_edges(*ends, undirected=undirected, device="cpu")
    for columns in (ends, on_device(ends)):
        graph = gpubfs.from_edges(columns[0], columns[1], undirected=undirected, device="gpu")
        assert_same(graph, expected, ends[:, 0])


def test_the_columns_of_a_matrix_and_more_vertices(on_device, rows):
    ends = random_edges(rows, "i4", scattered=False)
    matrix = on_device(np.ascontiguousarray(ends.T))
    graph = gpubfs.from_edges(matrix[:, 0], matrix[:, 1], vertices=rows)
    assert_same(graph, gpubfs.from_edges(*ends, vertices=rows, device="cpu"), ends[:, 0])


def test_the_graph_needs_its_columns_no_longer(on_device):
    ends = on_device(np.array([[70, -5, 2**40], [9, 70, -5]]))
    graph = gpubfs.from_edges(ends[0], ends[1])
    ends[:] = 0
    assert [id in graph for id in (70, 8, 2**70, "70")] == [True, False, False, False]
    assert graph.index([9, 2**40]).tolist() == [1, 3]
    assert graph.path(2**40, 9).tolist() == [2**40, -5, 70, 9]
    with pytest.raises(KeyError, match="no vertex 8"):
        graph.depths(8)


def test_columns_of_two_types_and_of_no_rows(on_device):
    signed, unsigned = on_device(np.array([-1], "i4")), on_device(np.array([2**64 - 1], "u8"))
    assert gpubfs.from_edges(signed, unsigned).ids.tolist() == [-1, 2**64 - 1]
    assert gpubfs.from_edges(signed[:0], signed[:0]).vertex_count == 0
    assert gpubfs.from_edges(signed[:0], signed[:0], vertices=2).depths(1).tolist() == [-1, 0]


def test_bad_columns_are_refused(on_device):
    ids = on_device(np.arange(4))
    for ends, options, error, message in [
        ((ids, ids[:3]), {}, ValueError, "there are 4 and 3"),
        ((ids, np.arange(4)), {}, ValueError, "must be on the same device"),
        ((ids, ids), {"device": "cpu"}, ValueError, "the arrays are on gpu:0"),
        ((ids, ids), {"vertices": ["a"]}, ValueError, "text"),
        ((ids, on_device(np.ones(4))), {}, TypeError, "targets on a GPU must hold integers"),
        ((on_device(np.eye(4, dtype=int)), ids), {}, ValueError, "sources .* one dimension"),
    ]:
        with pytest.raises(error, match=message):
            gpubfs.from_edges(*ends, **options)
