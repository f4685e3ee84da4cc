//! `gpubfs-mpi run`: one search.

use crate::Equipment;
use crate::engine::RankEngine;
use crate::graph::{ArcSet, DistributedGraph, Input, route};
use crate::rows::{self, Rows};
use crate::search::{Query, Searcher};
use crate::stats::Stats;
use crate::validate::Validator;
use crate::world::World;
use anyhow::Result;
use bfs_host::Backend;
use bfs_host::internals::partition::Side;
use bfs_host::io::Ids;
use gpubfs::args::RunArgs;
use gpubfs::exit::usage;
use gpubfs::input::{GraphSource, IdList, Role, default_sources};
use gpubfs::output::Names;
use gpubfs::report::units::{milliseconds, timed};
use gpubfs::report::{Report, RunAnswer, Timings};

pub fn execute(
    world: &World,
    args: RunArgs,
    wants_stats: bool,
    equipment: &dyn Equipment,
) -> Result<()> {
    let RunArgs {
        search: args,
        nearest_source,
    } = args;
    let (mut job, scope) = (args.job, args.scope);
    if nearest_source || args.image.is_some() || scope.avoid.is_given() {
        return Err(usage(
            "--nearest-source, --image and the --avoid flags do not work across ranks; use `gpubfs run`",
        ));
    }
    let origin = GraphSource::new(&job.graph, &job.read)?;
    if world.is_root() {
        job.refuse_clashes(&scope.files(), None)?;
        // Settled now, because guessing it prints a note.
        job.output.output_format = job.output.format()?;
    }
    let rows = on_root(world, || Rows::open(&job.output, args.parents))?;
    let engine = RankEngine::open(world, job.engine, equipment)?;

    let (mut input, open_ms) = timed(|| Input::open(world, &origin, &job.read))?;
    let ids = on_root(world, || input.ids())?;
    let find_sources = |ids: &Ids| IdList::sources(&scope.sources, &job.read)?.find(ids);
    let mut sources = from_root(world, ids.as_ref(), find_sources)?;
    let skips_absent = scope.sources.skip_absent;
    let target_ids = IdList::new(Role::Target, &args.target, None, &job.read, skips_absent)?;
    let targets = from_root(world, ids.as_ref(), |ids| target_ids.find(ids))?;

    let outline = input.outline(&job.read);
    let reverse = scope.reach.reverse && outline.directed;
    let (graph, build_ms) = timed(|| {
        input.check_symmetry(world, &origin.name())?;
        DistributedGraph::build(world, outline, &mut input, reverse)
    })?;
    let (load_bytes, arcs, block_arcs) =
        (world.sent_bytes(), graph.arc_count, graph.block.arc_count());
    if sources.is_empty() {
        let hub = find_hub(world, &input, &graph, reverse)?;
        sources = from_root(world, ids.as_ref(), |ids| default_sources(hub, ids))?;
    }

    let (mut searcher, prepare) = timed(|| Searcher::new(world, graph, engine, args.parents))?;
    let query = Query {
        sources: &sources,
        targets: &targets,
        max_depth: scope.reach.max_depth,
        strategy: args.strategy.into(),
    };
    let effort = searcher.search(world, &query)?;
    let (layout, backend) = (searcher.layout, searcher.backend);
    let tree = searcher.into_tree();
    if job.validate {
        let mut validator = Validator::new(world, &layout, &query, &tree, outline.mirrored)?;
        route(world, &layout, &mut input, ArcSet::each(reverse), |arcs| {
            validator.add(arcs)
        })?;
        validator.finish(world)?;
    }
    let download = match job.output.output {
        Some(_) => rows::write(world, &layout, &tree, rows.zip(ids.as_ref()))?,
        None => 0.0,
    };
    let stats = Stats::collect(world, load_bytes, block_arcs, effort)?;

    let Some(ids) = ids else { return Ok(()) };
    let report = Report {
        graph: origin.name(),
        backend: backend.to_string(),
        vertices: outline.vertex_count.into(),
        arcs,
        directed: outline.directed,
        validated: job.validate,
        timings_ms: Timings {
            load: open_ms + build_ms,
            prepare,
            search: milliseconds(effort.elapsed),
            device_search: (backend == Backend::Gpu).then(|| milliseconds(effort.on_processors)),
            download,
        },
        style: job.output.style(),
    };
    let name = |vertex| ids.name(vertex).to_string();
    let answer = RunAnswer {
        sources: Names(&ids, &sources),
        target: (!targets.is_empty()).then(|| tree.target.map(name)),
        reached: tree.reached_count(),
        max_depth: tree.max_depth(),
        depth_sum: tree.depth_sum(),
        level_sizes: &tree.level_sizes,
    };
    match wants_stats {
        true => stats.print_with(&answer, &report),
        false => answer.print(&report),
    }
}

fn on_root<T>(world: &World, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    world.is_root().then(work).transpose()
}

/// Gives all ranks the vertices that the root, which alone has `ids`, finds.
fn from_root(
    world: &World,
    ids: Option<&Ids>,
    find: impl FnOnce(&Ids) -> Result<Vec<u32>>,
) -> Result<Vec<u32>> {
    world.concatenate(&ids.map(find).transpose()?.unwrap_or_default())
}

/// The lowest-numbered vertex of highest out-degree in the input, if there is a vertex.
fn find_hub(
    world: &World,
    input: &Input,
    graph: &DistributedGraph,
    is_reversed: bool,
) -> Result<Option<u32>> {
    if let Some(grid) = input.grid() {
        return Ok(grid.hub());
    }
    let side = match is_reversed {
        true => Side::Heads,
        false => Side::Tails,
    };
    let degrees = graph.degrees(world, side)?;
    let merit =
        |(slot, vertex): (u32, u32)| u64::from(degrees[slot as usize]) << 32 | u64::from(!vertex);
    let best = world.max(graph.layout.own_vertices().map(merit).fold(0, u64::max))?;
    Ok((best != 0).then_some(!(best as u32)))
}
