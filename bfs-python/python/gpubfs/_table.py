"""Results with a row for each vertex, edge or search."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from gpubfs._columns import Array, FrameType, Library

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

#: The columns that hold ids, in whichever table they are.
ID_COLUMNS: Collection[str] = ("vertex", "parent", "source", "target")


class Table(dict[str, Array]):
    """A dictionary from the names of columns to NumPy arrays of one length.

    In a data frame, ids have the type of the columns that the graph was made from, if those came
    from the same library. A grid's cells are split there, into `vertex_row` and `vertex_column`,
    after `vertex_layer` in three dimensions.
    """

    # Pickles hold these by name.
    _frame_type: FrameType | None = None
    _ids_are_text: bool = False

    def __repr__(self) -> str:
        rows = len(next(iter(self.values()), ()))
        return f"<gpubfs.Table of {rows:,} {'row' if rows == 1 else 'rows'}: {', '.join(self)}>"

    def to_pandas(self) -> "pd.DataFrame":
        """The table as a pandas DataFrame."""
        import pandas as pd

        def convert(values: Array, dtype: Any) -> Any:
            if isinstance(dtype, pd.ArrowDtype):
                return pd.arrays.ArrowExtensionArray(_arrow_array(values, dtype.pyarrow_dtype))
            return pd.Series(values.astype(object) if _is_text(values) else values, dtype=dtype)

        return pd.DataFrame(self._converted("pandas", convert, str))

    def to_polars(self) -> "pl.DataFrame":
        """The table as a Polars DataFrame."""
        import polars as pl

        def convert(values: Array, dtype: Any) -> Any:
            return pl.Series(_numbers_or_list(values), dtype=dtype)

        return pl.DataFrame(self._converted("polars", convert, pl.String))

    def to_arrow(self) -> Any:
        """The table as a `pyarrow.Table`."""
        import pyarrow as pa

        return pa.table(self._converted("pyarrow", _arrow_array, pa.string()))

    def _converted(
        self, library: Library, convert: Callable[[Array, Any], Any], text_type: Any
    ) -> dict[str, Any]:
        origin, id_type = self._frame_type or (None, None)
        if origin != library:
            # No library could tell the type of an empty column.
            id_type = text_type if self._ids_are_text else None
        columns = {}
        for name, values in self.items():
            if values.ndim == 1:
                columns[name] = convert(values, id_type if name in ID_COLUMNS else None)
                continue
            axes = ("layer", "row", "column")[-values.shape[1] :]
            for axis, indices in zip(axes, values.T, strict=True):
                columns[f"{name}_{axis}"] = convert(indices, None)
        return columns


def _arrow_array(values: Array, dtype: Any) -> Any:
    import pyarrow as pa

    if dtype is None or not pa.types.is_dictionary(dtype):
        return pa.array(_numbers_or_list(values), dtype)
    coded = _arrow_array(values, dtype.value_type).dictionary_encode()
    indices = coded.indices.cast(dtype.index_type)
    return pa.DictionaryArray.from_arrays(indices, coded.dictionary, ordered=dtype.ordered)


def _is_text(values: Array) -> bool:
    return values.dtype.kind in "UT"


def _numbers_or_list(values: Array) -> Any:
    return values if values.dtype.kind in "iuf" else values.tolist()
