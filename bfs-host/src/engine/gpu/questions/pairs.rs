//! Chooses how each question about pairs is answered.
//!
//! A pair goes to a scout first, and many pairs to a squad. One that outgrows its scout starts
//! again as an ordinary search, with the whole card. A matrix takes a search for each source where
//! that is cheaper. So does a path that must be straightened, which takes all the depths.

use super::levels::Levels;
use super::scouts::{self, Errand, Squad};
use crate::engine::backend::Request;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::pairs::{Found, PairRequest, PairSink};
use crate::support::host_memory;
use crate::{CancelToken, Result, UNREACHED};
use std::time::Duration;

// An ordinary search, in the steps of a scout that take as long.
/// Its launch and its download, and the walk to a path.
const STEPS_PER_SEARCH: u64 = 32;
const STEPS_PER_WALK: u64 = 12;
/// It gets through this many vertices in each further step, or eight times as many arcs.
const VERTICES_PER_STEP: u64 = 1 << 20;

fn errand<'a>(request: &PairRequest<'a>) -> Errand<'a> {
    Errand {
        wants_paths: request.paths,
        max_depth: request.max_depth,
        reverse: request.reverse,
        cancel: request.cancel,
        memory_limit: request.memory_limit,
    }
}

pub fn one(searcher: &mut GpuSearcher, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<Found> {
    scout(searcher, request, ends)?.or_else(|wasted| from_source(searcher, request, ends, wasted))
}

/// A lone scout's answer, or the time that it has wasted.
fn scout(
    searcher: &mut GpuSearcher,
    request: &PairRequest<'_>,
    ends: [u32; 2],
) -> Result<std::result::Result<Found, Duration>> {
    CancelToken::check(request.cancel)?;
    let scouted = match request.diagonal_grid {
        Some(_) => None,
        None => scouts::send_one(searcher, &errand(request), ends)?,
    };
    Ok(match scouted {
        Some((answer, path, elapsed)) if answer.reached != 0 => Ok(Found {
            depth: answer.depth,
            path: path.to_vec(),
            reached: answer.reached,
            elapsed: Some(elapsed),
        }),
        Some((.., wasted)) => Err(wasted),
        None => Err(Duration::ZERO),
    })
}

pub fn list(
    searcher: &mut GpuSearcher,
    request: &PairRequest<'_>,
    pairs: &[[u32; 2]],
    each: PairSink<'_>,
) -> Result<()> {
    let squad = squad_for(searcher, request, pairs.len())?;
    together(searcher, request, squad, pairs.len(), |at| pairs[at], each)
}

pub fn matrix(
    searcher: &mut GpuSearcher,
    request: &PairRequest<'_>,
    [sources, targets]: [&[u32]; 2],
    each: PairSink<'_>,
) -> Result<()> {
    let len = sources.len() * targets.len();
    if let Some(mut squad) = squad_for(searcher, request, len)?
        && suits_scouts(searcher, request, &mut squad, [sources, targets])?
    {
        let pair = |at: usize| [sources[at / targets.len()], targets[at % targets.len()]];
        return together(searcher, request, Some(squad), len, pair, each);
    }
    let mut depths = host_memory::paged_in(targets.len())?;
    let are_few = len < searcher.graph.layout.tuning.batch_min_sources as usize;
    for source in sources {
        // Too few for a squad: a lone scout takes them, until one outgrows it.
        let mut targets = targets;
        while are_few
            && let [target, rest @ ..] = targets
            && let Ok(found) = scout(searcher, request, [*source, *target])?
        {
            if each(found.depth, &found.path).is_break() {
                return Ok(());
            }
            targets = rest;
        }
        if targets.is_empty() {
            continue;
        }
        let outcome = searcher.run(&Request::for_pair(request, source, None))?;
        let levels = (request.diagonal_grid).map(|_| Levels::of(searcher, &outcome.level_sizes));
        let levels = levels.transpose()?;
        searcher
            .results()
            .depths_of(targets, &mut depths[..targets.len()])?;
        for (&target, &depth) in targets.iter().zip(&depths) {
            let mut path = Vec::new();
            if request.paths && depth != UNREACHED {
                path = searcher.results().path(target, depth)?;
            }
            if let Some((grid, levels)) = request.diagonal_grid.zip(levels.as_ref()) {
                levels.straighten(searcher, grid, &mut path)?;
            }
            if each(depth, &path).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn squad_for<'a>(
    searcher: &GpuSearcher,
    request: &PairRequest<'a>,
    pairs: usize,
) -> Result<Option<Squad<'a>>> {
    match request.diagonal_grid {
        Some(_) => Ok(None),
        None => Squad::new(searcher, errand(request), pairs, false),
    }
}

/// Reports `len` pairs in order. With no squad, they run one after another.
fn together(
    searcher: &mut GpuSearcher,
    request: &PairRequest<'_>,
    squad: Option<Squad<'_>>,
    len: usize,
    pair: impl Fn(usize) -> [u32; 2],
    each: PairSink<'_>,
) -> Result<()> {
    let Some(mut squad) = squad else {
        for ends in (0..len).map(pair) {
            let found = one(searcher, request, ends)?;
            if each(found.depth, &found.path).is_break() {
                break;
            }
        }
        return Ok(());
    };
    let mut done = 0;
    while done < len {
        done += squad.ask(searcher, (done..len).map(&pair))?;
        for (ends, answer, path) in squad.answers() {
            let flow = if answer.reached != 0 {
                each(answer.depth, path)
            } else {
                let found = from_source(searcher, request, ends, Duration::ZERO)?;
                each(found.depth, &found.path)
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Whether a pair for each scout takes less time than their part of a search for each source.
fn suits_scouts(
    searcher: &GpuSearcher,
    request: &PairRequest<'_>,
    squad: &mut Squad<'_>,
    [sources, targets]: [&[u32]; 2],
) -> Result<bool> {
    let (layout, size) = (&searcher.graph.layout, u64::from(squad.size()));
    let search = STEPS_PER_SEARCH + (layout.vertices + layout.arcs / 8) / VERTICES_PER_STEP;
    let walk = STEPS_PER_WALK * u64::from(request.paths);
    let affordable = size * search / targets.len() as u64 + size * walk;
    let tried = (0..size as usize).map(|trial| {
        let source = sources[trial * sources.len() / size as usize];
        [
            source,
            targets[trial * targets.len().div_ceil(size as usize) % targets.len()],
        ]
    });
    // The slowest of them may take far longer than the mean.
    let share = squad.share;
    squad.share = (8 * affordable).min(share.into()) as u32;
    squad.ask(searcher, tried)?;
    squad.share = share;
    let costs = squad.answers().map(|(_, answer, _)| match answer.reached {
        0 => size * search,
        _ => answer.steps.into(),
    });
    Ok(costs.sum::<u64>() < size * affordable)
}

/// `wasted` is the time that a scout has spent on the pair.
fn from_source(
    searcher: &mut GpuSearcher,
    request: &PairRequest<'_>,
    [source, target]: [u32; 2],
    wasted: Duration,
) -> Result<Found> {
    let outcome = searcher.run(&Request::for_pair(request, &source, Some(&target)))?;
    let last_depth = outcome.level_sizes.len() as u32 - 1;
    let mut path = Vec::new();
    if request.paths && outcome.target.is_some() {
        path = searcher.results().path(target, last_depth)?;
        if let Some(grid) = request.diagonal_grid {
            Levels::of(searcher, &outcome.level_sizes)?.straighten(searcher, grid, &mut path)?;
        }
    }
    Ok(Found {
        depth: outcome.target.map_or(UNREACHED, |_| last_depth),
        path,
        reached: outcome.level_sizes.iter().sum(),
        elapsed: Some(wasted + outcome.elapsed),
    })
}
