"""Run by `test_without_a_gpu.py`. The emulator runs the kernels' own source."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import gpubfs
import numpy as np
import pytest
from device_columns import *  # noqa: F403
from dlpack_stand_ins import CPU, CUDA, IS_COPIED, AsOnGpu, flags_in, tensor_in

DEPTHS = [[0, 1, 2], [1, 2, 3]]


def emulated(array, kind=AsOnGpu, gpu=0):
    address = gpubfs._native.emulated_copy(array.view(np.uint32).ravel().tolist())
    return kind(array, address - array.ctypes.data, gpu)


def address_of(array, **options):
    capsule = array.__dlpack__(**options)
    return tensor_in(capsule).data


def on_host(array):
    return np.from_dlpack(array, device="cpu").tolist()


@pytest.fixture
def on_device():
    return lambda array: emulated(array.copy())


@pytest.fixture
def rows():
    return 600


@pytest.fixture
def result():
    return gpubfs.from_grid(np.ones((2, 3), bool), device="gpu").depths((0, 0), on_device=True)


def test_a_result_describes_itself_and_outlives_its_graph(result):
    assert (result.shape, result.dtype, result.__dlpack_device__()) == ((2, 3), np.int32, (CUDA, 0))
    assert repr(result) == "<gpubfs.DeviceArray: int32 (2, 3) on gpu:0>"
    with pytest.raises(TypeError, match="on a GPU"):
        np.asarray(result)
    assert on_host(result) == DEPTHS


def test_a_copy_is_the_takers_own(result):
    assert address_of(result) == address_of(result, copy=False) != address_of(result, copy=True)
    np.from_dlpack(result, device="cpu")[:] = 9
    assert on_host(result) == DEPTHS
    requests = {}, {"copy": False}, {"copy": True}, {"dl_device": (CPU, 0)}
    flags = [flags_in(result.__dlpack__(max_version=(1, 0), **each)) for each in requests]
    assert flags == [0, 0, IS_COPIED, IS_COPIED]
    for request in ({"dl_device": (CPU, 0), "copy": False}, {"dl_device": (CUDA, 1)}):
        with pytest.raises(BufferError, match="only as a copy on the host"):
            result.__dlpack__(**request)


def test_memory_is_reused_only_when_nobody_holds_it():
    graph = gpubfs.generate("chain:4", device="gpu")
    first = graph.depths(0, on_device=True)
    address, capsule = address_of(first), first.__dlpack__()
    del first
    second = graph.depths(3, on_device=True)
    assert address_of(second) != address
    del capsule
    third = graph.depths(1, on_device=True)
    assert address_of(third) == address
    assert (on_host(second), on_host(third)) == ([3, 2, 1, 0], [1, 0, 1, 2])


def test_a_tensor_is_taken_while_its_gpu_is_current(monkeypatch):
    current = [0]

    class Tensor(AsOnGpu):
        device = 1

        def __dlpack__(self, **options):
            assert current[-1] == self.gpu
            return super().__dlpack__(**options)

    @contextmanager
    def device(number):
        current.append(number)
        yield
        current.pop()

    torch = SimpleNamespace(Tensor=Tensor, cuda=SimpleNamespace(device=device))
    monkeypatch.setitem(sys.modules, "torch", torch)
    graph = gpubfs.from_csr(
        *(emulated(np.array(each, "i4"), Tensor, 1) for each in ([0, 1, 1], [1]))
    )
    assert (graph.device, graph.depths(0).tolist(), current) == ("gpu:1", [0, 1], [0])


def test_a_column_that_runs_backwards_is_refused():
    with pytest.raises(ValueError, match="sources on a GPU must not run backwards"):
        gpubfs.from_edges(emulated(np.arange(4))[::-1], emulated(np.arange(4)))


def test_a_files_edges_are_sorted_on_the_gpu(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\nb,c\na,b\na,b\n")
    graph = gpubfs.read(tmp_path / "edges.csv", device="gpu")
    assert (graph.device, graph.arc_count) == ("gpu:0", 2)
    assert graph.path("a", "c").tolist() == ["a", "b", "c"]
