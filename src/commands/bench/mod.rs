//! `gpubfs bench`: timed, validated searches. Each variant of each graph gives a row.

mod betweenness;
mod measure;
mod pairs;
mod row;
mod saved;
mod seeded;
mod sources;
#[cfg(test)]
mod tests;

use crate::args::{BackendChoice, BenchArgs, EngineArgs, StrategyChoice};
use crate::engine::{self, Prepared};
use crate::exit::usage;
use crate::input::{GraphSource, Loaded, ScopeLists};
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::{Direction, Engine, Graph, internals};
use measure::Bench;
use row::{Row, Table, TimedSearch};
use saved::SavedSources;
use sources::Sources;

/// The `--tune` value that changes nothing.
const UNTUNED: &str = "default";

/// One way to run the searches on an uploaded graph.
#[derive(Clone, Copy, serde::Serialize)]
struct Variant {
    strategy: StrategyChoice,
    parents: bool,
}

pub fn execute(args: &BenchArgs) -> Result<()> {
    execute_with(args, Prepared::new)
}

/// `prepare` takes each graph to an engine. Tests give one whose answers are wrong.
fn execute_with(
    args: &BenchArgs,
    prepare: impl Fn(&Engine, &Graph<'_>) -> Result<Prepared>,
) -> Result<()> {
    let origins = args
        .graphs
        .iter()
        .map(|graph| GraphSource::new(graph, &args.read));
    let origins = origins.collect::<Result<Vec<_>>>()?;
    let files = args.scope.files();
    for origin in &origins {
        origin.refuse_clashes(&files, &[args.save_sources.as_deref()])?;
    }
    let mut saved_sources = SavedSources::open(args)?;
    let lists = ScopeLists::read(&args.scope, &args.read)?;
    let engines = engines(args)?;

    let mut table = Table::new(args, &origins);
    let mut measure = |origin: &GraphSource<'_>, loaded: &Loaded| {
        let (graph, name) = (loaded.dataset.graph(), &loaded.name);
        let scope = lists.find(&loaded.dataset)?;
        let sources = Sources::choose(args, &lists.sources, &scope, &loaded.dataset)?;
        if let Some(file) = saved_sources.take() {
            file.write(&sources.timed, loaded.dataset.ids())?;
        }

        let mut bench = Bench::new(&loaded.dataset, &sources, &scope)?;
        // Every row reaches the same vertices, so only the first is looked at.
        let mut checks_reach = !lists.sources.is_empty() && scope.reach.max_depth != Some(0);
        for (tune, engine) in &engines {
            let first_answer = || bench.first_answer(engine, origin, args.read.seed);
            let first_answer_ms = args.first_answer.then(first_answer).transpose()?;
            let mut prepared = prepare(engine, graph)?;
            let searcher = &mut prepared.searcher;
            let batch_ms = args.batch.map(|_| bench.batch(searcher)).transpose()?;
            let pairs = (args.pairs).map(|_| pairs::time(graph, &scope, &sources, searcher));
            let pairs = pairs.transpose()?;
            let betweenness = (args.betweenness)
                .map(|count| betweenness::time(args, count, graph, &scope, searcher));
            let betweenness = betweenness.transpose()?;
            let components = (args.components).then(|| bench.components(searcher));
            let components_ms = components.transpose()?;
            for variant in variants(args) {
                let searches = bench.searches(searcher, variant)?;
                if std::mem::take(&mut checks_reach) {
                    warn_of_dead_ends(name, &searches.per_source);
                }
                table.add(Row {
                    graph: name.clone(),
                    backend: prepared.graph.backend().to_string(),
                    vertices: graph.vertex_count(),
                    arcs: graph.arc_count(),
                    directed: graph.direction() == Direction::Directed,
                    variant,
                    tune: tune.cloned(),
                    searches,
                    load_ms: loaded.milliseconds,
                    prepare_ms: prepared.milliseconds,
                    first_answer_ms,
                    batch_sources: args.batch,
                    batch_ms,
                    pairs,
                    betweenness,
                    components_ms,
                    device_bytes: prepared.graph.memory().map_or(0, |plan| plan.total_bytes()),
                    host_bytes: prepared.graph.memory().map_or(0, |plan| plan.host_bytes()),
                    // A search that fails validation ends the command, and never becomes a row.
                    validated: true,
                })?;
            }
        }
        anyhow::Ok(())
    };
    for origin in &origins {
        let loaded = origin.load(&args.read)?;
        measure(origin, &loaded).context(loaded.name)?;
    }
    table.finish()
}

/// A search that goes nowhere times only the reset, and so flatters the medians.
fn warn_of_dead_ends(graph: &str, searches: &[TimedSearch]) {
    let mut dead_ends = searches.iter().filter(|search| search.reached == 1);
    let Some(first) = dead_ends.next() else {
        return;
    };
    let others = match dead_ends.count() {
        0 => String::new(),
        count => format!(" (and {count} more)"),
    };
    terminal::warning(format_args!(
        "{graph}: the source {}{others} reaches only itself, so its time is not that of a search",
        first.source
    ));
}

/// Each backend, with each tuning.
fn engines(args: &BenchArgs) -> Result<Vec<(Option<&String>, Engine)>> {
    let mut engines = Vec::new();
    for &backend in &args.backend {
        let gpu = args.gpu;
        let engine = engine::open_warm(EngineArgs { backend, gpu })?;
        // Beside a GPU, the CPU needs no row for each of the GPU's tunings.
        if args.tune.is_empty() || backend == BackendChoice::Cpu && args.backend.len() > 1 {
            engines.push((None, engine));
            continue;
        }
        for tune in &args.tune {
            let tuned = match tune.as_str() {
                "" | UNTUNED => engine.clone(),
                text => internals::tuned(engine.clone(), text).map_err(usage)?,
            };
            engines.push((Some(tune), tuned));
        }
    }
    Ok(engines)
}

fn variants(args: &BenchArgs) -> impl Iterator<Item = Variant> {
    let parents = [false, true]
        .into_iter()
        .filter(|&with| args.compare_parents || with == args.parents);
    args.strategy.iter().flat_map(move |&strategy| {
        parents
            .clone()
            .map(move |parents| Variant { strategy, parents })
    })
}
