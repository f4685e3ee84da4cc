import os
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_U32: TypeAlias = NDArray[np.uint32]
_FileIds: TypeAlias = int | NDArray[np.int64] | NDArray[np.uint64] | list[int] | list[str] | None

__all__ = [
    "MAX_VERTICES",
    "VERSION",
    "AvoidedError",
    "DeviceArray",
    "Graph",
    "HostGraph",
    "Limits",
    "Paths",
    "all_paths",
    "batch",
    "components",
    "depth_matrix",
    "depths",
    "depths_into",
    "diameter",
    "is_forked",
    "nearest_path",
    "neighborhoods",
    "number_integers",
    "number_text",
    "pair_matrix",
    "pairs",
    "path",
    "visits",
]

MAX_VERTICES: int
VERSION: str

class AvoidedError(ValueError): ...

@final
class DeviceArray:
    """An array of int32 on a GPU, for `torch.from_dlpack`, `cupy.from_dlpack` and the like."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[np.int32]: ...
    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __array__(self, *_args: object, **_kwargs: object) -> NoReturn: ...

@final
class HostGraph:
    @staticmethod
    def read(
        path: str | os.PathLike[str], options: Mapping[str, object]
    ) -> tuple[HostGraph, _FileIds, list[str]]: ...
    @staticmethod
    def generate(generator: str, seed: int) -> HostGraph: ...
    @staticmethod
    def from_edges(
        vertex_count: int, sources: _U32, targets: _U32, undirected: bool
    ) -> HostGraph: ...
    @staticmethod
    def from_csr(offsets: NDArray[np.uint64], targets: _U32, undirected: bool) -> HostGraph: ...
    @staticmethod
    def from_grid(size: Sequence[int], cells: NDArray[np.uint8], diagonal: bool) -> HostGraph: ...
    def to_undirected(self) -> HostGraph: ...
    @property
    def vertex_count(self) -> int: ...
    @property
    def grid_size(self) -> list[int] | None: ...
    def open_cells(self) -> NDArray[np.bool_]: ...

@final
class Graph:
    def __new__(cls, host: HostGraph, gpu: int | None, automatic: bool) -> Self: ...
    @staticmethod
    def borrow(offsets: object, targets: object, undirected: bool) -> Graph: ...
    def device_array(self, shape: Sequence[int]) -> DeviceArray: ...
    @property
    def vertex_count(self) -> int: ...
    @property
    def arc_count(self) -> int: ...
    @property
    def directed(self) -> bool: ...
    @property
    def gpu(self) -> int | None: ...
    @property
    def fallback_reason(self) -> str | None: ...

@final
class Limits:
    def __new__(cls, max_depth: int, avoid: _U32, avoid_edges: _U32) -> Self: ...
    @property
    def avoid(self) -> list[int]: ...

@final
class Paths:
    def count(self) -> str: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> _U32: ...

def is_forked() -> bool: ...
def number_integers(values: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], _U32]: ...
def number_text(
    pieces: list[tuple[NDArray[np.int64], NDArray[np.uint8]]],
) -> tuple[list[str], _U32]: ...
def depths(
    graph: Graph, sources: _U32, limits: Limits, reverse: bool, parents: bool
) -> tuple[_U32, _U32 | None]: ...
def depths_into(
    graph: Graph,
    sources: _U32,
    limits: Limits,
    reverse: bool,
    depths: DeviceArray,
    parents: DeviceArray | None,
) -> None: ...
def visits(
    graph: Graph,
    sources: _U32,
    targets: _U32 | None,
    limits: Limits,
    reverse: bool,
    labels: tuple[bool, bool],
) -> tuple[_U32, _U32, _U32 | None, _U32 | None]: ...
def nearest_path(graph: Graph, sources: _U32, targets: _U32, limits: Limits) -> _U32 | None: ...
def batch(
    graph: Graph, sources: _U32, limits: Limits, reverse: bool
) -> tuple[NDArray[np.uint64], NDArray[np.float64]]: ...
def neighborhoods(
    graph: Graph, sources: _U32, limits: Limits, reverse: bool
) -> tuple[tuple[_U32, _U32], _U32]: ...
def depth_matrix(graph: Graph, sources: _U32, limits: Limits, out: _U32) -> None: ...
def path(graph: Graph, source: int, target: int, limits: Limits) -> _U32 | None: ...
def pairs(
    graph: Graph, ends: _U32, limits: Limits, paths: bool
) -> tuple[_U32, tuple[_U32, _U32]]: ...
def pair_matrix(graph: Graph, sources: _U32, targets: _U32, limits: Limits, out: _U32) -> None: ...
def all_paths(graph: Graph, source: int, target: int, limits: Limits) -> Paths: ...
def components(graph: Graph) -> _U32: ...
def diameter(graph: Graph) -> int: ...
