"""Times a network scientist's whole report through NetworkX, beside igraph and NetworKit.

The graph must be connected. A peer searches from a sample of the nodes, and its time is scaled up.
Its answers are checked against ours, but for NetworKit's estimate of betweenness, which draws its
own sources. See docs/performance.md.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd

Report = dict[str, Callable[[], Any]]


def with_gpubfs(graph: Any) -> Report:
    """The first step pays for converting the graph, and one of them for starting the driver."""
    ours: dict[str, Any] = {"backend": "gpubfs"}
    return {
        "components": lambda: nx.number_connected_components(graph, **ours),
        "path lengths": lambda: nx.average_shortest_path_length(graph, **ours),
        "eccentricity": lambda: nx.eccentricity(graph, **ours),
        "closeness": lambda: nx.closeness_centrality(graph, **ours),
        "betweenness": lambda: nx.betweenness_centrality(graph, **ours),
    }


def with_igraph(original: Any, sample: list[int]) -> Report:
    graph = igraph.Graph(len(original), list(original.edges))
    return {
        "components": lambda: len(graph.connected_components()),
        "path lengths": lambda: np.mean(np.reciprocal(graph.closeness(sample))),
        "eccentricity": lambda: graph.eccentricity(sample),
        "closeness": lambda: graph.closeness(sample),
        "betweenness": lambda: graph.betweenness(sources=sample),
    }


def with_networkit(original: Any, sample: list[int]) -> Report:
    graph, others = networkit.nxadapter.nx2nk(original), len(original) - 1

    def distances() -> Any:
        return networkit.distance.SPSP(graph, sample).run().getDistances(asarray=True)

    def estimate() -> None:
        networkit.centrality.EstimateBetweenness(graph, len(sample), False, True).run()

    components = networkit.components.ConnectedComponents
    return {
        "components": lambda: components(graph).run().numberOfComponents(),
        "path lengths": lambda: distances().sum() / len(sample) / others,
        "eccentricity": lambda: distances().max(axis=1),
        "closeness": lambda: others / distances().sum(axis=1),
        "betweenness": estimate,
    }


def run(name: str, report: Report, scale: float) -> dict[str, Any]:
    times, answers = [], {}
    for step, work in report.items():
        start = time.perf_counter()
        answers[step] = work()
        times.append(1e3 * (time.perf_counter() - start) * (1 if step == "components" else scale))
    print(f"{name:<20}", *(f"{ms:>13,.1f}" for ms in [*times, sum(times)]), flush=True)
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", help="a real graph, with a header and the ends in its first columns")
    parser.add_argument("--sample", type=int, default=500, help="searches that are timed in a peer")
    options = parser.parse_args()
    edges = pd.read_csv(options.csv).iloc[:, :2].to_numpy().tolist()
    graph = nx.convert_node_labels_to_integers(nx.from_edgelist(edges))
    sample = np.random.default_rng(1).permutation(len(graph))[: options.sample].tolist()

    report = with_gpubfs(graph)
    print(f"{'ms':<20}", *(f"{step:>13}" for step in [*report, "all"]))
    ours = run("NetworkX on gpubfs", report, 1)
    expected: dict[str, Any] = {
        step: [ours[step][node] for node in sample] for step in ("eccentricity", "closeness")
    }
    shares = nx.betweenness_centrality_subset(graph, sample, graph, backend="gpubfs")
    expected["betweenness"] = list(shares.values())
    expected["components"] = ours["components"]
    expected["path lengths"] = np.mean(np.reciprocal(expected["closeness"]))
    for name, peer in (("igraph", with_igraph), ("NetworKit", with_networkit)):
        for step, answer in run(name, peer(graph, sample), len(graph) / len(sample)).items():
            if answer is not None:
                np.testing.assert_allclose(answer, expected[step], atol=1e-9, err_msg=step)


if __name__ == "__main__":
    main()
