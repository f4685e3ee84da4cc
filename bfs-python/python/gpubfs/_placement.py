"""Where a graph's `device` argument puts it."""

import re
from typing import Any, NamedTuple

from gpubfs._dlpack import gpu_of


class Placement(NamedTuple):
    #: None for the CPU.
    gpu: int | None
    #: It may fall back to the CPU, and a small graph waits there until a question repays the GPU.
    automatic: bool = False

    @classmethod
    def parse(cls, device: str) -> "Placement":
        if device == "auto":
            return cls(0, automatic=True)
        if device == "cpu":
            return cls(None)
        if match := re.fullmatch(r"gpu(?::([0-9]{1,9}))?", str(device)):
            return cls(int(match[1] or 0))
        raise ValueError(f'device must be "auto", "cpu", "gpu" or such as "gpu:1", not {device!r}')

    def gpu_holding(self, **arrays: Any) -> int | None:
        """The GPU that all the arrays are on, if they are on one. They are never moved."""
        gpu, *others = {gpu_of(array) for array in arrays.values()}
        if others:
            raise ValueError(f"{' and '.join(arrays)} must be on the same device")
        if gpu is not None and not self.automatic and self.gpu != gpu:
            device = "cpu" if self.gpu is None else f"gpu:{self.gpu}"
            raise ValueError(f"device is {device!r}, and the arrays are on gpu:{gpu}")
        return gpu
