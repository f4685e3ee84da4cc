"""Every question, against NetworkX, on a graph whose ids are not its vertex numbers."""

import itertools
import math

import gpubfs
import networkx as nx
import numpy as np
import pytest


class Case:
    """A graph with some options, and NetworkX's graph of what they leave."""

    def __init__(self, directed, limited, device):
        random = nx.gnm_random_graph(60, 150 if directed else 80, seed=3, directed=directed)
        self.expected = nx.relabel_nodes(random, {v: f"v{v * 37 % 100}" for v in random})
        sources, targets = zip(*self.expected.edges, strict=True)
        self.graph = gpubfs.from_edges(
            sources, targets, vertices=self.expected.nodes, undirected=not directed, device=device
        )
        self.ids, self.options, self.cutoff = self.graph.ids.tolist(), {}, None
        if limited:
            avoid, edges, self.cutoff = self.ids[5:9], list(self.expected.edges)[::9], 4
            self.options = {"avoid": avoid, "avoid_edges": edges, "max_depth": self.cutoff}
            self.expected.remove_edges_from(edges)
            self.expected.remove_nodes_from(avoid)
        self.usable = sorted(self.expected)

    def lengths(self, source, reverse=False):
        graph = self.expected.reverse() if reverse and self.graph.directed else self.expected
        return nx.single_source_shortest_path_length(graph, source, self.cutoff)

    def rows(self, source, reverse=False):
        return sorted(self.lengths(source, reverse).items(), key=lambda row: row[::-1])

    def check_path(self, path, source, target):
        if target not in self.lengths(source):
            assert path is None
            return
        assert (path[0], path[-1], len(path) - 1) == (source, target, self.lengths(source)[target])
        assert nx.is_path(self.expected, path.tolist())


@pytest.fixture(params=itertools.product([False, True], repeat=2), ids=str)
def case(request, device):
    return Case(*request.param, device)


def rows(table):
    return list(zip(*(column.tolist() for column in table.values()), strict=True))


@pytest.mark.parametrize("reverse", [False, True])
def test_depths_and_search(case, reverse):
    for source in case.usable:
        depths, parents = case.graph.depths(
            source, reverse=reverse, return_parents=True, **case.options
        )
        lengths = case.lengths(source, reverse)
        assert depths.dtype == parents.dtype == np.int32
        assert depths.tolist() == [lengths.get(id, -1) for id in case.ids]
        assert (parents[depths < 0] == -1).all()
        assert (depths[parents[depths > 0]] == depths[depths > 0] - 1).all()
        assert rows(case.graph.search(source, reverse=reverse, **case.options)) == case.rows(
            source, reverse
        )


def test_several_sources(case):
    sources = case.usable[::15]
    table = case.graph.search(sources, parents=True, nearest_source=True, **case.options)
    assert set(table["vertex"]) == set().union(*map(case.lengths, sources))
    for vertex, depth, parent, source in rows(table):
        assert (depth, source) == min((case.lengths(s).get(vertex, math.inf), s) for s in sources)
        assert case.expected.has_edge(parent, vertex) if depth else parent == vertex


def test_targets(case):
    for source in case.usable[:20]:
        targets, lengths = case.usable[-3:], case.lengths(source)
        depth, nearest = min((lengths.get(target, math.inf), target) for target in targets)
        found = case.graph.search(source, targets=targets, **case.options)
        assert rows(found) == [row for row in case.rows(source) if row[1] <= depth]
        case.check_path(case.graph.path(source, targets, **case.options), source, nearest)


def test_pairs(case):
    pairs = list(itertools.product(case.usable[::4], case.usable[::3]))
    depths, paths = case.graph.distances(
        *zip(*pairs, strict=True), return_paths=True, **case.options
    )
    assert depths.tolist() == [case.lengths(source).get(target, -1) for source, target in pairs]
    assert (
        case.graph.distances(*zip(*pairs, strict=True), **case.options).tolist() == depths.tolist()
    )
    matrix = case.graph.distance_matrix(case.usable[::4], case.usable[::3], **case.options)
    assert matrix.tolist() == depths.reshape(len(case.usable[::4]), -1).tolist()
    for pair, depth, path in zip(pairs, depths, paths, strict=True):
        case.check_path(path, *pair)
        case.check_path(case.graph.path(*pair, **case.options), *pair)
        every = sorted(nx.all_shortest_paths(case.expected, *pair)) if depth >= 0 else []
        assert [each.tolist() for each in case.graph.all_paths(*pair, **case.options)] == every
        assert case.graph.count_paths(*pair, **case.options) == len(every)


def test_a_matrix_to_every_vertex(case):
    expected = [[case.lengths(source).get(id, -1) for id in case.ids] for source in case.usable]
    assert case.graph.distance_matrix(case.usable, **case.options).tolist() == expected


@pytest.mark.parametrize("reverse", [False, True])
def test_a_search_from_every_vertex(case, reverse):
    table = case.graph.batch(reverse=reverse, **case.options)
    assert list(table) == ["source", "reached", "max_depth", "depth_sum", "closeness", "harmonic"]
    assert table["source"].tolist() == case.usable
    for source, *counts, closeness, harmonic in rows(table):
        depths = list(case.lengths(source, reverse).values())
        assert counts == [len(depths), max(depths), sum(depths)]
        assert closeness == pytest.approx(
            (len(depths) - 1) ** 2 / (sum(depths) or 1) / (len(case.usable) - 1)
        )
        assert harmonic == pytest.approx(sum(1 / depth for depth in depths[1:]))
    expected = [(source, *row) for source in case.usable for row in case.rows(source, reverse)]
    assert rows(case.graph.neighborhoods(reverse=reverse, **case.options)) == expected


@pytest.mark.parametrize("normalized", [False, True])
def test_betweenness(case, normalized):
    options = case.options | {"max_depth": None, "normalized": normalized}
    for endpoints in (False, True):
        expected = nx.betweenness_centrality(case.expected, None, normalized, endpoints=endpoints)
        table = case.graph.betweenness(endpoints=endpoints, **options)
        assert table["vertex"].tolist() == case.usable
        assert dict(rows(table)) == pytest.approx(expected)
    expected = nx.edge_betweenness_centrality(case.expected, normalized=normalized)
    order = tuple if case.graph.directed else lambda edge: tuple(sorted(edge))
    found = {row[:2]: row[2] for row in rows(case.graph.edge_betweenness(**options))}
    assert found == pytest.approx({order(edge): score for edge, score in expected.items()})


def test_shares_and_samples_of_betweenness(case):
    for ask in (case.graph.betweenness, case.graph.edge_betweenness):
        whole = ask(**case.options)["betweenness"]
        shares = [ask(case.usable[at::2], **case.options)["betweenness"] for at in (0, 1)]
        assert sum(shares) == pytest.approx(whole)
        assert ask(sample=10**20, **case.options)["betweenness"] == pytest.approx(whole)
        first, again, other = (ask(sample=20, seed=seed)["betweenness"] for seed in (1, 1, 2))
        assert first == pytest.approx(again)
        assert first != pytest.approx(other)
        for wrong in ({"sample": 0}, {"sample": 1, "seed": -1}, {"sample": 1, "sources": []}):
            with pytest.raises(ValueError, match=r"sample|seed"):
                ask(**wrong)


def test_betweenness_on_a_grid(device):
    corridor = gpubfs.from_grid(np.array([[True] * 3, [False] * 3]), device=device)
    assert rows(corridor.betweenness()) == [([0, 0], 0), ([0, 1], 1), ([0, 2], 0)]
    assert corridor.edge_betweenness().to_pandas()["target_column"].tolist() == [1, 2]


@pytest.mark.parametrize("directed", [False, True])
def test_components_and_diameter(directed, device):
    sources, targets = [10, 30, 50, 60, 70], [30, 40, 20, 50, 60]
    graph = gpubfs.from_edges(
        sources, targets, vertices=[15], undirected=not directed, device=device
    )
    assert graph.components()["vertex"].tolist() == [10, 15, 20, 30, 40, 50, 60, 70]
    assert graph.components()["component"].tolist() == [0, 1, 2, 0, 0, 2, 2, 2]
    if directed:
        with pytest.raises(ValueError, match="directed"):
            graph.diameter()
    else:
        assert graph.diameter() == 3


def test_the_diameter_covers_every_component():
    chain, star = [(0, 1), (1, 2), (2, 3)], [(4, leaf) for leaf in range(5, 10)]
    assert gpubfs.from_edges(*zip(*chain, *star, strict=True), undirected=True).diameter() == 3


def test_a_count_of_any_size_is_exact():
    starts = 3 * np.arange(15_000)[:, None]
    diamonds = gpubfs.from_edges(
        (starts + np.array([0, 0, 1, 2])).ravel(), (starts + np.array([1, 2, 3, 3])).ravel()
    )
    assert diamonds.count_paths(0, 45_000) == 2**15_000
    assert len(next(diamonds.all_paths(0, 45_000))) == 30_001


def test_one_id_is_paired_with_many():
    graph = gpubfs.generate("chain:5")
    assert graph.distances(0, [4, 2]).tolist() == graph.distances([4, 2], 0).tolist() == [4, 2]
    assert graph.distances(0, [], return_paths=True)[1] == []
    assert graph.distance_matrix([0, 1], []).shape == (2, 0)
    with pytest.raises(ValueError, match="there are 1 and 2; distance_matrix"):
        graph.distances([0], [1, 2])


def test_a_result_outlives_the_next_search_and_its_graph(device):
    graph = gpubfs.generate("chain:4", device=device)
    depths, table, paths = graph.depths(0), graph.search(0), graph.all_paths(0, 2)
    graph.depths(3)
    del graph
    assert depths.tolist() == table["depth"].tolist() == [0, 1, 2, 3]
    assert next(paths).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_depth": -1}, ValueError, "max_depth must be at least 0"),
        ({"max_depth": 1.5}, TypeError, "max_depth must be an integer"),
        ({"avoid": "Bo"}, ValueError, "'Bo' is avoided"),
        ({"avoid": ["Di"]}, KeyError, "no vertex 'Di'"),
        ({"avoid_edges": [("Cy", "Bo")]}, KeyError, "no edge from 'Cy' to 'Bo' in the directed"),
        ({"max_dept": 1}, TypeError, "there is no option 'max_dept'"),
        ({"avoid_edges": ("Bo", "Cy")}, ValueError, "must be a list of pairs"),
        ({"avoid_edges": np.array(["Bo", "Cy"])}, ValueError, "must be a list of pairs"),
        (
            {"on_device": True},
            ValueError,
            'needs a graph on a GPU, and it was made with device="cpu"',
        ),
    ],
)
def test_bad_options_are_refused(options, error, message):
    graph = gpubfs.from_edges(["Ada", "Bo"], ["Bo", "Cy"], device="cpu")
    with pytest.raises(error, match=message):
        graph.depths("Bo", **options)
    assert graph.depths("Ada", max_depth=10**30, avoid=[], avoid_edges=[]).tolist() == [0, 1, 2]
    assert graph.depths("Ada", avoid_edges=np.array([["Bo", "Cy"]])).tolist() == [0, 1, -1]


def test_a_search_needs_a_source_and_a_path_no_target():
    graph = gpubfs.generate("chain:2")
    with pytest.raises(ValueError, match="at least one source"):
        graph.search([])
    assert graph.path(0, []) is None
    with pytest.raises(TypeError, match="source must be one id"):
        graph.all_paths([0, 1], 1)


def test_closeness_leaves_out_what_is_avoided_or_blocked(device):
    graph = gpubfs.from_edges(list("abc"), list("bcd"), undirected=True, device=device)
    assert graph.batch("b", avoid="d")["closeness"].tolist() == [1]
    corridor = gpubfs.from_grid(np.array([[True] * 3, [False] * 3]), device=device)
    assert corridor.batch((0, 1))["closeness"].tolist() == [1]


def test_paths_and_pairs_follow_edges_backwards(device):
    graph = gpubfs.from_edges([1, 1, 2, 3], [2, 3, 4, 4], device=device)
    assert graph.path(4, 1, reverse=True, avoid_edges=[(1, 2)]).tolist() == [4, 3, 1]
    assert graph.path(4, [1, 2], reverse=True).tolist() == [4, 2]
    assert graph.distances([4, 1], [1, 4], reverse=True).tolist() == [2, -1]
    assert graph.distance_matrix([4], [1, 2], reverse=True).tolist() == [[2, 1]]
    assert graph.distance_matrix([4], reverse=True).tolist() == [[2, 1, 1, 0]]
    assert graph.count_paths(4, 1, reverse=True) == 2


def test_absent_ids_are_skipped_on_request():
    graph, skip = gpubfs.from_edges([1, 2], [2, 3]), {"skip_absent": True}
    avoided = {"avoid": [8], "avoid_edges": [(3, 1), (1, 9)]}
    assert graph.depths([9, 2], **avoided, **skip).tolist() == [-1, 0, 1]
    assert graph.batch([9, 2], **skip)["source"].tolist() == [2]
    depths, paths = graph.distances([9, 1, 1], [1, 3, 9], return_paths=True, **skip)
    assert (depths.tolist(), paths[0], paths[1].tolist()) == ([-1, 2, -1], None, [1, 2, 3])
    assert graph.distance_matrix([9, 1], [3, 9], **skip).tolist() == [[-1, -1], [2, -1]]
    assert graph.distance_matrix([9, 1], **skip).tolist() == [[-1, -1, -1], [0, 1, 2]]
    with pytest.raises(KeyError, match="lacks every id in targets"):
        graph.path(1, [8, 9], **skip)
    grid = gpubfs.from_grid(np.array([[True, False, True]]))
    assert grid.depths([(0, 1), (5, 5), (0, 2)], **skip).tolist() == [[-1, -1, 0]]
