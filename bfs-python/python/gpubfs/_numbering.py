"""Numbers the ids of some columns from 0, in ascending order."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from gpubfs import _native
from gpubfs._columns import Array, Column, FrameType, narrowest_integers, objects
from gpubfs._ids import HashedIds, Ids, IntegerIds, Vertices

#: Integers go through a table if it has at most this many entries for each row.
TABLE_ENTRIES_PER_ROW = 4


def number(columns: Mapping[str, Column]) -> tuple[Ids, list[Vertices]]:
    """The ids, and each column as vertices. The keys are for errors."""
    filled = {name: column for name, column in columns.items() if len(column)}
    texts = [name for name, column in filled.items() if column.is_text]
    integers = [name for name in filled if name not in texts]
    if texts and integers:
        raise TypeError(
            f"{texts[0]} holds text and {integers[0]} holds integers; convert one, "
            "so that it is clear which ids are the same vertex"
        )
    typed = list((filled or columns).values())
    frame_type = _common_frame_type(typed)
    dtype = _common_dtype([column.values for column in typed]) if filled else typed[0].values.dtype
    arrays = [
        column.values.astype(dtype, copy=False) if len(column) else np.empty(0, dtype)
        for column in columns.values()
    ]
    ids: Ids
    if filled and dtype.kind in "iu":
        distinct, numbers = _number_integers(arrays)
        ids = IntegerIds(distinct, frame_type)
    else:
        lists = [array.tolist() for array in arrays]
        distinct = objects(sorted(set(chain.from_iterable(lists))))
        ids = HashedIds(distinct.astype(dtype, copy=False), frame_type)
        numbers = [np.fromiter(map(ids.vertex_of.__getitem__, each), np.uint32) for each in lists]
    return ids, [
        column.expand(each) for column, each in zip(columns.values(), numbers, strict=True)
    ]


def _common_frame_type(columns: list[Column]) -> FrameType | None:
    first = columns[0].frame_type
    return first if all(column.frame_type == first for column in columns) else None


def _common_dtype(arrays: list[Array]) -> np.dtype:
    dtype = np.result_type(*arrays)
    if dtype.kind != "f":
        return dtype
    # NumPy would round uint64 beside a signed type to floats.
    ends = (int(end) for array in arrays for end in (array.min(), array.max()))
    return narrowest_integers(objects(ends)).dtype


def _number_integers(arrays: list[Array]) -> tuple[Array, list[Vertices]]:
    lowest = min(array.min() for array in arrays if len(array))
    span = max(int(array.max()) for array in arrays if len(array)) - int(lowest) + 1
    # Casts and sums wrap round, and are right modulo the type's range, which holds each result.
    offsets = np.concatenate(arrays, dtype=np.uint64, casting="unsafe")
    offsets -= lowest.astype(np.uint64)
    if span > TABLE_ENTRIES_PER_ROW * len(offsets):
        present, numbers = _native.number(offsets)
    else:
        present, numbers = _number_by_table(offsets.view(np.int64), span)
    starts = np.cumsum([len(array) for array in arrays[:-1]])
    return present.astype(lowest.dtype) + lowest, np.split(numbers, starts)


def _number_by_table(offsets: Array, span: int) -> tuple[Array, Vertices]:
    is_present = np.zeros(span, bool)
    is_present[offsets] = True
    present = np.flatnonzero(is_present)
    vertex_at = np.empty(span, np.uint32)
    vertex_at[present] = np.arange(len(present), dtype=np.uint32)
    return present, vertex_at[offsets]
