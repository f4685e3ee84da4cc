//! What an engine is asked for betweenness, and what it answers.

use super::backend::Scope;

/// A checked question. What it avoids has been set in the workspace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepRequest<'a> {
    /// Ascending and distinct. None is avoided or blocked.
    pub sources: &'a [u32],
    pub edges: bool,
    pub endpoints: bool,
    pub scope: Scope<'a>,
}

/// The shares of all ordered pairs of a source and a target, added up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    pub vertices: Vec<f64>,
    /// Ascending, in the direction of the search, and an undirected edge from its lower end.
    pub ends: Vec<[u32; 2]>,
    pub edges: Vec<f64>,
}

/// Takes the number of sources that are finished.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(usize);
