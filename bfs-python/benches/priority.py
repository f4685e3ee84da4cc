"""Times NetworkX loops with priority for gpubfs, beside a back end that declines everything.

No loop should take more than 1.2 times as long. See docs/python.md.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import networkx as nx
from gpubfs._networkx import backend
from gpubfs._networkx.converted import convert


def small_graphs(count: int) -> None:
    for _ in range(count):
        nx.is_connected(nx.cycle_graph(12))


def small_searches(count: int) -> None:
    graph = nx.cycle_graph(count)
    convert(graph)
    for node in graph:
        nx.single_source_shortest_path_length(graph, node, cutoff=1)
        nx.has_path(graph, node, (node + 1) % count)


def searches_that_end_soon(count: int) -> None:
    graph = nx.star_graph(count).to_directed()
    graph.remove_edges_from(list(graph.in_edges(0)))
    for node in 4 * list(range(1, count)):
        nx.descendants(graph, node)


def changes(count: int) -> None:
    graph = nx.path_graph(count)
    for node in range(2, 50):
        graph.add_edge(0, node)
        nx.is_connected(graph)


def tiny_components(count: int) -> None:
    graph = nx.from_edgelist((node, node + 1) for node in range(0, 10 * count, 2))
    dict(nx.all_pairs_shortest_path_length(graph))


def whole_searches(count: int) -> None:
    graph = nx.connected_watts_strogatz_graph(count, 8, 0.1, seed=1)
    for node in range(min(count, 400)):
        nx.single_source_shortest_path_length(graph, node)


def searches_of_a_star(count: int) -> None:
    """NetworkX stops once it has met every node, which here is at once."""
    graph = nx.star_graph(count)
    for _ in range(400):
        nx.is_connected(graph)
        nx.single_source_shortest_path_length(graph, 0)


def cpu_seconds(loop: Callable[[], None]) -> float:
    start = time.process_time()
    loop()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    loops = small_graphs, small_searches, searches_that_end_soon, changes
    print(f"{'ms of CPU time':<24}{'no priority':>12}{'declining':>12}{'gpubfs':>12}{'ratio':>8}")
    for loop in (*loops, tiny_components, whole_searches, searches_of_a_star):
        work, times = partial(loop, options.size), []
        for _ in range(options.repeats):
            alone = cpu_seconds(work)
            with nx.config(backend_priority=["gpubfs"]):
                ours = cpu_seconds(work)
                with patch.object(backend, "can_run", lambda *_: False):
                    times.append((alone, cpu_seconds(work), ours))
        alone, declining, ours = (1e3 * min(column) for column in zip(*times, strict=True))
        row = f"{alone:>12.1f}{declining:>12.1f}{ours:>12.1f}{ours / declining:>8.2f}"
        print(f"{loop.__name__.replace('_', ' '):<24}{row}", flush=True)


if __name__ == "__main__":
    main()
