"""Times `from_edges(a, b).depths(source)`, beside CuPy's building the lists alone.

The edges are random, ten to a vertex, and the driver is already running. Our times include the
in-edges, the indexes, the search, the download and freeing the graph. All of our answers to one
row must agree. See docs/performance.md.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gpubfs
import numpy as np

#: Multiplying by an odd number permutes the integers of 62 bits.
SCATTERER, SCATTERED_BITS = 0x2545_F491_4F6C_DD1D, 62

#: The most that a place may take, as a multiple of CuPy's time.
TARGET_RATIOS = {"gpu": 1.25, "card": 2.0}
TARGET_MS = {(10**7, "text", "gpu"): 250, (10**8, "scattered", "cpu"): 2000}

PLACES = {"gpu": "host to GPU", "card": "on the GPU", "cpu": "CPU"}


def make_edges(kind: str, count: int) -> list[Any]:
    rng, vertices = np.random.default_rng(1), max(1, count // 10)
    if kind == "skewed":  # Of ten million vertices, the first ten have 3% of the ends.
        ends = (np.square(np.square(rng.random((2, count)))) * vertices).astype(np.int64)
    else:
        ends = rng.integers(0, vertices, (2, count))
    if kind == "text":
        import pyarrow as pa

        names = pa.array([f"user{id}" for id in rng.choice(10**12, vertices, replace=False)])
        return [names.take(each) for each in ends]
    if kind != "dense":
        ends *= SCATTERER
        ends &= 2**SCATTERED_BITS - 1
    return list(ends)


def with_gpubfs(ends: list[Any], source: Any, device: str, building: list[float]) -> Any:
    start = time.perf_counter()
    graph = gpubfs.from_edges(*ends, device=device)
    building.append(1e3 * (time.perf_counter() - start))
    return graph.depths(source)


def with_cupy(cupy: Any, ends: list[Any]) -> Any:
    both = cupy.concatenate([cupy.asarray(each) for each in ends])
    ids, numbers = cupy.unique(both, return_inverse=True)
    arcs = cupy.sort(numbers[: len(ends[0])] * len(ids) + numbers[len(ends[0]) :])
    lists = cupy.searchsorted(arcs, cupy.arange(len(ids) + 1) * len(ids)), arcs % len(ids)
    cupy.cuda.Device().synchronize()
    return lists


def timed(work: Callable[[], Any], warm_ups: int, repeats: int) -> tuple[float, Any]:
    """The median wall time in ms, and the last answer."""
    times = []
    for _ in range(warm_ups + repeats):
        start = time.perf_counter()
        answer = work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[warm_ups:]), answer


def compare(kind: str, count: int, places: list[str], repeats: int, cupy: Any) -> None:
    on_host, answers = make_edges(kind, count), []
    source = on_host[0][0].as_py() if kind == "text" else int(on_host[0][0])
    for place in (each for each in places if (each, kind) != ("card", "text")):
        ends = [cupy.asarray(each) for each in on_host] if place == "card" else on_host
        device, warm_ups = ("cpu", 0) if place == "cpu" else ("gpu", 1)
        building: list[float] = []
        ms, answer = timed(partial(with_gpubfs, ends, source, device, building), warm_ups, repeats)
        answers.append(answer)
        np.testing.assert_array_equal(answer, answers[0])
        peer, target = "", TARGET_MS.get((count, kind, place))
        if cupy and place != "cpu" and kind != "text":
            theirs, _ = timed(partial(with_cupy, cupy, ends), 1, repeats)
            peer, target = f"{theirs:10.1f}{ms / theirs:7.2f}", round(TARGET_RATIOS[place] * theirs)
        verdict = "" if target is None else f"{target:9}  {'met' if ms <= target else 'MISSED'}"
        row = f"{count:>12,}  {kind:<11}{PLACES[place]:<12}{ms:9.1f}"
        print(f"{row}{statistics.median(building[warm_ups:]):10.1f}{peer:17}{verdict}", flush=True)


def main() -> None:
    parser, kinds = argparse.ArgumentParser(description=__doc__), ["dense", "scattered", "skewed"]
    parser.add_argument("--edges", type=int, nargs="+", default=[10**7, 10**8])
    parser.add_argument("--ids", nargs="+", choices=[*kinds, "text"], default=[*kinds, "text"])
    parser.add_argument("--places", nargs="+", choices=PLACES, default=list(PLACES))
    parser.add_argument("--repeats", type=int, help="by default 7, or 3 past 10 million edges")
    options, cupy = parser.parse_args(), None
    if options.places != ["cpu"]:
        cupy = __import__("cupy")
    print(f"{'edges':>12}  {'ids':<11}{'place':<12}{'ms':>9}{'building':>10}", end="")
    print(f"{'CuPy':>10}{'ratio':>7}{'target':>9}")
    for count in options.edges:
        for kind in options.ids:
            if kind != "text" or count == min(options.edges):
                repeats = options.repeats or (7 if count <= 10**7 else 3)
                compare(kind, count, options.places, repeats, cupy)


if __name__ == "__main__":
    main()
