//! Hands results to the host, by writing them straight into its memory.

use super::block;
use crate::abi::search::{Labels, SearchParams, Step, WalkParents};
use crate::device::arch;
use crate::device::primitives::grid;
use crate::{Array, Quad, NONE};

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn report(search: &SearchParams) {
    let (
        progress,
        SearchParams {
            report, workspace, ..
        },
    ) = (block::progress(), search);
    if arch::block_index() == 0 {
        for word in grid::block_indexes(block::progress_words().len()) {
            report
                .progress
                .store(word, block::progress_words().load(word));
        }
        for level in grid::block_indexes(progress.level_count()) {
            report
                .level_sizes
                .store(level, workspace.level_sizes.load(level));
        }
    }
    let reached = progress.reached as u64;
    if progress.step == Step::Finish
        && progress.is_logged(workspace)
        && reached <= report.visits.len
    {
        let vertices = workspace.log.slice(0, reached);
        list_visits(&search.labels, vertices, report.visits);
    }
}

#[inline(always)]
unsafe fn list_visits(labels: &Labels, vertices: Array<u32>, visits: Array<Quad>) {
    for index in grid::indexes(vertices.len) {
        let vertex = vertices.load(index);
        let parent = labels
            .parents
            .load_if(labels.parents.is_present(), vertex, NONE);
        let nearest = labels
            .nearest
            .load_if(labels.nearest.is_present(), vertex, NONE);
        visits.store(
            index,
            Quad([vertex, labels.depths.load(vertex), parent, nearest]),
        );
    }
}

#[inline(always)]
pub(crate) unsafe fn walk_parents(params: &WalkParents) {
    if block::is_first_thread() {
        let (mut vertex, mut index) = (params.from as u32, 0u64);
        while index < params.path.len {
            vertex = params.parents.load(vertex);
            params.path.store(index, vertex);
            index += 1;
        }
    }
}
