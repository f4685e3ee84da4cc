//! Copies a search's labels out, by vertex or level by level.

use super::state::State;
use crate::Result;
use crate::engine::backend::{Label, LabelColumn, Results};
use crate::support::host_memory;
use rayon::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

/// Fewer labels than this are copied on the calling thread.
const MIN_SHARED_COPY: usize = 1 << 15;

impl Results for &State {
    fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        let labels = into.par_iter_mut().enumerate();
        let labels = labels.with_min_len(MIN_SHARED_COPY);
        labels.for_each(|(vertex, into)| *into = self.label(label, vertex as u32));
        Ok(())
    }

    fn list(&self, sizes: &[u32], into: &mut [u32], beside: &mut [LabelColumn]) -> Result<()> {
        let queue = self.queued(0..self.reached_count());
        let pairs = into.par_iter_mut().zip(queue);
        let pairs = pairs.with_min_len(MIN_SHARED_COPY);
        pairs.for_each(|(to, vertex)| *to = vertex.load(Relaxed));
        sort_each_level(into, sizes);
        for (label, column) in beside {
            let pairs = column.par_iter_mut().zip(&*into);
            let pairs = pairs.with_min_len(MIN_SHARED_COPY);
            pairs.for_each(|(to, &vertex)| *to = self.label(*label, vertex));
        }
        Ok(())
    }

    fn depths_of(&self, vertices: &[u32], into: &mut [u32]) -> Result<()> {
        for (depth, &vertex) in into.iter_mut().zip(vertices) {
            *depth = self.depth(vertex);
        }
        Ok(())
    }

    fn path(&self, mut to: u32, depth: u32) -> Result<Vec<u32>> {
        let mut path = host_memory::zeroed(depth as usize + 1)?;
        for step in path.iter_mut().rev() {
            *step = to;
            to = self.label(Label::Parent, to);
        }
        Ok(path)
    }
}

/// `vertices` holds the levels one after another.
fn sort_each_level(vertices: &mut [u32], level_sizes: &[u32]) {
    let is_shared = vertices.len() >= MIN_SHARED_COPY;
    if level_sizes.len() <= 1 {
        return match is_shared {
            true => vertices.par_sort_unstable(),
            false => vertices.sort_unstable(),
        };
    }
    let (near_sizes, far_sizes) = level_sizes.split_at(level_sizes.len() / 2);
    let (near, far) = vertices.split_at_mut(near_sizes.iter().sum::<u32>() as usize);
    let mut sort_near = || sort_each_level(near, near_sizes);
    let mut sort_far = || sort_each_level(far, far_sizes);
    if is_shared {
        rayon::join(sort_near, sort_far);
    } else {
        sort_near();
        sort_far();
    }
}
