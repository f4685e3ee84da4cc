"""Threads, signals, forks, and what the module brings into a process."""

import ctypes
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import gpubfs
import numpy as np
import pytest


@pytest.mark.parametrize("side", [20, 500])
def test_threads_share_a_graph(side, device):
    graph = gpubfs.from_grid(np.ones((side, side), bool), device=device)
    rows, columns = np.indices((side, side))

    def is_right(row):
        depths = graph.depths((row, 0))
        path = graph.path((row, 0), (0, 3))
        return (depths == abs(rows - row) + columns).all() and len(path) == row + 4

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(is_right, [*range(20)] * 3))


@pytest.mark.parametrize(
    "endless",
    [
        "graph.batch()",
        "ring.betweenness()",
        "graph.distances([0] * 10**6, 10**6 - 1)",
        "graph.distance_matrix(range(5000), range(995_000, 10**6))",
        "ring.diameter()",
        "os.mkfifo('silent'); gpubfs.read('silent')",
    ],
)
def test_ctrl_c_stops_the_work(endless, run_python, device):
    """Another Python thread sends the signal, which it can only do if the GIL is released."""
    printed = run_python(f"""
        import os, signal, threading, gpubfs, numpy
        signal.signal(signal.SIGINT, signal.default_int_handler)
        graph = gpubfs.generate("chain:1000000", device="{device}")
        ring = gpubfs.from_edges(graph.ids, numpy.roll(graph.ids, 1), undirected=True)
        threading.Timer(1.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {endless}
        except KeyboardInterrupt:
            print(graph.path(0, 2))
    """)
    assert printed == "[0 1 2]\n"


def test_a_handler_that_does_not_raise_leaves_the_answer_whole(run_python):
    printed = run_python("""
        import signal, gpubfs
        graph, inside = gpubfs.generate("chain:3000", device="cpu"), []
        signal.signal(signal.SIGALRM, lambda *_: inside.append(graph.depths(0)[-1]))
        signal.setitimer(signal.ITIMER_REAL, 0.001)
        reached = graph.batch()["reached"]
        print(*inside, reached.sum())
    """)
    assert printed == "2999 9000000\n"


def test_use_after_fork_is_an_error(run_python, device):
    printed = run_python(f"""
        import os, sys, gpubfs, networkx as nx
        graph = gpubfs.generate("kron:12", device="{device}")
        paths = graph.all_paths(0, 0)
        nx.config.backend_priority = ["gpubfs"]
        if os.fork() == 0:
            for use in (graph.batch, lambda: next(paths), lambda: gpubfs.from_edges([0], [1])):
                try:
                    use()
                except RuntimeError as error:
                    print("spawn" in str(error))
            print(nx.diameter(nx.path_graph(3)))
            del graph, paths, use
            sys.stdout.flush()
            os._exit(0)
        print(os.wait()[1], graph.depths(0)[0])
    """)
    assert printed.split() == ["True", "True", "True", "2", "0", "0"]


def test_a_fork_before_the_first_graph_is_fine(run_python):
    printed = run_python("""
        import os, gpubfs
        if os.fork():
            os.wait()
        print(gpubfs.generate("chain:3").diameter())
    """)
    assert printed == "2\n2\n"


def test_the_process_may_exit_while_a_daemon_thread_searches(run_python):
    printed = run_python("""
        import threading, time, gpubfs
        graph = gpubfs.generate("chain:1000000", device="cpu")
        threading.Thread(target=graph.batch, daemon=True).start()
        time.sleep(0.2)
        print("leaving")
    """)
    assert printed == "leaving\n"


def test_it_needs_only_numpy(run_python):
    printed = run_python("""
        import sys
        sys.modules.update(dict.fromkeys(["networkx", "pandas", "polars", "pyarrow", "scipy"]))
        import gpubfs
        print(gpubfs.from_edges(["a"], ["b"]).search("a")["vertex"])
    """)
    assert printed == "['a' 'b']\n"


def test_the_module_exports_only_its_entry_and_links_no_driver():
    module = gpubfs._native.__file__
    assert not hasattr(ctypes.CDLL(module, os.RTLD_LAZY), "cuInit")
    symbols = subprocess.check_output(["nm", "-Dj", module], text=True).split()
    assert [name for name in symbols if name.startswith("cu")] == []
    assert "PyInit__native" in symbols
    assert "libcuda" not in subprocess.check_output(["readelf", "-d", module], text=True)
