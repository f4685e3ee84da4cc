//! The reached vertices of each search of a batch, by depth and then by number.

use super::scouts::{Errand, Squad};
use crate::engine::backend::{BatchRequest, BatchSink, Reached};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::graph::diagonals;
use crate::support::host_memory;
use crate::{Grid, Result};
use bfs_kernels::NONE;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// Scouts list the small ones, and an ordinary search each of the others.
pub fn of_each(
    searcher: &mut GpuSearcher,
    request: &BatchRequest<'_>,
    each: BatchSink<'_>,
) -> Result<()> {
    let errand = Errand {
        wants_paths: false,
        max_depth: request.max_depth,
        reverse: request.reverse,
        cancel: request.cancel,
        memory_limit: request.memory_limit,
    };
    let mut left = request.sources;
    let Some(mut squad) = Squad::new(searcher, errand, left.len(), true)? else {
        for source in left {
            if search_from(searcher, request, source, each)?.is_break() {
                break;
            }
        }
        return Ok(());
    };
    while !left.is_empty() {
        left = &left[squad.ask(searcher, left.iter().map(|&source| [source, NONE]))?..];
        let outputs = squad.outputs_mut()?.into_par_iter();
        outputs.for_each(|(answer, output)| {
            let (mut vertices, sizes) = output.split_at_mut(answer.reached as usize);
            for &size in &*sizes {
                let level;
                (level, vertices) = vertices.split_at_mut(size as usize);
                level.sort_unstable();
            }
        });
        for ([source, _], answer, output) in squad.answers() {
            let flow = match output.split_at(answer.reached as usize) {
                ([], _) => search_from(searcher, request, &source, each)?,
                (vertices, sizes) => each(sizes, Some(vertices)),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn search_from(
    searcher: &mut GpuSearcher,
    request: &BatchRequest<'_>,
    source: &u32,
    each: BatchSink<'_>,
) -> Result<ControlFlow<()>> {
    let outcome = searcher.run(&request.search_from(source, searcher.graph.has_in_edges()))?;
    let levels = Levels::of(searcher, &outcome.level_sizes)?;
    Ok(each(&outcome.level_sizes, Some(&levels.vertices)))
}

/// The last search's reached vertices.
pub struct Levels {
    vertices: Vec<u32>,
    /// Where each level starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Levels {
    pub fn of(searcher: &GpuSearcher, level_sizes: &[u32]) -> Result<Self> {
        let mut starts = host_memory::zeroed(level_sizes.len() + 1)?;
        for (depth, &size) in level_sizes.iter().enumerate() {
            starts[depth + 1] = starts[depth] + size as usize;
        }
        let mut reached = host_memory::paged_in(starts[level_sizes.len()])?;
        let (vertices, labels) = (&mut reached[..], &mut []);
        (searcher.results()).list_reached(Reached { vertices, labels })?;
        Ok(Self {
            vertices: reached,
            starts,
        })
    }

    /// Makes one of that search's paths as straight as it can be, on a grid with diagonals.
    pub fn straighten(&self, searcher: &GpuSearcher, grid: &Grid, path: &mut [u32]) -> Result<()> {
        diagonals::straighten(grid, path, |from, to, depth| {
            let level = self.starts[depth as usize]..self.starts[depth as usize + 1];
            self.vertices[level].binary_search(&from).is_ok()
                && !searcher.closures.has_arc([from, to])
        })
    }
}
