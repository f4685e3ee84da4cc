"""Times gpubfs from Python, beside Rust, SciPy and NetworkX. See docs/performance.md.

Each peer's answer is checked against ours. Rows that would take minutes are timed on a
sample, and say so.
"""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import gpubfs
import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

T = TypeVar("T")

SEARCH_SOURCES, SEARCH_REPEATS = 16, 21
DEVICE_ARRAY_TARGET_MS, NUMPY_ARRAY_TARGET_MS = 0.05, 8.0


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The median wall time in seconds, and the last answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer


def report(name: str, seconds: float, note: str = "") -> None:
    print(f"  {name:<36}{seconds * 1e3:>14,.3f} ms  {note}".rstrip(), flush=True)


def report_sample(name: str, seconds: float, sample: int, whole: int) -> None:
    report(name, seconds * whole / sample, f"scaled from {sample:,}" if sample < whole else "")


def verdict(seconds: float, target_ms: float) -> str:
    return f"target {target_ms} ms: {'met' if seconds * 1e3 <= target_ms else 'MISSED'}"


def one_search(options: argparse.Namespace) -> None:
    graph = gpubfs.generate(options.generator, device=options.device)
    # A random vertex of a Kronecker graph often has no edge.
    drawn = np.random.default_rng(1).integers(0, graph.vertex_count, 100 * SEARCH_SOURCES).tolist()
    with_edges = (each for each in drawn if len(graph.search(each, max_depth=1)["vertex"]) > 1)
    sources = list(islice(with_edges, SEARCH_SOURCES))

    def mean_time(on_device: bool) -> float:
        searches = [partial(graph.depths, source, on_device=on_device) for source in sources]
        timed(searches[0], 3)
        return statistics.mean(timed(search, SEARCH_REPEATS)[0] for search in searches)

    print(f"one search of {options.generator} on {graph.device}")
    arguments = [options.device, options.generator, SEARCH_REPEATS, *sources]
    printed = subprocess.check_output([options.rust, *map(str, arguments)])
    rust = statistics.mean(map(float, printed.split())) / 1e3
    report("Rust, with no download", rust)
    if options.device == "gpu":
        seconds = mean_time(on_device=True)
        report("as a device array", seconds)
        report("  more than Rust", seconds - rust, verdict(seconds - rust, DEVICE_ARRAY_TARGET_MS))
    seconds = mean_time(on_device=False)
    has_target = (options.device, options.generator) == ("gpu", "kron:24")
    report(
        "as a NumPy array", seconds, verdict(seconds, NUMPY_ARRAY_TARGET_MS) if has_target else ""
    )


def edges_to_depths(options: argparse.Namespace, as_text: bool) -> None:
    rng = np.random.default_rng(1)
    ids = rng.choice(10**12, options.edges // 10, replace=False)
    edges = pd.DataFrame({end: rng.choice(ids, options.edges) for end in ("source", "target")})
    if as_text:
        edges = "user" + edges.astype("string[pyarrow]")
    source = edges["source"].iloc[:1].item()

    def with_gpubfs() -> pd.DataFrame:
        graph = gpubfs.from_edges(edges["source"], edges["target"], device=options.device)
        return graph.search(source).to_pandas()

    def with_scipy() -> pd.DataFrame:
        codes, vertices = pd.factorize(pd.concat([edges["source"], edges["target"]]))
        ends = codes[: len(edges)], codes[len(edges) :]
        matrix = sparse.csr_array((np.ones(len(edges)), ends), shape=(len(vertices),) * 2)
        depths = csgraph.dijkstra(matrix, indices=codes[:1], unweighted=True)[0]
        reached = np.isfinite(depths)
        return pd.DataFrame({"vertex": vertices[reached], "depth": depths[reached].astype(int)})

    def with_networkx() -> pd.DataFrame:
        graph: Any = nx.from_pandas_edgelist(edges, create_using=nx.DiGraph)
        depths = nx.single_source_shortest_path_length(graph, source)
        return pd.DataFrame({"vertex": list(depths), "depth": list(depths.values())})

    print(f"a DataFrame of {options.edges:,} edges of {edges['source'].dtype}, to one of depths")
    seconds, ours = timed(with_gpubfs, 3)
    report("gpubfs", seconds)
    for name, work, repeats in (("SciPy", with_scipy, 3), ("NetworkX", with_networkx, 1)):
        seconds, theirs = timed(work, repeats)
        np.testing.assert_array_equal(theirs.sort_values(["depth", "vertex"]), ours)
        report(name, seconds)


class RealGraph:
    """One undirected graph, ready in each package before any timer starts."""

    def __init__(self, options: argparse.Namespace) -> None:
        edges = pd.read_csv(options.csv)
        ends = edges.iloc[:, 0], edges.iloc[:, 1]
        self.ours = gpubfs.from_edges(*ends, undirected=True, device=options.device)
        self.networkx: Any = nx.empty_graph(self.ours.ids.tolist())
        self.networkx.add_edges_from(zip(*ends, strict=True))
        self.scipy = nx.to_scipy_sparse_array(self.networkx, dtype=np.dtype(float))


def pair_distances(graph: RealGraph, options: argparse.Namespace) -> None:
    positions = np.random.default_rng(1).integers(0, graph.ours.vertex_count, (2, options.pairs))
    sources, targets = graph.ours.ids[positions]
    sample = min(options.sample, options.pairs)

    def with_scipy() -> Any:
        rows = csgraph.dijkstra(graph.scipy, indices=positions[0, :sample], unweighted=True)
        return np.nan_to_num(rows[np.arange(sample), positions[1, :sample]], posinf=-1)

    def networkx_distance(source: Any, target: Any) -> int:
        try:
            return int(nx.shortest_path_length(graph.networkx, source, target))
        except nx.NetworkXNoPath:
            return -1

    print(f"{options.pairs:,} pair distances")
    seconds, ours = timed(lambda: graph.ours.distances(sources, targets), 3)
    report("gpubfs", seconds)
    seconds, theirs = timed(with_scipy)
    np.testing.assert_array_equal(theirs, ours[:sample])
    # SciPy needs one search for each different source.
    report_sample("SciPy", seconds, sample, max(sample, len(np.unique(sources))))
    seconds, theirs = timed(
        lambda: list(map(networkx_distance, sources.tolist(), targets.tolist()))
    )
    np.testing.assert_array_equal(theirs, ours)
    report("NetworkX", seconds)


def closeness(graph: RealGraph, options: argparse.Namespace) -> None:
    count = graph.ours.vertex_count
    sample = np.random.default_rng(1).choice(count, min(options.sample, count), replace=False)

    def with_scipy() -> Any:
        rows = csgraph.dijkstra(graph.scipy, indices=sample, unweighted=True)
        others, sums = np.isfinite(rows).sum(axis=1) - 1, np.nan_to_num(rows, posinf=0).sum(axis=1)
        return others**2 / np.maximum(sums, 1) / (count - 1)

    def with_networkx() -> Any:
        return [nx.closeness_centrality(graph.networkx, v) for v in graph.ours.ids[sample].tolist()]

    print(f"closeness of all {count:,} vertices")
    seconds, ours = timed(lambda: graph.ours.batch()["closeness"], 3)
    report("gpubfs", seconds)
    seconds, by_node = timed(lambda: nx.closeness_centrality(graph.networkx, backend="gpubfs"))
    np.testing.assert_array_equal(list(by_node.values()), ours)
    report("NetworkX on gpubfs", seconds, "converting the graph included")
    for name, work in (("SciPy", with_scipy), ("NetworkX", with_networkx)):
        seconds, theirs = timed(work)
        np.testing.assert_allclose(theirs, ours[sample])
        report_sample(name, seconds, len(sample), count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rust", help="the executable of bfs-host/benches/search.rs")
    parser.add_argument("csv", help="a real graph, with a header and the ends in its first columns")
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument("--generator", default="kron:24")
    parser.add_argument("--edges", type=int, default=10_000_000)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--sample", type=int, default=500, help="searches that are timed in a peer")
    options = parser.parse_args()
    nx.config.backend_priority = []

    one_search(options)
    edges_to_depths(options, as_text=False)
    edges_to_depths(options, as_text=True)
    graph = RealGraph(options)
    print(f"{options.csv}: {graph.ours}")
    pair_distances(graph, options)
    closeness(graph, options)


if __name__ == "__main__":
    main()
