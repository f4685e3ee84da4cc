//! The library beside an application's own CUDA code, on a real card.

mod beside_cudarc;
mod beside_cust;
mod caller_memory;
mod memory_use;
mod stalled_stream;

use bfs_host::{Engine, Graph, Query, Searcher, reference_depths};
use cudarc::driver::CudaContext;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// These tests measure free memory and set the context's flags, so they take turns.
fn take_turn() -> MutexGuard<'static, ()> {
    static CARD: Mutex<()> = Mutex::new(());
    CARD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The primary context, as the application sees it through `cudarc`.
fn application() -> Arc<CudaContext> {
    CudaContext::new(0).unwrap()
}

fn expected_depths(graph: &Graph<'_>, source: u32) -> Vec<u32> {
    reference_depths(graph, &Query::new(&[source])).unwrap()
}

/// A vertex from which a search goes far.
fn hub(graph: &Graph<'_>) -> u32 {
    let vertices = 0..graph.vertex_count();
    vertices.max_by_key(|&v| graph.out_degree(v)).unwrap()
}

/// Takes the library through its whole life, and calls `check` after every step.
fn live_and_check(graph: &Graph<'_>, check: impl Fn()) {
    assert!(!Engine::devices().unwrap().is_empty());
    check();
    let engine = Engine::gpu(0).unwrap();
    check();
    let uploaded = engine.upload(graph).unwrap();
    check();
    let mut searcher = Searcher::new(&uploaded).unwrap();
    check();
    let source = hub(graph);
    assert_eq!(
        searcher.run(source).unwrap(),
        expected_depths(graph, source)
    );
    check();
    drop((engine, uploaded, searcher));
    check();
}
