//! Answers from one ordinary search after another, for an engine that has no better way.

use super::{BatchRequest, BatchSink, Label, Reached, Request, Workspace};
use crate::engine::pairs::{Found, PairRequest, PairSink};
use crate::graph::diagonals;
use crate::support::host_memory;
use crate::{Grid, Result, UNREACHED};

pub(super) fn batch_levels(
    workspace: &mut (impl Workspace + ?Sized),
    request: &BatchRequest<'_>,
    has_in_edges: bool,
    each: BatchSink<'_>,
) -> Result<()> {
    for source in request.sources {
        let outcome = workspace.search(&request.search_from(source, has_in_edges))?;
        let levels = Levels::of(workspace, &outcome.level_sizes)?;
        if each(&outcome.level_sizes, Some(&levels.vertices)).is_break() {
            break;
        }
    }
    Ok(())
}

pub(super) fn straighten(
    workspace: &(impl Workspace + ?Sized),
    grid: &Grid,
    level_sizes: &[u32],
    path: &mut [u32],
) -> Result<()> {
    Levels::of(workspace, level_sizes)?.straighten(grid, path)
}

pub(super) fn pair(
    workspace: &mut (impl Workspace + ?Sized),
    request: &PairRequest<'_>,
    [source, target]: [u32; 2],
) -> Result<Found> {
    let outcome = workspace.search(&Request::for_pair(request, &source, Some(&target)))?;
    let last_depth = outcome.level_sizes.len() as u32 - 1;
    let mut path = Vec::new();
    if request.paths && outcome.target.is_some() {
        path = workspace.path(target, last_depth)?;
        if let Some(grid) = request.diagonal_grid {
            workspace.straighten(grid, &outcome.level_sizes, &mut path)?;
        }
    }
    Ok(Found {
        depth: outcome.target.map_or(UNREACHED, |_| last_depth),
        path,
        reached: outcome.level_sizes.iter().sum(),
        elapsed: Some(outcome.elapsed),
    })
}

pub(super) fn pairs(
    workspace: &mut (impl Workspace + ?Sized),
    request: &PairRequest<'_>,
    pairs: &[[u32; 2]],
    each: PairSink<'_>,
) -> Result<()> {
    for &ends in pairs {
        let found = workspace.pair(request, ends)?;
        if each(found.depth, &found.path).is_break() {
            break;
        }
    }
    Ok(())
}

pub(super) fn matrix(
    workspace: &mut (impl Workspace + ?Sized),
    request: &PairRequest<'_>,
    sources: &[u32],
    targets: &[u32],
    each: PairSink<'_>,
) -> Result<()> {
    for source in sources {
        let outcome = workspace.search(&Request::for_pair(request, source, None))?;
        let levels = request
            .diagonal_grid
            .map(|_| Levels::of(workspace, &outcome.level_sizes));
        let levels = levels.transpose()?;
        let depths = depths_of(workspace, targets, request.vertex_count)?;
        for (&target, depth) in targets.iter().zip(depths) {
            let mut path = Vec::new();
            if request.paths && depth != UNREACHED {
                path = workspace.path(target, depth)?;
            }
            if let Some((grid, levels)) = request.diagonal_grid.zip(levels.as_ref()) {
                levels.straighten(grid, &mut path)?;
            }
            if each(depth, &path).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Fetches them one at a time, unless that would take longer than fetching all.
fn depths_of(
    workspace: &(impl Workspace + ?Sized),
    vertices: &[u32],
    vertex_count: u32,
) -> Result<Vec<u32>> {
    /// The bus carries about this many depths in the time that it takes to ask for one.
    const DEPTHS_PER_COPY: usize = 1 << 15;
    let mut depths = host_memory::copied(vertices)?;
    if vertices.len() <= vertex_count as usize / DEPTHS_PER_COPY {
        for depth in &mut depths {
            *depth = workspace.depth(*depth)?;
        }
    } else {
        let mut all = host_memory::paged_in(vertex_count as usize)?;
        workspace.download(Label::Depth, &mut all)?;
        depths
            .iter_mut()
            .for_each(|depth| *depth = all[*depth as usize]);
    }
    Ok(depths)
}

/// The last search's reached vertices, by depth and then by number.
struct Levels {
    vertices: Vec<u32>,
    /// Where each level starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Levels {
    fn of(workspace: &(impl Workspace + ?Sized), level_sizes: &[u32]) -> Result<Self> {
        let mut starts = host_memory::zeroed(level_sizes.len() + 1)?;
        for (depth, &size) in level_sizes.iter().enumerate() {
            starts[depth + 1] = starts[depth] + size as usize;
        }
        let mut reached = host_memory::paged_in(starts[level_sizes.len()])?;
        let (vertices, labels) = (&mut reached[..], &mut []);
        workspace.list_reached(level_sizes, Reached { vertices, labels })?;
        Ok(Self {
            vertices: reached,
            starts,
        })
    }

    fn straighten(&self, grid: &Grid, path: &mut [u32]) -> Result<()> {
        diagonals::straighten(grid, path, |from, _, depth| {
            let level = self.starts[depth as usize]..self.starts[depth as usize + 1];
            self.vertices[level].binary_search(&from).is_ok()
        })
    }
}
