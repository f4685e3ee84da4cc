//! What the NetworkX back end cannot do fast enough in Python.

use crate::error::{Result, collect};
use crate::graph::Graph;
use crate::placement::Placement;
use crate::running::lock;
use crate::sources::{Csr, checked};
use numpy::PyReadonlyArray1;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use std::sync::Mutex;
use std::{iter, ptr};

/// Whether `dicts` are plain dictionaries of these `lengths`, whose keys in turn are the very
/// objects in `keys`. It reads no key and no value, and so takes a fraction of a conversion's time.
#[pyfunction]
pub fn have_keys(
    dicts: &Bound<'_, PyList>,
    lengths: PyReadonlyArray1<'_, u64>,
    keys: &Bound<'_, PyList>,
) -> Result<bool> {
    let (lengths, mut place) = (lengths.as_slice()?, 0);
    let has_keys = |(dict, &length): (Bound<'_, PyAny>, &u64)| {
        if !(dict.cast_exact::<PyDict>()).is_ok_and(|dict| dict.len() as u64 == length) {
            return false;
        }
        let (mut position, mut key) = (0, ptr::null_mut());
        // SAFETY: the objects are a dictionary and a list, and `place` is within the list. This
        // thread holds the GIL and runs no Python code, and the borrowed keys are only compared.
        (0..length).all(|_| unsafe {
            place += 1;
            ffi::PyDict_Next(dict.as_ptr(), &mut position, &mut key, ptr::null_mut()) != 0
                && key == ffi::PyList_GetItem(keys.as_ptr(), place - 1)
        })
    };
    let total: u128 = lengths.iter().copied().map(u128::from).sum();
    let has_sizes = dicts.len() == lengths.len() && total == keys.len() as u128;
    Ok(has_sizes && dicts.iter().zip(lengths).all(has_keys))
}

/// Meets vertices in the very order of NetworkX's queue, on which seeded programs depend. No
/// parallel search has that order, and making the answer's objects takes longer than this walk.
#[pyclass(frozen, module = "gpubfs._native")]
pub struct Walker {
    graph: bfs_host::Graph<'static>,
    /// All false between walks.
    seen: Mutex<Vec<bool>>,
}

impl Walker {
    /// Vertices with their depths, and how many of their lists it read. It stops once it has all.
    fn walk(&self, sources: &[u32], max_depth: u32) -> (Vec<(u32, u32)>, usize) {
        let seen = &mut lock(&self.seen)[..];
        let mut is_new = |&vertex: &u32| !std::mem::replace(&mut seen[vertex as usize], true);
        let sources = sources.iter().copied().filter(&mut is_new);
        let mut queue = Vec::from_iter(sources.map(|source| (source, 0)));
        let mut next = 0;
        while let Some(&(vertex, depth)) = queue.get(next)
            && depth < max_depth
            && queue.len() < self.graph.vertex_count() as usize
        {
            let found = self.graph.neighbors(vertex).filter(&mut is_new);
            queue.extend(found.map(|vertex| (vertex, depth + 1)));
            next += 1;
        }
        (queue.iter()).for_each(|&(vertex, _)| seen[vertex as usize] = false);
        (queue, next)
    }
}

#[pymethods]
impl Walker {
    #[new]
    fn new(py: Python<'_>, csr: Csr<'_>) -> Result<Self> {
        let graph = checked(py, csr)?;
        let seen = collect(iter::repeat_n(false, graph.vertex_count() as usize))?.into();
        Ok(Self { graph, seen })
    }

    /// The same lists. Whatever their size, they wait on the CPU until a question repays a GPU.
    fn graph(&self, py: Python<'_>) -> Result<Graph> {
        let automatic = Placement::on(0, true);
        Graph::place(py, automatic, true, |engine| engine.upload(&self.graph))
    }

    /// How many vertices a search from `source` reaches, and how many lists it reads.
    fn extent(&self, source: u32) -> (usize, usize) {
        let (reached, read) = self.walk(&[source], u32::MAX);
        (reached.len(), read)
    }

    /// The depth of each of the `nodes` that is reached.
    fn lengths<'py>(
        &self,
        nodes: &Bound<'py, PyList>,
        sources: Vec<u32>,
        max_depth: u32,
    ) -> PyResult<Bound<'py, PyDict>> {
        let lengths = PyDict::new(nodes.py());
        for (vertex, depth) in self.walk(&sources, max_depth).0 {
            lengths.set_item(nodes.get_item(vertex as usize)?, depth)?;
        }
        Ok(lengths)
    }
}
