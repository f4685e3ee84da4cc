"""Breadth-first search on NVIDIA GPUs, or on the CPU where there is none.

Make a `Graph` once, and ask it any number of questions:

>>> import gpubfs
>>> graph = gpubfs.from_edges(["Ada", "Bo"], ["Bo", "Cy"])
>>> graph.depths("Ada")
array([0, 1, 2], dtype=int32)
"""

from gpubfs._create import from_csr, from_grid, from_networkx, from_scipy, generate
from gpubfs._edges import from_edges
from gpubfs._files import ReadWarning, read
from gpubfs._graph import Graph
from gpubfs._native import VERSION as _VERSION
from gpubfs._native import DeviceArray
from gpubfs._table import Table

__version__: str = _VERSION

__all__ = [
    "DeviceArray",
    "Graph",
    "ReadWarning",
    "Table",
    "from_csr",
    "from_edges",
    "from_grid",
    "from_networkx",
    "from_scipy",
    "generate",
    "read",
]

# Pickles and warning filters go by these names, so they must not name a private module.
Graph.__module__ = ReadWarning.__module__ = Table.__module__ = __name__
