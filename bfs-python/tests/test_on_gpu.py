"""Device arrays, beside PyTorch and CuPy on a real GPU."""

import itertools

import gpubfs
import numpy as np
import pytest
from device_columns import *  # noqa: F403
from scipy import sparse

pytestmark = pytest.mark.usefixtures("gpu")

#: Of the GPU's clock: about half a second.
LONG_WAIT_CYCLES = 10**9


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture(params=["cupy", "torch"])
def on_device(request):
    package = pytest.importorskip(request.param)
    if request.param == "cupy":
        return package.array
    return lambda array: package.from_numpy(array).cuda()


@pytest.fixture
def rows():
    return 1_500_000


@pytest.fixture
def matrix():
    ends = np.random.default_rng(1).integers(0, 50_000, (2, 200_000))
    return sparse.csr_array((np.ones(200_000), tuple(ends)), shape=(50_000, 50_000))


def depths_on_cpu(matrix, source):
    return gpubfs.from_scipy(matrix, device="cpu").depths(source)


@pytest.mark.parametrize("offset_type", ["i4", "u4", "i8", "u8"])
def test_csr_from_cupy(cupy, matrix, offset_type):
    graph = gpubfs.from_csr(
        cupy.array(matrix.indptr, offset_type), cupy.array(matrix.indices, "i4")
    )
    cupy.get_default_memory_pool().free_all_blocks()
    assert (graph.depths(1) == depths_on_cpu(matrix, 1)).all()
    assert (graph.depths(1, reverse=True) == depths_on_cpu(matrix.T, 1)).all()


def test_csr_from_torch_is_held_and_not_copied(torch, matrix):
    before = torch.cuda.memory_allocated()
    arrays = [torch.tensor(each, device="cuda").int() for each in (matrix.indptr, matrix.indices)]
    held = torch.cuda.memory_allocated()
    graph = gpubfs.from_csr(*arrays)
    del arrays
    assert torch.cuda.memory_allocated() == held
    assert (graph.depths(1) == depths_on_cpu(matrix, 1)).all()
    del graph
    assert torch.cuda.memory_allocated() == before


def test_csr_that_another_stream_is_still_writing(torch, matrix):
    complete = [torch.tensor(each, device="cuda").int() for each in (matrix.indptr, matrix.indices)]
    arrays = [torch.zeros_like(each) for each in complete]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(LONG_WAIT_CYCLES)
        for array, values in zip(arrays, complete, strict=True):
            array.copy_(values)
        graph = gpubfs.from_csr(*arrays)
    assert (graph.depths(1) == depths_on_cpu(matrix, 1)).all()


def test_an_edge_index_that_another_stream_is_still_writing(torch):
    complete = torch.tensor([[5, 7], [7, 9]], device="cuda")
    edge_index = torch.zeros_like(complete)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(LONG_WAIT_CYCLES)
        edge_index.copy_(complete)
        graph = gpubfs.from_edges(*edge_index)
    assert graph.path(edge_index[0, 0], edge_index[1, 1:]).tolist() == [5, 7, 9]


def test_ids_to_look_up_may_be_on_the_gpu_too(on_device):
    ends = on_device(np.array([[5, 7], [7, 9]]))
    graph = gpubfs.from_edges(ends[0], ends[1], vertices=on_device(np.array([1])))
    assert graph.distances(ends[0, 0], ends[1]).tolist() == [1, 2]
    assert graph.ids.tolist() == [1, 5, 7, 9]


def test_a_tensor_on_a_gpu_that_is_not_the_current_one(torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    graph = gpubfs.from_edges(*torch.tensor([[5], [7]], device="cuda:1"))
    assert (graph.device, torch.cuda.current_device()) == ("gpu:1", 0)
    assert graph.depths(5).tolist() == [0, 1]


def test_a_slice_and_a_graph_with_no_edge(cupy):
    both = cupy.array([9, 0, 1, 1, 1], "i4")
    assert gpubfs.from_csr(both[1:4], both[4:]).depths(0).tolist() == [0, 1]
    assert gpubfs.from_csr(cupy.zeros(3, "i4"), both[:0]).depths(0).tolist() == [0, -1]


def test_bad_csr_on_the_device_is_refused(cupy):
    indptr = cupy.array([0, 1, 1], "i4")
    for index in (2, -1):
        with pytest.raises(ValueError, match="out of range"):
            gpubfs.from_csr(indptr, cupy.array([index], "i4"))
    with pytest.raises(ValueError, match="invalid graph"):
        gpubfs.from_csr(indptr, cupy.array([1], "i4"), symmetric=True)


def test_results_stay_valid_after_more_searches_and_their_graph(torch, cupy, matrix):
    graph = gpubfs.from_scipy(matrix, device="gpu")
    arrays = [graph.depths(source, on_device=True) for source in range(8)]
    views = [(torch.from_dlpack(array), cupy.from_dlpack(array)) for array in arrays]
    del arrays
    for source in range(8, 16):
        graph.depths(source, on_device=True)
    del graph
    for source, (tensor, array) in enumerate(views):
        assert tensor.data_ptr() == array.data.ptr
        assert (array.get() == depths_on_cpu(matrix, source)).all()


def test_a_result_that_another_stream_is_still_reading(torch, matrix):
    graph = gpubfs.from_scipy(matrix, device="gpu")
    copy = torch.empty(graph.vertex_count, dtype=torch.int32, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        depths = torch.from_dlpack(graph.depths(1, on_device=True))
        torch.cuda._sleep(LONG_WAIT_CYCLES)
        copy.copy_(depths)
        del depths
    graph.depths(2, on_device=True)
    torch.cuda.synchronize()
    assert (copy.cpu().numpy() == depths_on_cpu(matrix, 1)).all()


def test_a_copy_on_the_gpu_or_on_the_host(torch):
    result = gpubfs.generate("chain:4", device="gpu").depths(0, on_device=True)
    copies = torch.from_dlpack(result.__dlpack__(copy=True)), np.from_dlpack(result, device="cpu")
    torch.from_dlpack(result).fill_(9)
    assert [each.tolist() for each in copies] == [[0, 1, 2, 3]] * 2
    assert np.from_dlpack(result, device="cpu").tolist() == [9] * 4


def test_parents_and_the_shape_of_a_grid(cupy):
    graph = gpubfs.from_grid(np.ones((30, 40), bool), device="gpu")
    arrays = graph.depths((0, 0), max_depth=50, return_parents=True, on_device=True)
    depths, parents = (cupy.from_dlpack(array).get() for array in arrays)
    steps = np.indices((30, 40)).sum(axis=0)
    assert depths.tolist() == np.where(steps <= 50, steps, -1).tolist()
    assert (depths.flat[parents[depths > 0]] == depths[depths > 0] - 1).all()
    assert (parents[depths < 0] == -1).all()


@pytest.mark.usefixtures("torch", "cupy")
@pytest.mark.parametrize(
    "order", list(itertools.permutations(["gpubfs", "torch", "cupy"])), ids="-".join
)
def test_one_process_in_any_order(order, run_python):
    start = {
        "gpubfs": "graph = gpubfs.generate('chain:4', device='gpu'); graph.depths(0)",
        "torch": "tensor = torch.ones(4, device='cuda')",
        "cupy": "array = cupy.ones(4)",
    }
    code = "".join(f"import {name}; {start[name]}\n" for name in order)
    code += "depths = graph.depths(0, on_device=True); del graph\n"
    code += "print(int((torch.from_dlpack(depths) + tensor).sum()))\n"
    code += "print(int((cupy.from_dlpack(depths) + array).sum()))\n"
    assert run_python(code) == "10\n10\n"


def test_a_flow_field_on_the_gpu_is_that_of_the_host():
    graph = gpubfs.from_grid(np.ones((9, 14), bool), diagonal=True, device="gpu")
    _, expected = graph.depths((2, 2), return_parents=True)
    _, parents = graph.depths((2, 2), return_parents=True, on_device=True)
    assert np.from_dlpack(parents, device="cpu").tolist() == expected.tolist()
