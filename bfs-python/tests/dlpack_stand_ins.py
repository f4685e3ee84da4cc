"""Looks into DLPack's capsules, and forges them for the mock driver and the emulator."""

import ctypes

CUDA, CPU = 2, 1
IS_COPIED = 2

capsule_pointer = ctypes.pythonapi.PyCapsule_GetPointer
capsule_pointer.restype = ctypes.c_void_p
capsule_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]


class TensorStart(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("memory", ctypes.c_int32), ("gpu", ctypes.c_int32)]


def tensor_in(capsule):
    return TensorStart.from_address(capsule_pointer(capsule, b"dltensor"))


def flags_in(capsule):
    return ctypes.c_uint64.from_address(capsule_pointer(capsule, b"dltensor_versioned") + 24).value


class AsOnGpu:
    """Lends a NumPy array as if it lay `shift` bytes further on, on a GPU."""

    def __init__(self, array, shift=0, gpu=0):
        self.array, self.shift, self.gpu, self.streams = array, shift, gpu, []

    def __getitem__(self, index):
        return AsOnGpu(self.array[index], self.shift, self.gpu)

    def __setitem__(self, index, value):
        self.array[index] = value

    def __dlpack_device__(self):
        return CUDA, self.gpu

    def __dlpack__(self, stream=None, **_):
        self.streams.append(stream)
        capsule = self.array.__dlpack__()
        tensor = tensor_in(capsule)
        tensor.data, tensor.memory, tensor.gpu = tensor.data + self.shift, CUDA, self.gpu
        return capsule
