"""Arrays that other packages keep on a GPU."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from gpubfs import _native

#: DLPack's numbers for the memory of an NVIDIA GPU: plain and managed.
_GPU_MEMORY = (2, 13)


def gpu_of(array: Any) -> int | None:
    is_arrow = hasattr(array, "__arrow_c_array__")  # It raises for a type that DLPack lacks.
    if is_arrow or not hasattr(array, "__dlpack_device__"):
        return None
    memory, number = array.__dlpack_device__()
    return int(number) if memory in _GPU_MEMORY else None


def lent(array: Any, name: str) -> _native.DeviceVector:
    """The array's memory, for as long as the result lives. `name` is for errors."""
    with _made_current(array):
        return _native.DeviceVector(array, name)


def _made_current(array: Any) -> AbstractContextManager[object]:
    """PyTorch and CuPy lend an array only while its GPU is their current one."""
    torch, cupy = map(sys.modules.get, ("torch", "cupy"))
    current: AbstractContextManager[object] = nullcontext()
    if torch and isinstance(array, torch.Tensor):
        current = torch.cuda.device(array.device)
    elif cupy and isinstance(array, cupy.ndarray):
        current = cupy.cuda.Device(array.device.id)
    return current
