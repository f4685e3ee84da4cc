//! `gpubfs-mpi betweenness`: every rank holds the whole graph, and takes its share of the sources.

use crate::Equipment;
use crate::engine::RankEngine;
use crate::world::World;
use anyhow::{Result, ensure};
use bfs_host::internals::mix;
use bfs_host::{Engine, Graph, Searcher, validate_betweenness};
use gpubfs::args::BetweennessArgs;
use gpubfs::commands::note_weights;
use gpubfs::exit::usage;
use gpubfs::input::{GraphSource, ScopeLists};
use gpubfs::output::is_standard_stream;
use gpubfs::report::units::timed;
use gpubfs::report::{Ranking, Report};
use gpubfs::terminal;
use rayon::prelude::*;

pub fn execute(world: &World, args: &BetweennessArgs, equipment: &dyn Equipment) -> Result<()> {
    let job = &args.job;
    let files = args.scope.files().into_iter().filter_map(|list| list.1);
    if files.chain([&*job.graph]).any(is_standard_stream) {
        return Err(usage(
            "every rank reads the graph and the lists, so they cannot be standard input",
        ));
    }
    let mut table = None;
    match world.is_root() {
        true => table = args.table()?,
        // They would only repeat what the root says of the input.
        false => terminal::drop_notes_and_warnings(),
    }
    let lists = ScopeLists::read(&args.scope, &job.read)?;
    let engine = RankEngine::open(world, job.engine, equipment)?;
    world.barrier()?;

    let loaded = GraphSource::new(&job.graph, &job.read)?.load(&job.read)?;
    note_weights(&loaded);
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let scope = lists.find(&loaded.dataset)?;
    let sources = scope.ends(&lists.sources, ids)?;
    let edges = scope.avoided_edges.as_flattened();
    let input = fingerprint(graph, [&sources, &scope.avoided, edges]);
    ensure!(
        world.min(input)? == world.max(input)?,
        "the ranks have read different graphs or lists; give every machine the same files"
    );

    let question = (args.question(&scope, &sources)).part(world.rank(), world.size());
    let find = |engine: &Engine| {
        let (mut searcher, prepare) = timed(|| Searcher::new(&engine.upload(graph)?))?;
        Ok((searcher.betweenness(&question)?, prepare))
    };
    let (((scores, prepare), backend), both) = timed(|| {
        let found = engine.on_processor(world, find)?;
        world.barrier().map(|()| found)
    })?;
    if job.validate {
        validate_betweenness(graph, &question, &scores)?;
    }
    let mut ranking = Ranking::new(args, &scope, graph, scores)?;
    world.barrier()?;
    let ((), download) = timed(|| world.add_at_root(&mut ranking.scores))?;
    if !world.is_root() {
        return Ok(());
    }
    let mut report = Report::new(&loaded, backend, prepare, job.output.style());
    report.validated = job.validate;
    (report.timings_ms.search, report.timings_ms.download) = (both - prepare, download);
    ranking.deliver(table, ids, &report)
}

/// A hash of all that a rank has read.
fn fingerprint(graph: &Graph<'_>, lists: [&[u32]; 3]) -> u64 {
    let add = |hash: u64, vertex: u32| mix(hash.wrapping_add(u64::from(vertex) + 1));
    let of_list = |vertex: u32| graph.neighbors(vertex).fold(add(0, vertex), add);
    let arcs = (0..graph.vertex_count()).into_par_iter().map(of_list);
    let hash = arcs.reduce(|| 0, u64::wrapping_add);
    (lists.iter()).fold(hash, |hash, list| list.iter().copied().fold(mix(hash), add))
}
