//! The library's ids, and columns of them in host memory.

use crate::array::Array;
use crate::arrow::ArrowText;
use crate::error::Result;
use crate::running::{Unforked, briefly};
use bfs_host::{Built, Column, IdType, UNREACHED};
use derive_more::From;
use numpy::PyReadonlyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

/// Integers or text. As offsets and bytes, text may hold lone surrogates, as Python's can.
#[derive(FromPyObject)]
pub enum Chunk<'py> {
    I64(PyReadonlyArray1<'py, i64>),
    Text(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u8>),
    Arrow(Bound<'py, ArrowText>),
    I32(PyReadonlyArray1<'py, i32>),
    U32(PyReadonlyArray1<'py, u32>),
    U64(PyReadonlyArray1<'py, u64>),
}

pub fn columns<'a>(chunks: &'a [Chunk<'_>]) -> Result<Vec<Column<'a>>> {
    let mut columns = Vec::new();
    for chunk in chunks {
        match chunk {
            Chunk::I32(rows) => columns.push(rows.as_slice()?.into()),
            Chunk::U32(rows) => columns.push(rows.as_slice()?.into()),
            Chunk::I64(rows) => columns.push(rows.as_slice()?.into()),
            Chunk::U64(rows) => columns.push(rows.as_slice()?.into()),
            Chunk::Text(offsets, bytes) => columns.push(Column::LargeText {
                offsets: offsets.as_slice()?,
                bytes: bytes.as_slice()?,
            }),
            Chunk::Arrow(text) => columns.extend(text.get().columns()),
        }
    }
    Ok(columns)
}

#[pyclass(frozen, module = "gpubfs._native")]
#[derive(From)]
#[from(bfs_host::Ids, Unforked<Built>)]
pub struct Ids(Held);

#[derive(From)]
enum Held {
    OnHost(bfs_host::Ids),
    /// They may be on a GPU, and stay there until some vertex's id, or many vertices, are asked for.
    Built(Unforked<Built>),
}

impl Ids {
    fn on_host(&self, py: Python<'_>) -> Result<&bfs_host::Ids> {
        match &self.0 {
            Held::OnHost(ids) => Ok(ids),
            Held::Built(built) => briefly(py, || Ok(built.ids()?)),
        }
    }
}

#[pymethods]
impl Ids {
    /// The numbers from 0.
    #[new]
    fn new(count: u32) -> Self {
        bfs_host::Ids::range(count).into()
    }

    /// "text", "cell", "int128", or the name of a dtype.
    #[getter]
    fn id_type(&self) -> String {
        match &self.0 {
            Held::OnHost(ids) => ids.id_type().to_string(),
            Held::Built(built) => built.id_type().to_string(),
        }
    }

    /// The id of each vertex: an array if they are integers that NumPy holds, and else a list.
    fn take(&self, py: Python<'_>, vertices: PyReadonlyArray1<'_, u32>) -> Result<Py<PyAny>> {
        let (ids, vertices) = (self.on_host(py)?, vertices.as_slice()?);
        Ok(match ids.id_type() {
            IdType::Signed(128) => ids.integers::<i128>(vertices)?.into_py_any(py),
            IdType::Signed(_) => {
                Array::<i64>(briefly(py, || Ok(ids.integers(vertices)?))?).into_py_any(py)
            }
            IdType::Unsigned(_) => {
                Array::<u64>(briefly(py, || Ok(ids.integers(vertices)?))?).into_py_any(py)
            }
            _ => {
                let (texts, errors) = (PyList::empty(py), Some(c"surrogatepass"));
                for text in vertices.iter().filter_map(|&vertex| ids.text(vertex)) {
                    py.check_signals()?;
                    let bytes = PyBytes::new(py, &text);
                    texts.append(PyString::from_encoded_object(&bytes, None, errors)?)?;
                }
                texts.into_py_any(py)
            }
        }?)
    }

    /// The vertex of each row, or `UNREACHED`.
    fn find(&self, py: Python<'_>, chunks: Vec<Chunk<'_>>) -> Result<Array> {
        let (ids, chunks) = (self.on_host(py)?, columns(&chunks)?);
        briefly(py, || Ok(Array(ids.vertices(Column::Chunks(&chunks))?)))
    }

    fn find_integer(&self, id: &Bound<'_, PyAny>) -> Result<u32> {
        let found = match (id.extract::<i128>(), &self.0) {
            (Err(_), _) => None,
            (Ok(integer), Held::OnHost(ids)) => ids.vertex_of_integer(integer),
            (Ok(integer), Held::Built(built)) => {
                briefly(id.py(), || Ok(built.vertex_of_integer(integer)?))?
            }
        };
        Ok(found.unwrap_or(UNREACHED))
    }

    /// As the command finds an id that was typed.
    fn find_spelt(&self, id: &Bound<'_, PyString>) -> Result<u32> {
        let ids = self.on_host(id.py())?;
        let found = id.to_cow().map(|id| ids.vertex(&id).ok());
        Ok(found.ok().flatten().unwrap_or(UNREACHED))
    }
}
