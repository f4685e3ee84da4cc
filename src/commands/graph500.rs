//! `gpubfs graph500`: kernels 1 and 2 of the Graph500 benchmark.

use crate::args::Graph500Args;
use crate::engine::{self, Prepared};
use crate::graph500::{Validator, choose_roots, vertex_count_of};
use crate::progress::Indicator;
use crate::report::graph500::{Graph500Report, ROOTS, Traversal};
use crate::report::units::timed;
use anyhow::{Result, ensure};
use bfs_host::internals::EdgeDraws;
use bfs_host::{Direction, Generator, Query};

pub fn execute(args: &Graph500Args) -> Result<()> {
    let generator: Generator = format!("kron:{}", args.scale).parse()?;
    let engine = engine::open_warm(args.engine)?;

    let progress = Indicator::spinner("generating the edge list");
    let (edges, generation_ms) =
        timed(|| EdgeDraws::new(generator, args.seed)?.to_vec(0..u64::MAX))?;
    drop(progress);

    let mut prepared = Prepared::by(|| {
        engine.upload_edges(vertex_count_of(&edges), &edges, Direction::Undirected)
    })?;
    let vertex_count = prepared.graph.vertex_count();
    let roots = choose_roots(vertex_count, &edges, ROOTS, args.seed)?;
    ensure!(
        !roots.is_empty(),
        "the graph has only self-loops; try another --seed"
    );

    let progress = Indicator::steps("searching and validating", roots.len());
    let mut validator = Validator::new(vertex_count, &edges)?;
    let (mut times, mut validation_ms) = (Vec::new(), 0.0);
    for &root in &roots {
        let source = [root];
        let query = Query::new(&source).parents().strategy(args.strategy.into());
        let search = prepared.searcher.search(&query)?;
        times.push(search.elapsed().as_secs_f64());
        validation_ms += timed(|| validator.add(root, &search))?.1;
        progress.step();
    }
    let (edge_counts, last_validation_ms) = timed(|| validator.finish())?;
    drop(progress);

    let traversals = times.into_iter().zip(edge_counts);
    let traversals = traversals.map(|(seconds, edges)| Traversal { seconds, edges });
    let report = Graph500Report {
        scale: args.scale,
        backend: prepared.graph.backend().to_string(),
        processes: 1,
        generation_time: generation_ms / 1e3,
        construction_time: prepared.milliseconds / 1e3,
        validation_time: (validation_ms + last_validation_ms) / 1e3,
        traversals: traversals.collect(),
    };
    report.print(args.json)
}
