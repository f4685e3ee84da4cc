"""Run by `test_without_a_gpu.py`. The mock runs no search, but keeps books and aborts on misuse."""

import ctypes
import gc
import os
import weakref

import gpubfs
import numpy as np
import pytest
from dlpack_stand_ins import AsOnGpu

DRIVER = ctypes.CDLL("libcuda.so.1")
#: An engine keeps 48 MiB of page-locked buffers for later searchers, each counted as 2 MiB or more.
MOST_SPARE_BUFFERS = 24


class RustStr(ctypes.Structure):
    _fields_ = [("start", ctypes.c_char_p), ("length", ctypes.c_size_t)]


def get(name):
    value = ctypes.c_int64()
    DRIVER.mock_get(ctypes.byref(RustStr(name.encode(), len(name))), ctypes.byref(value))
    return value.value


def put(name, value):
    DRIVER.mock_set(ctypes.byref(RustStr(name.encode(), len(name))), ctypes.c_int64(value))


def theirs(values, dtype, step=1):
    """Another package's array in the mock's device memory."""
    values = np.array(values, dtype).repeat(step, axis=0)
    address = in_context(DRIVER.cuMemAlloc_v2, ctypes.c_size_t(values.nbytes), result=True)
    memory = (ctypes.c_char * values.nbytes).from_address(address.value)
    lender = AsOnGpu(np.frombuffer(memory, dtype).reshape(values.shape)[::step])
    lender.array[:] = values[::step]
    lender.finalizer = weakref.finalize(memory, in_context, DRIVER.cuMemFree_v2, address)
    return lender


def in_context(function, argument, result=False):
    handle, value = ctypes.c_void_p(), ctypes.c_void_p()
    DRIVER.cuDevicePrimaryCtxRetain(ctypes.byref(handle), 0)
    DRIVER.cuCtxPushCurrent_v2(handle)
    assert (function(ctypes.byref(value), argument) if result else function(argument)) == 0
    DRIVER.cuCtxPopCurrent_v2(ctypes.byref(handle))
    DRIVER.cuDevicePrimaryCtxRelease_v2(0)
    return value


def books():
    gc.collect()
    assert get("locked") <= MOST_SPARE_BUFFERS
    counts = {name: get(name) for name in ("retained", "context", "free_bytes")}
    return counts | {"live": get("live") - get("locked")}


@pytest.fixture(scope="module")
def with_open_engines():
    # All kernels are then one module, so that using another leaves nothing more.
    put("takes_machine_code", 1)
    for device in ("auto", "gpu"):
        assert gpubfs.generate("chain:4", device=device).device == "gpu:0"
    return books()


@pytest.fixture(autouse=True)
def nothing_more_is_left(with_open_engines):
    yield
    assert books() == with_open_engines


def test_the_context_outlives_the_graphs(with_open_engines):
    assert with_open_engines["retained"] > 0
    assert with_open_engines["context"] == 0


def test_auto_takes_the_gpu():
    graph = gpubfs.generate("chain:4")
    assert (graph.device, graph.fallback_reason) == ("gpu:0", None)
    with pytest.raises(RuntimeError, match="the CUDA driver failed"):
        graph.depths(0)


def test_a_small_graph_waits_on_the_cpu_until_a_question_repays_the_gpu(tmp_path):
    (tmp_path / "edges.csv").write_text("from,to\n0,1\n1,2\n")
    before = books()
    for graph in (gpubfs.from_edges([0, 1], [1, 2]), gpubfs.read(tmp_path / "edges.csv")):
        assert graph.depths(0).tolist() == [0, 1, 2]
        assert books() == before
        with pytest.raises(RuntimeError, match="the CUDA driver failed"):
            graph.betweenness(np.zeros(5_000_000, int))  # It starts with a search.
        del graph
        before = books()
    with pytest.raises(RuntimeError, match="the CUDA driver failed"):
        gpubfs.generate("chain:100000").depths(0)


def test_an_explicit_gpu_must_exist():
    with pytest.raises(RuntimeError, match="there is no device 1"):
        gpubfs.generate("chain:4", device="gpu:1")


def test_too_little_memory():
    graph, free = gpubfs.generate("chain:4", device="gpu"), get("free_bytes")
    put("free_bytes", 1)
    with pytest.raises(MemoryError, match="out of device memory"):
        graph.depths(0, on_device=True)
    with pytest.raises(MemoryError, match="out of device memory"):
        gpubfs.generate("chain:4", device="gpu")
    assert "out of device memory" in gpubfs.generate("chain:4").fallback_reason
    put("free_bytes", free)


def test_betweenness_that_lacks_room_goes_to_the_cpu_only_under_auto():
    # A grid needs memory for its lists before the first search, which the mock refuses.
    insisting, automatic = (gpubfs.generate("open:3x1", device=each) for each in ("gpu", "auto"))
    for graph in (insisting, automatic):
        assert graph.device == "gpu:0"
        with pytest.raises(RuntimeError, match="the CUDA driver failed"):
            graph.depths((0, 0))  # It leaves a searcher.
    free = get("free_bytes")
    put("free_bytes", 1)
    with pytest.raises(MemoryError, match="or the CPU"):
        insisting.betweenness()
    assert automatic.betweenness()["betweenness"].tolist() == [0, 1, 0]
    put("free_bytes", free)


def test_a_failed_search_gives_its_arrays_back():
    graph = gpubfs.generate("chain:4")
    with pytest.raises(RuntimeError, match="the CUDA driver failed"):
        graph.depths(0, return_parents=True, on_device=True)


@pytest.mark.parametrize("offset_type", ["i4", "u4", "i8", "u8"])
def test_borrowed_arrays_live_as_long_as_their_graph(offset_type):
    indptr, indices = theirs([0, 1, 2, 2], offset_type), theirs([1, 2], "i4")
    graph = gpubfs.from_csr(indptr, indices)
    assert (graph.vertex_count, graph.arc_count, graph.device) == (3, 2, "gpu:0")
    assert indptr.streams == indices.streams == [1]
    finalizers = [indptr.finalizer, indices.finalizer]
    del indptr, indices
    gc.collect()
    assert all(each.alive for each in finalizers)
    del graph
    assert not any(each.alive for each in finalizers)


@pytest.mark.parametrize(
    ("indices", "options", "error", "message"),
    [
        (([1, 0], "i8"), {}, TypeError, "must have 32 bits"),
        (([1, 0], "f4"), {}, TypeError, "must hold integers"),
        (([1, 0], "i4", 2), {}, ValueError, "must be contiguous"),
        (([[1, 0]], "i4"), {}, ValueError, "one dimension"),
        (([1], "i4"), {}, ValueError, "invalid graph"),
        (([1, 0], "i4"), {"device": "cpu"}, ValueError, "the arrays are on gpu:0"),
    ],
)
def test_bad_device_arrays_are_refused(indices, options, error, message):
    arrays = theirs([0, 1, 2], "i4"), theirs(*indices)
    with pytest.raises(error, match=message):
        gpubfs.from_csr(*arrays, **options)
    put("busy", 0)  # A refusal waits only for its own stream, which the mock does not count.


def test_host_and_device_arrays_do_not_mix():
    with pytest.raises(ValueError, match="on the same device"):
        gpubfs.from_csr([0, 1, 2], theirs([1, 0], "i4"))


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_fork_leaves_the_driver_alone():
    graph = gpubfs.from_csr(theirs([0, 1, 1], "i4"), theirs([1], "i4"))
    before = get("live"), get("retained")
    if os.fork() == 0:
        del graph
        os._exit(int((get("live"), get("retained")) != before))
    assert os.wait()[1] == 0
