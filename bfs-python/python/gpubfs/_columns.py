"""Takes a column of ids from NumPy, pandas, Polars, Arrow or plain Python, and checks it."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpubfs._dlpack import gpu_of
from gpubfs._native import ArrowText

Array: TypeAlias = NDArray[Any]
Library: TypeAlias = Literal["pandas", "polars", "pyarrow"]
#: The type that a column had in a data frame library. A plain tuple, as pickles of tables hold it.
FrameType: TypeAlias = tuple[Library, Any]
#: Some rows as the library takes them: integers, text as offsets and bytes, or Arrow's text.
Chunk: TypeAlias = Array | tuple[Array, Array] | ArrowText

#: So many Python objects stay in the cache while they are checked or encoded.
_SLICE_ROWS = 8192
#: Integers that do not lie as the library takes them are copied so many at a time.
_COPIED_ROWS, _COPYING_THREADS = 1 << 19, 8


@dataclass(frozen=True)
class Column:
    #: A NumPy array, or an `ArrowText`, which needs no Python objects.
    values: Any
    frame_type: FrameType | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def dtype(self) -> np.dtype:
        return self.values.dtype if isinstance(self.values, np.ndarray) else np.dtype(object)

    @property
    def is_text(self) -> bool:
        return len(self) > 0 and (
            not isinstance(self.values, np.ndarray) or isinstance(self.values[0], str)
        )

    @property
    def is_wide(self) -> bool:
        """Whether it holds integers that no one type of 64 bits does."""
        return len(self) > 0 and self.dtype.kind == "O" and not self.is_text

    def chunks(self) -> list[Chunk]:
        """They share the column's memory, if it is NumPy's integers or Arrow's text."""
        values = self.values
        if not len(values):
            return []
        if isinstance(values, ArrowText):
            return [values]
        if self.is_text:
            return [_encoded(rows.tolist()) for rows in _slices(values)]
        dtype = f"{values.dtype.kind}{max(4, values.itemsize)}"
        packed = partial(np.require, dtype=dtype, requirements=["C_CONTIGUOUS", "ALIGNED"])
        if len(values) <= _COPIED_ROWS or (values.flags.c_contiguous and values.dtype == dtype):
            return [packed(values)]
        # As for a column of a matrix. One core would take longer to copy it than a GPU to build.
        with ThreadPoolExecutor(_COPYING_THREADS) as threads:
            return list(threads.map(packed, _slices(values, _COPIED_ROWS)))

    def typed_like(self, model: "Column") -> "Column":
        """With the type of `model`, if that can hold these ids."""
        kind = type(model.frame_type[1]).__name__ if model.frame_type else None
        has_fixed_values = kind in ("CategoricalDtype", "Enum")
        if has_fixed_values or not len(self) or not len(model) or self.is_text != model.is_text:
            return self
        if self.is_text:
            return replace(self, frame_type=model.frame_type)
        if not model.is_wide and not _holds(model.dtype, self.values):
            return self
        return Column(self.values.astype(model.dtype), model.frame_type)


def read_column(data: Any, name: str) -> Column:
    """A column whose values are all integers or all text. `name` is for errors."""
    pd, pl, pa = map(sys.modules.get, ("pandas", "polars", "pyarrow"))
    frame_type: FrameType | None = None
    if pd and isinstance(data, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        frame_type, data = ("pandas", data.dtype), _from_pandas(pd, pa, data, name)
    elif pl and isinstance(data, pl.Series):
        frame_type = "polars", data.dtype
    elif pa and isinstance(data, pa.Array | pa.ChunkedArray):
        frame_type = "pyarrow", data.type
    if is_arrow(data) and not hasattr(data, "columns") and (text := ArrowText.of(data)) is not None:
        _refuse_nulls(text.nulls(), name)
        return Column(text, frame_type)
    return Column(_checked(_as_numpy(pl, data, name), name), frame_type)


def is_arrow(data: object) -> bool:
    return hasattr(data, "__arrow_c_array__") or hasattr(data, "__arrow_c_stream__")


def refuse_sets(**paired: object) -> None:
    for name, data in paired.items():
        if isinstance(data, set | frozenset):
            raise TypeError(f"the order of {name} matters, and a set has none")


def objects(items: Iterable[object]) -> Array:
    """One element an item. `np.array` would unpack tuples, and make text of `[1, "a"]`."""
    return np.fromiter(items, dtype=object)


def plain(id: Any) -> Any:
    """The value of an Arrow scalar, or of an array with no dimension."""
    if hasattr(id, "as_py"):
        return id.as_py()
    return id.item() if getattr(id, "ndim", None) == 0 and hasattr(id, "__len__") else id


def _holds(dtype: Any, integers: Array) -> bool:
    limits = np.iinfo(dtype)
    return bool(limits.min <= int(integers.min()) and int(integers.max()) <= limits.max)


def _from_pandas(pd: Any, pa: Any, data: Any, name: str) -> Any:
    if isinstance(data, pd.MultiIndex):
        raise TypeError(f"{name} must be integers or text, and a MultiIndex holds tuples")
    dtype = data.dtype
    stored = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype
    if getattr(stored, "storage", "").startswith("pyarrow"):
        return pa.array(data)
    if not isinstance(dtype, np.dtype | pd.StringDtype):
        _refuse_nulls(np.asarray(pd.isna(data)), name)
    return np.asarray(data, getattr(dtype, "numpy_dtype", None))


def _as_numpy(pl: Any, data: Any, name: str) -> Array:
    if pl and isinstance(data, pl.Series) and str(data.dtype).endswith("Int128"):
        data = data.to_list()
    elif gpu_of(data) is not None:  # PyTorch and CuPy copy to the host only if told to.
        data = data.cpu() if hasattr(data, "cpu") else data.get() if hasattr(data, "get") else data
    if np.ma.isMaskedArray(data):
        _refuse_nulls(np.ma.getmaskarray(data), name)
    if hasattr(data, "__array__"):
        return np.asarray(data)
    if isinstance(data, Iterable) and not isinstance(data, str | bytes):
        return objects(data)
    raise TypeError(f"{name} must be an array of ids, not {type(data).__name__}")


def _slices(rows: Array, size: int = _SLICE_ROWS) -> Iterator[Array]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _encoded(rows: list[str]) -> Chunk:
    joined = "".join(rows)
    data = np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8)
    offsets = np.append(0, np.fromiter(map(len, rows), np.int64, len(rows)).cumsum())
    if len(data) > len(joined):
        character_starts = np.flatnonzero(data & 0xC0 != 0x80)
        offsets = np.append(character_starts, len(data))[offsets]
    return offsets, data


def _refuse_nulls(is_null: Array, name: str) -> None:
    if count := np.count_nonzero(is_null):
        raise ValueError(
            f"{name} has no id in {count} of its {is_null.size} rows, first at position "
            f"{is_null.argmax()}; drop those rows or fill them in"
        )


def _checked(values: Array, name: str) -> Array:
    if values.ndim != 1:
        raise ValueError(f"{name} must have one dimension, and its shape is {values.shape}")
    if values.dtype.kind in "iuU":
        return values.astype(values.dtype.newbyteorder("="), copy=False)
    if len(values) == 0:
        return values if values.dtype.kind in "OT" else np.empty(0, np.int64)
    if values.dtype.kind not in "OT":
        if values.dtype.kind == "f":
            _refuse_nulls(np.isnan(values), name)
        _refuse_types([values.dtype.type], name)

    # Making a short list fetches its objects from memory together.
    types = {each for rows in _slices(values) for each in set(map(type, rows.tolist()))}
    if all(issubclass(each, str) for each in types):
        return values
    if all(issubclass(each, int | np.integer) and each is not bool for each in types):
        dtype = next((each for each in (np.int64, np.uint64) if _holds(each, values)), None)
        return objects(map(int, values)) if dtype is None else values.astype(dtype)
    if any(hasattr(each, "as_py") for each in types):
        return _checked(objects(map(plain, values)), name)
    pd, items = sys.modules.get("pandas"), values.astype(object, copy=False)
    _refuse_nulls(pd.isna(items) if pd else np.fromiter(map(_is_null, items), bool), name)
    _refuse_types(types, name)


def _is_null(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _refuse_types(types: Iterable[type], name: str) -> NoReturn:
    found = " and ".join(sorted(each.__name__ for each in types))
    remedy = "; if they are whole numbers, convert them to int64" if "float" in found else ""
    raise TypeError(f"{name} must be all integers or all text, not {found}{remedy}")
