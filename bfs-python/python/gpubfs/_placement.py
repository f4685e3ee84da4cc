"""Puts a graph where its `device` argument says."""

import re
from dataclasses import dataclass

from gpubfs import _native
from gpubfs._graph import Graph, assemble
from gpubfs._ids import CellIds, Ids, RangeIds


@dataclass(frozen=True)
class Placement:
    #: None for the CPU.
    gpu: int | None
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

    def place(self, host: _native.HostGraph, ids: Ids | None = None) -> Graph:
        """By default the ids are the vertex numbers, or a grid's cells."""
        placed = _native.Graph(host, self.gpu, self.automatic)
        return assemble(placed, ids or _own_ids(host))


def _own_ids(host: _native.HostGraph) -> Ids:
    if host.grid_size is None:
        return RangeIds(0, host.vertex_count)
    columns, rows, layers = host.grid_size
    shape = (rows, columns) if layers == 1 else (layers, rows, columns)
    return CellIds(host.open_cells().reshape(shape))
