"""The back end's results and errors, against NetworkX's own."""

import inspect
import itertools
import json
import math
import os
import sys
from collections.abc import Iterator

import networkx as nx
import pytest
from gpubfs._networkx import FUNCTIONS

THEIR_TESTS = [
    "centrality.tests.test_betweenness_centrality",
    "centrality.tests.test_betweenness_centrality_subset",
    "centrality.tests.test_closeness_centrality",
    "centrality.tests.test_harmonic_centrality",
    "components.tests.test_connected",
    "components.tests.test_weakly_connected",
    "shortest_paths.tests.test_generic",
    "shortest_paths.tests.test_unweighted",
    "tests.test_dag",
    "tests.test_distance_measures",
    "tests.test_efficiency",
    "tests.test_wiener",
    "traversal.tests.test_bfs",
]


def test_their_own_tests_pass_and_reach_us(run_python, root, tmp_path):
    modules = [f"networkx.algorithms.{name}" for name in THEIR_TESTS]
    printed = run_python(
        ["-m", "pytest", "-q", "--tb=short", "-p", "networkx_plugin", "--pyargs", *modules],
        NETWORKX_TEST_BACKEND="gpubfs",
        NETWORKX_FALLBACK_TO_NX="True",
        PYTHONPATH=os.pathsep.join([str(root / "bfs-python/tests"), *sys.path]),
    )
    record = json.loads((tmp_path / "record.json").read_text())
    print(printed, json.dumps(record, indent=1))
    assert "xfailed" not in printed
    assert set(record["calls"]) == set(FUNCTIONS)


def test_the_parameters_are_theirs():
    for name, function in FUNCTIONS.items():
        theirs = inspect.signature(getattr(nx, name)).parameters
        for each in inspect.signature(function).parameters.values():
            assert each.default == theirs[each.name].default, name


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
    yield from ((name, (), {"usebounds": True}) for name in ("diameter", "radius", "center"))
    for k, normalized in itertools.product((None, 0, 1, 3, 25, 99), (False, True)):
        options = {"k": k, "normalized": normalized, "seed": 7}
        yield "edge_betweenness_centrality", (), options
        yield from (("betweenness_centrality", (), options | {"endpoints": e}) for e in (0, 1))
    for sources, normalized in itertools.product(([], [2, 0], ["?"]), (False, True)):
        for name in ("betweenness_centrality_subset", "edge_betweenness_centrality_subset"):
            yield name, (sources, [*range(25), "a", (1, 2)], normalized), {}
    yield "closeness_centrality", (), {"wf_improved": False}
    yield "shortest_path_length", (), {"method": "other"}


def outcome(name, *args, **kwargs):
    try:
        result = getattr(nx, name)(*args, **kwargs)
        result = list(result) if isinstance(result, Iterator) else result
    except (nx.NetworkXException, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        return type(error), str(error)
    return in_order(result)


def in_order(result):
    """So that the order of a dictionary's keys counts, and the last digits of a sum do not."""
    if isinstance(result, dict):
        return {"items": in_order(list(result.items()))}
    if isinstance(result, list | tuple):
        return list(map(in_order, result))
    if isinstance(result, float):
        return "nan" if math.isnan(result) else round(result + math.pi * 1e-10, 9)
    return result


@pytest.mark.parametrize("graph", list(graphs()), ids=str)
def test_results_and_errors_are_theirs(graph):
    for name, args, kwargs in calls():
        expected = outcome(name, graph, *args, backend="networkx", **kwargs)
        found = outcome(name, graph, *args, backend="gpubfs", **kwargs)
        assert (type(found), found) == (type(expected), expected), (name, args, kwargs)


def test_a_larger_graph():
    graph = nx.gnm_random_graph(500, 1500, seed=1, directed=True)
    for name in (
        "closeness_centrality",
        "edge_betweenness_centrality",
        "weakly_connected_components",
        "all_pairs_shortest_path_length",
    ):
        assert outcome(name, graph, backend="gpubfs") == outcome(name, graph, backend="networkx")
