//! `gpubfs-mpi graph500`: kernels 1 and 2 of the Graph500 benchmark.

use crate::engine::RankEngine;
use crate::graph::{ArcSet, DistributedGraph, Outline, route};
use crate::layout::Layout;
use crate::search::{Query, Searcher};
use crate::validate::Validator;
use crate::world::World;
use crate::{Equipment, machine};
use anyhow::{Context, Result, ensure};
use bfs_host::Generator;
use bfs_host::internals::{self, EdgeDraws};
use gpubfs::args::Graph500Args;
use gpubfs::graph500::{first_roots, vertex_count_of};
use gpubfs::report::graph500::{Graph500Report, ROOTS, Traversal};
use gpubfs::report::units::timed;

/// Host memory for a tuple: 8 in the list, 8 in the validator's copy, and 8 as two arcs of a block.
const TUPLE_BYTES: u64 = 24;

pub fn execute(world: &World, args: &Graph500Args, equipment: &dyn Equipment) -> Result<()> {
    let generator: Generator = format!("kron:{}", args.scale).parse()?;
    let engine = RankEngine::open(world, args.engine, equipment)?;
    let draws = EdgeDraws::new(generator, args.seed)?;

    let (mut tuples, generation_ms) = timed(|| own_tuples(world, &draws))?;
    let (mut searcher, construction_ms) = timed(|| {
        let outline = Outline {
            vertex_count: world.max(vertex_count_of(&tuples).into())? as u32,
            expected_arcs: draws.generator.expected_arcs(),
            directed: false,
            mirrored: true,
        };
        let graph = DistributedGraph::build(world, outline, &mut tuples, false)?;
        Searcher::new(world, graph, engine, true)
    })?;
    let roots = choose_roots(world, &searcher, args.seed)?;

    let layout = searcher.layout;
    let (tuples, mut validation_ms) = timed(|| tuples_of_block(world, &layout, tuples))?;
    let mut traversals = Vec::new();
    for root in roots {
        let query = Query {
            sources: &[root],
            targets: &[],
            max_depth: None,
            strategy: args.strategy.into(),
        };
        let seconds = searcher.search(world, &query)?.elapsed.as_secs_f64();
        let validate = || {
            let mut validator = Validator::new(world, &layout, &query, &searcher.tree, true)?;
            validator.add(&tuples)?;
            validator.finish(world)
        };
        let (edges, time) = timed(validate).with_context(|| format!("from root {root}"))?;
        validation_ms += time;
        traversals.push(Traversal { seconds, edges });
    }

    world.barrier()?;
    if !world.is_root() {
        return Ok(());
    }
    let report = Graph500Report {
        scale: args.scale,
        backend: searcher.backend.to_string(),
        processes: world.size(),
        generation_time: generation_ms / 1e3,
        construction_time: construction_ms / 1e3,
        validation_time: validation_ms / 1e3,
        traversals,
    };
    report.print(args.json)
}

/// This rank's equal part of the edge list.
fn own_tuples(world: &World, draws: &EdgeDraws) -> Result<Vec<[u32; 2]>> {
    let [start, end] =
        [0, 1].map(|next| draws.count() * u64::from(world.rank() + next) / u64::from(world.size()));
    machine::ensure_room(world, TUPLE_BYTES * (end - start))?;
    let tuples = draws.to_vec(start..end)?;
    world.barrier()?;
    Ok(tuples)
}

/// The same roots as `gpubfs graph500` takes.
fn choose_roots(world: &World, searcher: &Searcher, seed: u64) -> Result<Vec<u32>> {
    let with_neighbour = |(slot, vertex)| (searcher.degrees[slot as usize] > 0).then_some(vertex);
    let own = searcher.layout.own_vertices();
    let pool = own.filter_map(with_neighbour).collect();
    let candidates = world.concatenate(&first_roots(pool, ROOTS, seed))?;
    ensure!(
        !candidates.is_empty(),
        "the graph has only self-loops; try another --seed"
    );
    Ok(first_roots(candidates, ROOTS, seed))
}

/// Trades this rank's part of the list for the tuples that fall in its block, loops and repeats
/// included, so that they need not be sent again for each root.
fn tuples_of_block(
    world: &World,
    layout: &Layout,
    mut tuples: Vec<[u32; 2]>,
) -> Result<Vec<[u32; 2]>> {
    let mut count = 0;
    route(world, layout, &mut tuples, ArcSet::each(false), |arcs| {
        count += arcs.len();
        Ok(())
    })?;
    let mut in_block = internals::with_capacity(count)?;
    route(world, layout, &mut tuples, ArcSet::each(false), |arcs| {
        in_block.extend_from_slice(arcs);
        Ok(())
    })?;
    Ok(in_block)
}
