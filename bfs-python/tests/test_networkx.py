import copy
import inspect
import json
import math
import os
import pickle
import sys
from collections.abc import Iterator

import networkx as nx
import pytest
from gpubfs._networkx import FUNCTIONS, backend
from gpubfs._networkx.converted import GPU_NODES

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")

THEIR_TESTS = [
    "centrality.tests.test_closeness_centrality",
    "centrality.tests.test_harmonic_centrality",
    "components.tests.test_connected",
    "components.tests.test_weakly_connected",
    "shortest_paths.tests.test_generic",
    "shortest_paths.tests.test_unweighted",
    "tests.test_dag",
    "tests.test_distance_measures",
    "traversal.tests.test_bfs",
]

EXPECTED_FAILURES = {}


def test_their_own_tests_pass_and_reach_us(run_python, root, tmp_path):
    (tmp_path / "expected.json").write_text(json.dumps(EXPECTED_FAILURES))
    modules = [f"networkx.algorithms.{name}" for name in THEIR_TESTS]
    printed = run_python(
        ["-m", "pytest", "-q", "-rx", "-p", "networkx_plugin", "--pyargs", *modules],
        NETWORKX_TEST_BACKEND="gpubfs",
        NETWORKX_FALLBACK_TO_NX="True",
        PYTHONPATH=os.pathsep.join([str(root / "bfs-python/tests"), *sys.path]),
    )
    record = json.loads((tmp_path / "record.json").read_text())
    print(printed, json.dumps(record, indent=1))
    assert printed.count("XFAIL") == len(EXPECTED_FAILURES)
    assert set(record["calls"]) == set(FUNCTIONS)


def test_the_signatures_are_theirs():
    for name, function in FUNCTIONS.items():
        ours, theirs = (
            [(each.name, each.default) for each in inspect.signature(f).parameters.values()]
            for f in (function, inspect.unwrap(getattr(nx, name).orig_func))
        )
        assert ours == theirs, name


def graphs():
    yield from (nx.Graph(), nx.DiGraph(), nx.empty_graph(1), nx.empty_graph(2, nx.DiGraph))
    yield nx.MultiGraph([(0, 0), (0, 1), (0, 1), (1, "a"), ("a", (1, 2))])
    yield nx.MultiDiGraph([(0, 0), (0, 1), (0, 1), (1, 2), (2, 0)])
    yield nx.cycle_graph(9).subgraph(range(6))
    for kind in (nx.MultiGraph, nx.MultiDiGraph):
        yield nx.cycle_graph(3, kind).edge_subgraph([(0, 1, 0), (1, 2, 0)])
    yield nx.path_graph(5, nx.DiGraph).reverse(copy=False)
    for directed in (False, True):
        yield from (nx.gnm_random_graph(25, m, seed=m, directed=directed) for m in (20, 120))


def calls():
    for node in (0, 1, "?"):
        for cutoff in (None, -1, 0, 1, 1.5, 2.0, math.inf, math.nan):
            yield "single_source_shortest_path_length", (node,), {"cutoff": cutoff}
            yield "single_target_shortest_path_length", (node, cutoff), {}
            yield "descendants_at_distance", (node, cutoff), {}
        for name in ("descendants", "ancestors", "bfs_layers", "eccentricity"):
            yield name, (node,), {}
        for name in ("closeness_centrality", "shortest_path_length", "node_connected_component"):
            yield name, (node,), {}
        yield "shortest_path_length", (), {"target": node}
        for target in (0, 4, "?"):
            yield "shortest_path_length", (node, target), {}
            yield "has_path", (node, target), {}
    for name in FUNCTIONS:
        parameters = list(inspect.signature(FUNCTIONS[name]).parameters.values())[1:]
        if all(each.default is not each.empty for each in parameters):
            yield name, (), {}
    for nodes in ([], [1, 0, 1], [0, "?"]):
        yield from ((name, (nodes,), {}) for name in ("bfs_layers", "eccentricity"))
        yield from (("harmonic_centrality", (), {key: nodes}) for key in ("nbunch", "sources"))
        yield "harmonic_centrality", (nodes,), {"sources": range(9)}
    yield "all_pairs_shortest_path_length", (2,), {}
    yield "closeness_centrality", (), {"wf_improved": False}
    yield "shortest_path_length", (), {"method": "other"}


def outcome(name, *args, **kwargs):
    try:
        result = getattr(nx, name)(*args, **kwargs)
        result = list(result) if isinstance(result, Iterator) else result
    except (nx.NetworkXException, KeyError, TypeError, ValueError) as error:
        return type(error), str(error)
    if name == "harmonic_centrality":
        return {node: round(value, 9) for node, value in result.items()}
    return list(map(set, result)) if name == "bfs_layers" else result


@pytest.mark.parametrize("graph", list(graphs()), ids=str)
def test_results_and_errors_are_theirs(graph):
    for name, args, kwargs in calls():
        expected = outcome(name, graph, *args, backend="networkx", **kwargs)
        found = outcome(name, graph, *args, backend="gpubfs", **kwargs)
        assert (type(found), found) == (type(expected), expected), (name, args, kwargs)


def test_a_graph_large_enough_for_a_gpu():
    graph = nx.gnm_random_graph(GPU_NODES, 3 * GPU_NODES, seed=1, directed=True)
    for name in (
        "closeness_centrality",
        "weakly_connected_components",
        "all_pairs_shortest_path_length",
    ):
        assert outcome(name, graph, backend="gpubfs") == outcome(name, graph, backend="networkx")


@pytest.fixture
def reached(monkeypatch):
    """Gives the back end priority, and lists the calls that reach it."""
    names = []
    for name, function in FUNCTIONS.items():

        def noted(*args, name=name, function=function, **kwargs):
            names.append(name)
            return function(*args, **kwargs)

        monkeypatch.setattr(backend, name, noted)
    with nx.config(backend_priority=["gpubfs"]):
        yield names


def test_weights_are_declined(reached):
    graph = nx.Graph([(0, 1, {"weight": 5})])
    assert (
        nx.shortest_path_length(graph, 0, 1, "weight") == nx.diameter(graph, weight="weight") == 5
    )
    assert nx.closeness_centrality(graph, 0, distance="weight") == 0.2
    assert reached == []
    with pytest.raises(NotImplementedError):
        nx.diameter(graph, weight="weight", backend="gpubfs")


def test_local_questions_come_once_they_repay_the_conversion(reached):
    graph = nx.path_graph(500)
    for node in range(500, 520):
        assert nx.has_path(graph, 0, 1)
        graph.add_edge(0, node)
    assert reached == []
    assert all(nx.has_path(graph, 0, node) for node in range(10))
    assert reached[-5:] == ["has_path"] * 5


def test_a_search_comes_at_once_only_if_it_reaches_far(reached):
    tree = nx.balanced_tree(2, 8, nx.DiGraph)
    for node in range(511, 520):
        tree.add_edge(node // 2, node)
        assert len(nx.ancestors(tree, node)) == 9
        assert nx.descendants(tree, node) == set()
    assert reached == []
    assert len(nx.descendants(tree, 0)) == 519
    assert reached == ["descendants"]


def test_a_few_layers_do_not_convert_the_graph(reached):
    graph = nx.path_graph(500)
    assert nx.descendants_at_distance(graph, 0, 2) == {2}
    assert next(nx.bfs_layers(graph, 0)) == [0]
    assert reached == []


def test_a_subclass_may_need_arguments(reached):
    class Named(nx.DiGraph):
        def __init__(self, name):
            super().__init__([(0, 1), (1, 2)], name=name)

    assert nx.ancestors(Named("a"), 2) == {0, 1}


def test_a_view_comes_only_for_many_searches(reached):
    graph = nx.path_graph(500)
    view = graph.subgraph(range(400))
    assert nx.is_connected(view)
    assert len(nx.descendants(view, 0)) == 399
    assert nx.diameter(graph.subgraph(range(5))) == 4
    assert nx.harmonic_centrality(view, [0], sources=[1]) == {0: 1}
    assert list(nx.harmonic_centrality(view, [0])) == [0]
    assert reached == []
    assert nx.diameter(view) == 399
    assert reached == ["diameter"]


def test_an_older_return_type_is_declined(reached, monkeypatch):
    monkeypatch.setattr(nx, "__version__", "3.4.2")
    assert nx.single_target_shortest_path_length(nx.path_graph(2), 0) == {0: 0, 1: 1}
    assert reached == []


@pytest.mark.parametrize("name", [None, "gpubfs"])
def test_a_question_amid_a_change_sees_it(name, reached):
    graph = nx.empty_graph(3)
    assert not nx.is_connected(graph)
    edges = [(0, 1), (1, 2), (0, 2)]
    graph.add_edges_from(edge for edge in edges if not nx.has_path(graph, *edge, backend=name))
    assert list(graph.edges) == edges[:2]


def test_nodes_from_a_change_that_failed_are_seen(reached):
    graph = nx.path_graph(3)
    assert nx.is_connected(graph)
    with pytest.raises(nx.NetworkXError):
        graph.add_edges_from([(7, 8), (9,)])
    assert not nx.is_connected(graph)
    assert reached == ["is_connected"] * 2


def test_the_environment_gives_priority(run_python):
    code = """
        import networkx as nx
        graph = nx.path_graph(5)
        print(nx.diameter(graph), *graph.__networkx_cache__["backends"])
    """
    assert run_python(code, NETWORKX_BACKEND_PRIORITY="gpubfs") == "4 gpubfs\n"


def test_changes_are_seen_through_a_view_too():
    graph = nx.path_graph(5)
    view = graph.subgraph(range(4))
    assert [nx.diameter(each, backend="gpubfs") for each in (graph, view)] == [4, 3]
    graph.add_edge(0, 3)
    assert [nx.diameter(each, backend="gpubfs") for each in (graph, view)] == [3, 2]


def test_a_graph_that_was_converted_can_still_be_copied():
    graph = nx.path_graph(5)
    nx.diameter(graph, backend="gpubfs")
    assert b"gpubfs._" not in pickle.dumps(graph)
    for twin in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        graph.add_edge(0, 4)
        assert nx.diameter(twin, backend="gpubfs") == 4
