//! One question's graph and options, and the thread that answers it.

use crate::error::{Result, copy};
use crate::graph::Graph;
use crate::running::{briefly, cancellably};
use bfs_host::{Backend, CancelToken, Job, Searcher};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

/// Searches over fewer vertices and arcs than this, in all, end within milliseconds.
const BRIEF_WORK: u64 = 1 << 20;
/// On a GPU, one search of so many vertices usually ends sooner than a thread would start.
const BRIEF_GPU_VERTICES: u64 = 1 << 22;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct Scope {
    pub graph: Py<Graph>,
    pub max_depth: u32,
    pub reverse: bool,
    pub avoid: Vec<u32>,
    pub avoid_edges: Vec<[u32; 2]>,
    pub token: CancelToken,
}

#[pymethods]
impl Scope {
    /// `avoid_edges` has the two ends of each edge in turn.
    #[new]
    fn new(
        graph: Py<Graph>,
        max_depth: u32,
        reverse: bool,
        avoid: PyReadonlyArray1<'_, u32>,
        avoid_edges: PyReadonlyArray1<'_, u32>,
    ) -> Result<Self> {
        Ok(Self {
            graph,
            max_depth,
            reverse,
            avoid: copy(avoid.as_slice()?)?,
            avoid_edges: copy(avoid_edges.as_slice()?.as_chunks().0)?,
            token: CancelToken::new(),
        })
    }
}

impl Scope {
    /// Runs `work`, which is at most that `job`, without the GIL. A signal cancels the token.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        job: Job<'_>,
        work: impl FnOnce(&mut Searcher) -> Result<T> + Send,
    ) -> Result<T> {
        let searchers = self.graph.get().searchers(py, Some(job))?;
        let graph = searchers.graph();
        let vertices = u64::from(graph.vertex_count());
        let searches = match job {
            Job::Searches(count) => count,
            _ => vertices,
        };
        let is_brief = (vertices + graph.arc_count()).saturating_mul(searches) < BRIEF_WORK
            || (searches == 1 && graph.backend() == Backend::Gpu && vertices <= BRIEF_GPU_VERTICES);
        match is_brief {
            true => briefly(py, || searchers.with(work)),
            false => cancellably(py, &self.token, || searchers.with(work)),
        }
    }
}

/// Gives a scope's options to a question of any kind. The kinds share no trait.
macro_rules! within {
    ($scope:expr, $question:expr) => {{
        let question = $question
            .max_depth($scope.max_depth)
            .avoid(&$scope.avoid)
            .avoid_edges(&$scope.avoid_edges)
            .cancel_with(&$scope.token);
        match $scope.reverse {
            true => question.reverse(),
            false => question,
        }
    }};
}
pub(crate) use within;
