//! The timers of `bench --pairs`.

use super::Sources;
use super::row::PairTimes;
use crate::input::Scope;
use crate::progress::Indicator;
use crate::report::statistics::Sample;
use crate::report::units::{milliseconds, timed};
use anyhow::{Result, ensure};
use bfs_host::{Graph, Pairs, Searcher, internals};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// Times an evenly spaced sample of the pairs one by one, and then the whole list. The sample's
/// paths are validated, and the list must agree with them.
pub fn time(
    graph: &Graph<'_>,
    scope: &Scope,
    sources: &Sources,
    searcher: &mut Searcher,
) -> Result<PairTimes> {
    let (list, warm_up) = (&sources.pairs, &sources.warm_up_pairs);
    let sample_size = sources.timed.len().min(list.len());
    let progress = Indicator::steps("timing and checking pairs", sample_size);

    searcher.pair(&scope.pair(warm_up[0]))?;
    let (mut sample, mut times) = (Vec::new(), Vec::new());
    for index in (0..sample_size).map(|place| place * list.len() / sample_size) {
        let route = searcher.pair(&scope.pair(list[index]))?;
        times.push(milliseconds(route.elapsed()));
        sample.push((index, route.depth(), route.path().map(<[u32]>::to_vec)));
    }

    let go_on = ControlFlow::Continue(());
    searcher.pairs(&scope.pairs(Pairs::new(warm_up)), |_| go_on)?;
    let mut depths = Vec::new();
    internals::reserve(&mut depths, list.len())?;
    let ((), pairs_ms) = timed(|| {
        searcher.pairs(&scope.pairs(Pairs::new(list)), |distance| {
            depths.push(distance.depth());
            go_on
        })
    })?;

    // Each check is a whole search on one core, in a copy of the graph if something is avoided.
    let in_a_row = if scope.avoids_anything() {
        sample_size
    } else {
        1
    };
    let sample = sample.into_par_iter().with_min_len(in_a_row);
    sample.try_for_each(|(index, depth, path)| {
        bfs_host::validate_route(graph, &scope.pair(list[index]), depth, path.as_deref())?;
        ensure!(
            depths.len() == list.len() && depths[index] == depth,
            "validation failed: the list and a single search disagree on the pair {:?}",
            list[index]
        );
        progress.step();
        Ok(())
    })?;
    Ok(PairTimes {
        pairs: list.len(),
        pairs_ms,
        median_pair_ms: Sample::new(times).median(),
    })
}
