"""Takes a column of ids from NumPy, pandas, Polars, Arrow or plain Python, and checks it."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpubfs._text import FrameText, slices, split_arrow, split_polars

Array: TypeAlias = NDArray[Any]
Library: TypeAlias = Literal["pandas", "polars", "pyarrow"]
#: The type that a column had in a data frame library. A plain tuple, as pickles of tables hold it.
FrameType: TypeAlias = tuple[Library, Any]


@dataclass(frozen=True)
class Column:
    """Row `i` is `values[codes[i]]`, or `values[i]` if there are no codes."""

    values: Array | FrameText
    codes: Array | None = None
    frame_type: FrameType | None = None

    def __len__(self) -> int:
        return len(self.values if self.codes is None else self.codes)

    @property
    def is_text(self) -> bool:
        values = self.values
        return len(values) > 0 and (isinstance(values, FrameText) or isinstance(values[0], str))

    def array(self) -> Array:
        """`values`, for NumPy."""
        return self.values.rows.to_numpy() if isinstance(self.values, FrameText) else self.values

    def typed_like(self, model: "Column") -> "Column":
        """With the type of `model`, if that can hold these ids."""
        kind = type(model.frame_type[1]).__name__ if model.frame_type else None
        has_fixed_values = kind in ("CategoricalDtype", "Enum")
        if has_fixed_values or not len(self) or not len(model) or self.is_text != model.is_text:
            return self
        if self.is_text:
            return replace(self, frame_type=model.frame_type)
        values, dtype = self.array(), model.values.dtype
        if dtype.kind != "O" and not _holds(dtype, values):
            return self
        return replace(self, values=values.astype(dtype), frame_type=model.frame_type)

    def expand(self, for_each_value: Array) -> Array:
        """Turns an array beside `values` into one beside the rows."""
        return for_each_value if self.codes is None else for_each_value[self.codes]


def read_column(data: Any, name: str) -> Column:
    """A column whose values are all integers or all text. `name` is for errors."""
    pd, pl, pa = map(sys.modules.get, ("pandas", "polars", "pyarrow"))
    if pd and isinstance(data, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        column = _from_pandas(pd, data, name)
    elif pl and isinstance(data, pl.Series):
        column = _from_polars(pl, data, name)
    elif pa and isinstance(data, pa.Array | pa.ChunkedArray):
        column = _from_arrow(pa, data, name)
    elif hasattr(data, "__array__"):
        if np.ma.isMaskedArray(data):
            _refuse_nulls(np.ma.getmaskarray(data), name)
        column = Column(np.asarray(data))
    elif isinstance(data, Iterable) and not isinstance(data, str | bytes):
        column = Column(objects(data))
    else:
        raise TypeError(f"{name} must be an array of ids, not {type(data).__name__}")
    if isinstance(column.values, FrameText):
        return column
    return replace(column, values=_checked(column.values, name))


def refuse_sets(**paired: object) -> None:
    for name, data in paired.items():
        if isinstance(data, set | frozenset):
            raise TypeError(f"the order of {name} matters, and a set has none")


def objects(items: Iterable[object]) -> Array:
    """One element an item. `np.array` would unpack tuples, and make text of `[1, "a"]`."""
    return np.fromiter(items, dtype=object)


def narrowest_integers(values: Array) -> Array:
    """Python integers as int64 or uint64, or as they are if neither holds them."""
    for dtype in (np.int64, np.uint64):
        if _holds(dtype, values):
            return values.astype(dtype)
    return objects(map(int, values))


def _holds(dtype: Any, integers: Array) -> bool:
    limits = np.iinfo(dtype)
    return bool(limits.min <= int(integers.min()) and int(integers.max()) <= limits.max)


def _from_pandas(pd: Any, data: Any, name: str) -> Column:
    if isinstance(data, pd.MultiIndex):
        raise TypeError(f"{name} must be integers or text, and a MultiIndex holds tuples")
    dtype = data.dtype
    frame_type: FrameType = ("pandas", dtype)
    if isinstance(dtype, np.dtype) or getattr(dtype, "storage", None) == "python":
        return Column(np.asarray(data), None, frame_type)
    if isinstance(dtype, pd.StringDtype | pd.ArrowDtype):
        pa = sys.modules["pyarrow"]
        return replace(_from_arrow(pa, pa.array(data), name), frame_type=frame_type)
    _refuse_nulls(np.asarray(pd.isna(data)), name)
    if dtype.kind in "iu":
        return Column(data.to_numpy(getattr(dtype, "numpy_dtype", None)), None, frame_type)
    # On objects, `factorize` would take 1 and True for one id, and cut a string at a NUL.
    if not isinstance(dtype, pd.CategoricalDtype):
        return Column(np.asarray(data), None, frame_type)
    codes, values = pd.factorize(data)
    return Column(np.asarray(values), codes, frame_type)


def _from_polars(pl: Any, data: Any, name: str) -> Column:
    if data.null_count():
        _refuse_nulls(data.is_null().to_numpy(), name)
    frame_type: FrameType = ("polars", data.dtype)
    if data.dtype in (pl.String, pl.Categorical, pl.Enum):
        return Column(FrameText(data.cast(pl.String), split_polars), None, frame_type)
    if str(data.dtype) in ("Int128", "UInt128"):
        return Column(objects(data.to_list()), None, frame_type)
    return Column(data.to_numpy(), None, frame_type)


def _from_arrow(pa: Any, data: Any, name: str) -> Column:
    frame_type: FrameType = ("pyarrow", data.type)
    plain = data.type.value_type if pa.types.is_dictionary(data.type) else data.type
    is_text = str(plain) in ("string", "large_string", "string_view")
    data = data.cast(pa.large_string() if is_text else plain)
    if data.null_count:
        _refuse_nulls(np.asarray(data.is_null()), name)
    if not is_text:
        return Column(np.asarray(data), None, frame_type)
    rows = pa.chunked_array([data]) if isinstance(data, pa.Array) else data
    return Column(FrameText(rows, split_arrow), None, frame_type)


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
    types = {each for rows in slices(values) for each in set(map(type, rows.tolist()))}
    if all(issubclass(each, str) for each in types):
        return values
    if all(issubclass(each, int | np.integer) and each is not bool for each in types):
        return narrowest_integers(values)
    pd, items = sys.modules.get("pandas"), values.astype(object, copy=False)
    _refuse_nulls(pd.isna(items) if pd else np.fromiter(map(_is_null, items), bool), name)
    _refuse_types(types, name)


def _is_null(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _refuse_types(types: Iterable[type], name: str) -> NoReturn:
    found = " and ".join(sorted(each.__name__ for each in types))
    remedy = "; if they are whole numbers, convert them to int64" if "float" in found else ""
    raise TypeError(f"{name} must be all integers or all text, not {found}{remedy}")
