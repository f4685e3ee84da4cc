//! Columns of text from any package that has Arrow's C interface.

use crate::array::Array;
use crate::error::Result;
use crate::running::{Unforked, briefly};
use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayReader, ArrayRef, LargeStringArray, make_array};
use arrow_schema::DataType;
use bfs_host::Column;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use rayon::prelude::*;
use std::sync::Arc;

/// The rows that a thread unpacks at a time.
const UNPACKED_ROWS: usize = 1 << 13;

/// It shares the memory of `string` and `large_string`. Views and dictionaries are unpacked.
#[pyclass(frozen, module = "gpubfs._native")]
pub struct ArrowText(Unforked<Vec<ArrayRef>>);

impl ArrowText {
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.0.iter().map(|chunk| match chunk.as_string_opt() {
            Some(rows) => Column::Text {
                offsets: rows.value_offsets(),
                bytes: rows.value_data(),
            },
            None => Column::LargeText {
                offsets: chunk.as_string().value_offsets(),
                bytes: chunk.as_string::<i64>().value_data(),
            },
        })
    }
}

#[pymethods]
impl ArrowText {
    /// `None` if the column is not of text.
    #[staticmethod]
    fn of(py: Python<'_>, column: &Bound<'_, PyAny>) -> Result<Option<Self>> {
        let Some(mut chunks) = import(column)? else {
            return Ok(None);
        };
        chunks.retain(|chunk| !chunk.is_empty());
        let chunks = briefly(py, || Ok(Vec::from_iter(chunks.iter().flat_map(unpacked))))?;
        Ok(Some(Self(Unforked::new(chunks))))
    }

    /// Which rows are null, or nothing if none is.
    fn nulls(&self) -> Result<Array<bool>> {
        let has_nulls = self.0.iter().any(|chunk| chunk.null_count() > 0);
        let mut nulls = Vec::new();
        for chunk in self.0.iter().filter(|_| has_nulls) {
            nulls.try_reserve(chunk.len())?;
            nulls.extend((0..chunk.len()).map(|row| chunk.is_null(row)));
        }
        Ok(Array(nulls))
    }

    fn __len__(&self) -> usize {
        self.0.iter().map(|chunk| chunk.len()).sum()
    }

    fn __getitem__(&self, mut row: usize) -> PyResult<Option<&str>> {
        for chunk in self.0.iter() {
            match row.checked_sub(chunk.len()) {
                Some(later) => row = later,
                None => return Ok(text_at(chunk, row)),
            }
        }
        Err(PyIndexError::new_err("there is no such row"))
    }
}

/// The chunks of a column of text. A type that Arrow itself lacks, as Polars has some, is no text.
fn import(column: &Bound<'_, PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    let chunks = if column.hasattr("__arrow_c_stream__")? {
        let capsule: Bound<'_, PyCapsule> =
            column.call_method0("__arrow_c_stream__")?.cast_into()?;
        let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: a capsule of that name holds a stream, which its consumer may move out.
        match unsafe { ArrayStreamReader::from_raw(stream.cast().as_ptr()) } {
            Ok(reader) if is_text(reader.field().data_type()) => reader.collect(),
            _ => return Ok(None),
        }
    } else {
        let [schema, array]: [Bound<'_, PyCapsule>; 2] =
            column.call_method0("__arrow_c_array__")?.extract()?;
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?;
        let array = array.pointer_checked(Some(c"arrow_array"))?;
        // SAFETY: capsules of those names, which are still alive, hold an array and its schema.
        // Their consumer may move the array out.
        unsafe {
            let schema = schema.cast::<FFI_ArrowSchema>().as_ref();
            if !DataType::try_from(schema).is_ok_and(|kind| is_text(&kind)) {
                return Ok(None);
            }
            from_ffi(FFI_ArrowArray::from_raw(array.cast().as_ptr()), schema)
        }
        .map(|data| vec![make_array(data)])
    };
    (chunks.map(Some)).map_err(|error| PyValueError::new_err(error.to_string()))
}

fn is_text(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => values.is_string(),
        _ => kind.is_string(),
    }
}

/// In chunks that have offsets and bytes.
fn unpacked(chunk: &ArrayRef) -> Vec<ArrayRef> {
    if matches!(chunk.data_type(), DataType::Utf8 | DataType::LargeUtf8) {
        return vec![chunk.clone()];
    }
    let unpack = |start: usize| {
        let some = chunk.slice(start, UNPACKED_ROWS.min(chunk.len() - start));
        let rows = 0..some.len();
        let text: LargeStringArray = match some.as_any_dictionary_opt() {
            None => rows.map(|row| text_at(&some, row)).collect(),
            Some(coded) if coded.values().is_empty() => LargeStringArray::new_null(some.len()),
            Some(coded) => (rows.zip(coded.normalized_keys()))
                .map(|(row, key)| text_at(coded.values(), key).filter(|_| some.is_valid(row)))
                .collect(),
        };
        Arc::new(text) as ArrayRef
    };
    let starts = (0..chunk.len()).into_par_iter().step_by(UNPACKED_ROWS);
    starts.map(unpack).collect()
}

fn text_at(texts: &ArrayRef, row: usize) -> Option<&str> {
    texts.is_valid(row).then(|| match texts.data_type() {
        DataType::Utf8 => texts.as_string::<i32>().value(row),
        DataType::LargeUtf8 => texts.as_string::<i64>().value(row),
        _ => texts.as_string_view().value(row),
    })
}
