//! `gpubfs bench`: timed, validated searches. Each variant of each graph gives a row.

mod measure;
mod pairs;
mod row;
mod seeded;
mod sources;
#[cfg(test)]
mod tests;

use crate::args::{BenchArgs, StrategyChoice};
use crate::engine::{self, Prepared};
use crate::exit::usage;
use crate::input::{GraphSource, IdList, ScopeLists};
use crate::output::{Destination, is_stdout};
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::{Engine, Graph, internals};
use measure::Bench;
use row::{Row, Table, TimedSearch};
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
    let files = args.avoid.files_after(&[args.sources.file()]);
    for origin in &origins {
        origin.refuse_clashes(&files, &[args.save_sources.as_deref()])?;
    }
    let mut saved_sources = open_saved_sources(args)?;
    let source_ids = IdList::sources(&args.sources)?;
    let scope = ScopeLists::read(
        args.reach,
        &args.avoid,
        &args.read,
        args.sources.skip_absent,
    )?;
    let engines = tuned_engines(args)?;

    let mut table = Table::new(args, &origins);
    for origin in &origins {
        let loaded = origin.load(&args.read)?;
        let (graph, name) = (loaded.dataset.graph(), &loaded.name);
        let scope = scope.find(&loaded.dataset).context(name.clone())?;
        let sources =
            Sources::choose(args, &source_ids, &scope, &loaded.dataset).context(name.clone())?;
        if let Some(file) = saved_sources.take() {
            sources.save(file, loaded.dataset.ids())?;
        }

        let mut bench = Bench::new(&loaded.dataset, &sources, &scope)?;
        // Every row reaches the same vertices, so only the first is looked at.
        let mut checks_reach = !source_ids.is_empty() && args.reach.max_depth != Some(0);
        for (tune, engine) in &engines {
            let first_answer = args
                .first_answer
                .then(|| bench.first_answer(engine, origin, args.read.seed));
            let first_answer_ms = first_answer.transpose().context(name.clone())?;
            let mut prepared = prepare(engine, graph).context(name.clone())?;
            let batch = args.batch.map(|_| bench.batch(&mut prepared.searcher));
            let batch_ms = batch.transpose().context(name.clone())?;
            let pairs =
                (args.pairs).map(|_| pairs::time(graph, &scope, &sources, &mut prepared.searcher));
            let pairs = pairs.transpose().context(name.clone())?;
            let components = (args.components).then(|| bench.components(&mut prepared.searcher));
            let components_ms = components.transpose().context(name.clone())?;
            for variant in variants(args) {
                let searches = bench
                    .searches(&mut prepared.searcher, variant)
                    .context(name.clone())?;
                if std::mem::take(&mut checks_reach) {
                    warn_of_dead_ends(name, &searches.per_source);
                }
                table.add(Row {
                    graph: name.clone(),
                    backend: prepared.graph.backend().to_string(),
                    vertices: graph.vertex_count(),
                    arcs: graph.arc_count(),
                    variant,
                    tune: tune.cloned(),
                    searches,
                    load_ms: loaded.milliseconds,
                    prepare_ms: prepared.milliseconds,
                    first_answer_ms,
                    batch_sources: args.batch,
                    batch_ms,
                    pairs,
                    components_ms,
                    device_bytes: prepared.graph.memory().map_or(0, |plan| plan.total_bytes()),
                    host_bytes: prepared.graph.memory().map_or(0, |plan| plan.host_bytes()),
                    // A search that fails validation ends the command, and never becomes a row.
                    validated: true,
                })?;
            }
        }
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

fn open_saved_sources(args: &BenchArgs) -> Result<Option<Destination>> {
    let Some(path) = args.save_sources.as_deref() else {
        return Ok(None);
    };
    if args.graphs.len() > 1 {
        return Err(usage(
            "--save-sources takes the sources of one graph; give only one",
        ));
    }
    if is_stdout(path) {
        return Err(usage(
            "--save-sources needs a file, since the results go to standard output",
        ));
    }
    Destination::open(path).map(Some)
}

fn tuned_engines(args: &BenchArgs) -> Result<Vec<(Option<&String>, Engine)>> {
    let engine = engine::open_warm(args.engine)?;
    if args.tune.is_empty() {
        return Ok(vec![(None, engine)]);
    }
    let tuned = args.tune.iter().map(|tune| match tune.as_str() {
        "" | UNTUNED => Ok((Some(tune), engine.clone())),
        text => Ok((
            Some(tune),
            internals::tuned(engine.clone(), text).map_err(usage)?,
        )),
    });
    tuned.collect()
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
