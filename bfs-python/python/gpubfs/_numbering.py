"""Numbers the ids of some columns from 0, in ascending order."""

from collections.abc import Mapping

import numpy as np

from gpubfs import _native
from gpubfs._columns import Array, Column, FrameType, narrowest_integers, objects
from gpubfs._ids import AscendingTextIds, HashedIds, Ids, IntegerIds, Vertices
from gpubfs._text import pieces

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
    ids: Ids
    if texts:
        dtype = np.result_type(*(column.values.dtype for column in typed))
        found = [piece for column in typed for piece in pieces(column.values)]
        names, numbers = _native.number_text(found)
        ids = AscendingTextIds(objects(names).astype(dtype, copy=False), frame_type)
    elif integers:
        ids, numbers = _number_integers([column.array() for column in typed], frame_type)
    else:
        ids, numbers = HashedIds(typed[0].array()[:0].copy(), frame_type), np.empty(0, np.uint32)
    if not _can_index(frame_type, ids.shape[0]):
        ids.frame_type = None
    ends = np.cumsum([len(column.values) if len(column) else 0 for column in columns.values()])
    shares = zip(columns.values(), np.split(numbers, ends[:-1]), strict=True)
    return ids, [column.expand(share) for column, share in shares]


def _common_frame_type(columns: list[Column]) -> FrameType | None:
    first = columns[0].frame_type
    return first if all(column.frame_type == first for column in columns) else None


def _can_index(frame_type: FrameType | None, count: int) -> bool:
    """The indices of an Arrow dictionary may be too narrow for the ids of all the columns."""
    dtype = frame_type and frame_type[1]
    index = getattr(getattr(dtype, "pyarrow_dtype", dtype), "index_type", None)
    return index is None or bool(count <= np.iinfo(index.to_pandas_dtype()).max + 1)


def _common_dtype(arrays: list[Array]) -> np.dtype:
    dtype = np.result_type(*arrays)
    if dtype.kind != "f":
        return dtype
    # NumPy would round uint64 beside a signed type to floats.
    ends = (int(end) for array in arrays for end in (array.min(), array.max()))
    return narrowest_integers(objects(ends)).dtype


def _number_integers(arrays: list[Array], frame_type: FrameType | None) -> tuple[Ids, Vertices]:
    dtype = _common_dtype(arrays)
    arrays = [array.astype(dtype, copy=False) for array in arrays]
    if dtype.kind == "O":
        values = np.concatenate(arrays).tolist()
        ids = HashedIds(objects(sorted(set(values))), frame_type)
        return ids, np.fromiter(map(ids.vertex_of.__getitem__, values), np.uint32)
    lowest = min(array.min() for array in arrays)
    span = max(int(array.max()) for array in arrays) - int(lowest) + 1
    # Casts and sums wrap round, and are right modulo the type's range, which holds each result.
    offsets = np.concatenate(arrays, dtype=np.uint64, casting="unsafe")
    offsets -= lowest.astype(np.uint64)
    if span > TABLE_ENTRIES_PER_ROW * len(offsets):
        present, numbers = _native.number_integers(offsets)
    else:
        present, numbers = _number_by_table(offsets.view(np.int64), span)
    return IntegerIds(present.astype(lowest.dtype) + lowest, frame_type), numbers


def _number_by_table(offsets: Array, span: int) -> tuple[Array, Vertices]:
    is_present = np.zeros(span, bool)
    is_present[offsets] = True
    present = np.flatnonzero(is_present)
    vertex_at = np.empty(span, np.uint32)
    vertex_at[present] = np.arange(len(present), dtype=np.uint32)
    return present, vertex_at[offsets]
