"""Priority changes no program's results, and takes only the calls that it makes faster."""

import copy
import gc
import pickle
import random
import weakref

import gpubfs
import networkx as nx
import numpy as np
import pytest
from gpubfs._networkx import FUNCTIONS, backend, choice

LARGE = choice.FEWEST_NODES


@pytest.fixture
def reached(monkeypatch):
    """Gives the back end priority, and lists the calls that reach it."""
    names = []
    for name in FUNCTIONS:

        def noted(*args, name=name, function=getattr(backend, name), **kwargs):  # noqa: B008
            names.append(name)
            return function(*args, **kwargs)

        monkeypatch.setattr(backend, name, noted)
    with nx.config(backend_priority=["gpubfs"]):
        yield names


@pytest.fixture
def eager(monkeypatch, reached):
    """As if single searches had gone on for long enough to repay a conversion."""
    monkeypatch.setattr(choice, "SECONDS_PER_NODE", 0)
    monkeypatch.setattr(choice, "PAUSE_SECONDS", 0)
    return reached


def test_weights_and_unknown_arguments_are_declined(reached):
    graph = nx.path_graph(100)
    nx.set_edge_attributes(graph, 5, "weight")
    assert nx.diameter(graph, None, False, "weight") == nx.diameter(graph, weight="weight") == 495
    assert nx.closeness_centrality(graph, distance="weight")[0] == pytest.approx(1 / 250)
    assert reached == []
    with pytest.raises(NotImplementedError):
        nx.diameter(graph, weight="weight", backend="gpubfs")
    assert "novel" in backend.can_run("closeness_centrality", (graph,), {"novel": None})
    assert nx.diameter(graph, weight=None) == 99
    assert reached == ["diameter"]


def test_small_graphs_and_local_questions_stay_with_networkx(eager):
    graph = nx.path_graph(LARGE)
    assert nx.is_connected(graph)
    assert nx.is_connected(nx.cycle_graph(12))
    assert nx.diameter(nx.cycle_graph(12)) == 6
    assert nx.has_path(graph, 0, 1)
    assert nx.shortest_path_length(graph, 0, 5) == 5
    assert nx.single_source_shortest_path_length(graph, 0, cutoff=1) == {0: 0, 1: 1}
    assert nx.descendants_at_distance(graph, 0, 2) == {2}
    assert next(nx.bfs_layers(graph, 0)) == [0]
    assert eager == ["is_connected"]


def test_betweenness_draws_their_sources_and_leaves_other_subsets_to_them(reached):
    graph = nx.connected_watts_strogatz_graph(300, 4, 0.2, seed=1)

    def estimates(rng):
        found = [nx.betweenness_centrality(graph, k, seed=rng) for k in (20, 2, 300, 30)]
        found.append(nx.edge_betweenness_centrality(graph, 20, seed=rng))
        for sources, targets in [(range(20), graph), (range(20), [0, 1]), ([0, 1] * 10, graph)]:
            found.append(nx.betweenness_centrality_subset(graph, sources, targets))
        return found

    for make_rng in (random.Random, np.random.default_rng):
        found = estimates(make_rng(5))
        with nx.config(backend_priority=[]):
            assert found == [pytest.approx(each) for each in estimates(make_rng(5))]
    assert reached.count("betweenness_centrality") == 2 * 3


def test_a_graph_that_keeps_changing_is_never_converted(reached):
    graph = nx.path_graph(LARGE)
    for node in range(2, 9):
        graph.add_edge(0, node)
        assert nx.is_connected(graph)
    assert reached == []


def test_a_search_comes_only_if_it_reaches_far(eager):
    assert nx.number_connected_components(nx.star_graph(LARGE)) == 1
    tree = nx.balanced_tree(2, 11, nx.DiGraph)
    tree.add_node("apart")
    assert len(nx.ancestors(tree, 4000)) == 11
    assert nx.descendants(tree, 4000) == set()
    assert eager == []
    assert len(nx.descendants(tree, 0)) == 4094
    assert eager == ["descendants"]


def test_a_view_comes_only_for_many_searches(eager):
    graph = nx.path_graph(2 * LARGE)
    view = graph.subgraph(range(LARGE))
    assert nx.is_connected(view)
    assert len(nx.descendants(view, 0)) == LARGE - 1
    assert nx.harmonic_centrality(view, [0], sources=[1]) == {0: 1}
    assert eager == []
    assert nx.diameter(view) == LARGE - 1
    graph.add_edge(0, LARGE - 1)
    assert nx.diameter(view) == LARGE // 2
    assert eager == ["diameter"] * 2


@pytest.mark.parametrize("directed", [False, True])
def test_a_seeded_estimate_is_the_same(directed, eager):
    graphs = [nx.connected_watts_strogatz_graph(LARGE, 4, 0.2, seed=seed) for seed in range(8)]
    graphs = [graph.to_directed() if directed else graph for graph in graphs]
    found = [nx.approximation.diameter(graph, seed=1) for graph in graphs]
    assert "shortest_path_length" in eager
    with nx.config(backend_priority=[]):
        assert found == [nx.approximation.diameter(graph, seed=1) for graph in graphs]


@pytest.mark.parametrize("name", [None, "gpubfs"])
def test_a_subclass_that_writes_its_own_lists(name, eager):
    class Diary(nx.Graph):
        def __init__(self, count):
            super().__init__(nx.path_graph(count))

        def move(self, node, old, new):
            del self._adj[node][old], self._adj[old][node]
            self._adj[node][new] = self._adj[new][node] = {}

    graph = Diary(LARGE)
    assert nx.number_connected_components(graph, backend=name) == 1
    graph.move(1000, 999, 1500)
    assert nx.number_connected_components(graph, backend=name) == 2
    assert not nx.has_path(graph, 0, 1000, backend=name)
    assert eager.count("number_connected_components") == 2


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_changes_that_raise_part_way(kind):
    graph = nx.path_graph(1500, kind)
    assert nx.shortest_path_length(graph, target=1499, backend="gpubfs")[0] == 1499
    with pytest.raises(ValueError, match="invalid literal"):
        graph.remove_edges_from((0, int(end)) for end in ["1", ""])
    with pytest.raises(ValueError, match="invalid literal"):
        graph.add_edges_from((0, int(end)) for end in ["1499", ""])
    assert nx.shortest_path_length(graph, target=1499, backend="gpubfs")[0] == 1
    assert nx.shortest_path_length(graph, 0, 1499, backend="gpubfs") == 1


def test_a_question_amid_a_change_sees_it():
    graph, edges = nx.empty_graph(3), [(0, 1), (1, 2), (0, 2)]
    graph.add_edges_from(edge for edge in edges if not nx.has_path(graph, *edge, backend="gpubfs"))
    assert list(graph.edges) == edges[:2]


def test_a_change_between_two_answers_is_seen(reached):
    graph = nx.empty_graph(100)
    for node, lengths in nx.all_pairs_shortest_path_length(graph):
        assert len(lengths) == node + 1
        graph.add_edge(node, min(node + 1, 99))
    assert reached == ["all_pairs_shortest_path_length"]


def test_what_networkx_would_read_differently_is_declined(reached):
    class Hiding(nx.Graph):
        def adjacency(self):
            return ((node, {}) for node in self)

    one_way = nx.subgraph_view(nx.path_graph(100), filter_edge=lambda *edge: edge != (10, 11))
    for graph in (one_way, Hiding(nx.path_graph(100))):
        with nx.config(backend_priority=[]):
            expected = nx.closeness_centrality(graph), dict(nx.shortest_path_length(graph))
        assert (nx.closeness_centrality(graph), dict(nx.shortest_path_length(graph))) == expected
        with pytest.raises(NotImplementedError):
            nx.closeness_centrality(graph, backend="gpubfs")


def test_a_graph_is_freed_with_its_last_reference():
    gc.disable()
    try:
        graph = nx.Graph([(node, node + 1) for node in range(6)])
        assert nx.is_connected(graph, backend="gpubfs")
        watcher = weakref.ref(graph)
        del graph
        assert watcher() is None
    finally:
        gc.enable()


def test_an_unchanged_graph_is_converted_once_and_can_still_be_copied():
    graph = nx.path_graph(500)
    nx.diameter(graph, backend="gpubfs")
    converted = graph.__networkx_cache__["gpubfs"]
    nx.radius(graph, backend="gpubfs")
    assert graph.__networkx_cache__["gpubfs"] is converted
    assert b"gpubfs._" not in pickle.dumps(graph)
    for twin in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        graph.add_edge(0, 499)
        assert nx.diameter(twin, backend="gpubfs") == 499


def test_the_environment_gives_priority(run_python):
    code = """
        import networkx as nx
        graph = nx.path_graph(500)
        print(nx.diameter(graph), "gpubfs" in graph.__networkx_cache__)
    """
    assert run_python(code, NETWORKX_BACKEND_PRIORITY="gpubfs") == "499 True\n"


@pytest.mark.parametrize("function", [nx.is_connected, nx.diameter, nx.pagerank, nx.density])
def test_our_own_graph_gets_a_clear_error(function):
    with pytest.raises((TypeError, AttributeError), match="is not a NetworkX graph"):
        function(gpubfs.generate("chain:3"))
