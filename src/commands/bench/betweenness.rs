//! The timers of `bench --betweenness`.

use super::row::BetweennessTimes;
use super::seeded::draw;
use crate::args::BenchArgs;
use crate::input::Scope;
use crate::progress::Indicator;
use crate::report::statistics::Sample;
use crate::report::units::milliseconds;
use anyhow::{Result, ensure};
use bfs_host::internals::vertices_where;
use bfs_host::{Betweenness, Direction, Graph, Searcher, validate_betweenness};
use std::ops::ControlFlow;

/// A time is the median of up to this many calls, ...
const CALLS: usize = 5;
/// ... which stop once they have taken this long.
const ENOUGH_MS: f64 = 400.0;
const VALIDATED_SOURCES: usize = 16;

/// Times `count` random sources that have an out-edge, as a search from any other does no work.
///
/// A serial check of all would take thousands of times as long as the job. So each timed result
/// must add up to the distances that a batch finds, and a few of the sources are validated alone.
pub fn time(
    args: &BenchArgs,
    count: u32,
    graph: &Graph<'_>,
    scope: &Scope,
    searcher: &mut Searcher,
) -> Result<BetweennessTimes> {
    let _progress = Indicator::spinner("timing and checking betweenness");
    let is_usable = |vertex| graph.out_degree(vertex) > 0 && !scope.avoids(vertex);
    let usable = vertices_where(graph.vertex_count(), is_usable)?;
    let sources = &draw(usable, count as usize, args.read.seed)[..];
    let ask = |sources| scope.betweenness(Betweenness::from_sources(sources).unnormalized());
    let first = searcher.betweenness(&ask(sources))?.elapsed();

    // A pair at distance d is shared by d edges, and by the d - 1 vertices between them.
    let is_directed = graph.direction() == Direction::Directed;
    let (mut steps, mut pairs, weight) = (0.0, 0.0, if is_directed { 1.0 } else { 0.5 });
    searcher.batch(&scope.batch(sources), |summary| {
        steps += weight * summary.depth_sum() as f64;
        pairs += weight * f64::from(summary.reached() - 1);
        ControlFlow::Continue(())
    })?;
    let mut median = |question: Betweenness<'_>, edge_total: f64| {
        let mut times = Vec::new();
        while times.len() < CALLS && times.iter().sum::<f64>() < ENOUGH_MS {
            let scores = searcher.betweenness(&question)?;
            check_total(scores.of_vertices(), steps - pairs)?;
            check_total(scores.of_edges(), edge_total)?;
            times.push(milliseconds(scores.elapsed()));
        }
        anyhow::Ok(Sample::new(times).median())
    };
    let betweenness_ms = median(ask(sources), 0.0)?;
    let with_edges = args.edges.then(|| median(ask(sources).edges(), steps));
    let edge_betweenness_ms = with_edges.transpose()?;

    let few = ask(&sources[..VALIDATED_SOURCES.min(sources.len())]);
    let few = if args.edges { few.edges() } else { few };
    validate_betweenness(graph, &few, &searcher.betweenness(&few)?)?;
    Ok(BetweennessTimes {
        betweenness_sources: sources.len(),
        first_betweenness_ms: milliseconds(first),
        betweenness_ms,
        edge_betweenness_ms,
    })
}

fn check_total(scores: &[f64], expected: f64) -> Result<()> {
    // In parts, which keeps the rounding error of millions of terms small.
    let parts = scores.chunks(1 << 12).map(|part| part.iter().sum::<f64>());
    let total: f64 = parts.sum();
    ensure!(
        (total - expected).abs() <= 1e-9 * expected,
        "validation failed: betweenness adds up to {total}, and the distances to {expected}"
    );
    Ok(())
}
