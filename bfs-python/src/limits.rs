//! The options that every kind of search takes.

use crate::error::{Result, collect};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct Limits {
    pub max_depth: u32,
    pub reverse: bool,
    pub avoid: Vec<u32>,
    pub avoid_edges: Vec<[u32; 2]>,
}

#[pymethods]
impl Limits {
    /// `avoid_edges` has the two ends of each edge in turn.
    #[new]
    fn new(
        max_depth: u32,
        reverse: bool,
        avoid: PyReadonlyArray1<'_, u32>,
        avoid_edges: PyReadonlyArray1<'_, u32>,
    ) -> Result<Self> {
        Ok(Self {
            max_depth,
            reverse,
            avoid: collect(avoid.as_slice()?.iter().copied())?,
            avoid_edges: collect(avoid_edges.as_slice()?.as_chunks().0.iter().copied())?,
        })
    }
}

/// Applies limits and a token to a `Query`, `Batch`, `Pair` or `Pairs`, which share no trait.
macro_rules! limited {
    ($question:expr, $limits:expr, $token:expr) => {{
        let question = $question
            .max_depth($limits.max_depth)
            .avoid(&$limits.avoid)
            .avoid_edges(&$limits.avoid_edges)
            .cancel_with($token);
        match $limits.reverse {
            true => question.reverse(),
            false => question,
        }
    }};
}
pub(crate) use limited;
