//! Weak components. One search finds most of the giant component, its *core*, and union-find joins
//! what is left. They are numbered on the device too, so the host only receives the labels.

use super::arc_pass::launch_pass;
use crate::engine::backend::{Labelling, Request};
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::runtime::scan::scan_in;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::{Sides, with_sides};
use crate::support::host_memory;
use crate::{Direction, Result, Strategy};
use bfs_kernels::questions::{FindLowest, FindRoots, JoinTrees, NumberComponents, PlantForest};
use bfs_kernels::{Array, WARP_SIZE};

pub fn find(searcher: &mut GpuSearcher) -> Result<Labelling> {
    let vertices = searcher.graph.layout.vertices;
    if vertices == 0 {
        return Ok(Labelling::default());
    }
    // The host's page faults take longer than the kernels, and run beside them.
    let mut room = Ok(Vec::new());
    let (roots, found) = rayon::in_place_scope(|scope| {
        scope.spawn(|_| room = host_memory::paged_in(vertices as usize));
        label(searcher)
    })?;
    let mut labels = room?;
    // SAFETY: the roots are in the searcher's memory.
    unsafe { (searcher.downloader).fetch(&searcher.stream, &mut labels, roots)? };
    Ok(Labelling { labels, ..found })
}

/// Gives the labels on the device, and all else on the host.
fn label(searcher: &mut GpuSearcher) -> Result<(Array<u32>, Labelling)> {
    let vertices = searcher.graph.layout.vertices;
    let (core, roots) = (search_core(searcher)?, searcher.spare_labels());
    let (stream, workspace) = (&searcher.stream, &searcher.workspace);
    let (links, members) = (workspace.queue(0), workspace.queue(1));
    let words = vertices.div_ceil(WARP_SIZE.into());
    let spare = workspace.spare_words().cast::<u64>();
    let [hub_count, lowest, largest] = [0, 1, 2].map(|index| spare.slice(index, 1));
    let (ranks, lowest) = (spare.slice(3, words + 1), lowest.cast());
    let root_bits = spare.slice(4 + words, words).cast();

    let find_roots = FindRoots {
        links,
        open: match searcher.graph.sides(false) {
            Sides::Grid(grid) => grid.open,
            Sides::Lists { .. } => Array::ABSENT,
        },
        roots,
        members,
        root_bits,
        root_counts: ranks,
    };
    let number = NumberComponents {
        roots,
        members,
        root_bits,
        ranks,
        largest,
    };
    // SAFETY: every array is the searcher's or its graph's, and is as long as the kernels need.
    unsafe {
        stream.fill(spare, 0)?;
        stream.fill(members, 0)?;
        stream.fill(lowest, 0xff)?;
        launch(stream, core.len, FindLowest { core, lowest })?;
        launch(
            stream,
            vertices,
            PlantForest {
                core,
                lowest,
                links,
            },
        )?;
        with_sides!(searcher.graph.sides(false), |forward, backward| {
            // An arc that leaves the core is only seen from its other end.
            let is_directed = searcher.graph.layout.direction == Direction::Directed;
            let backward = backward.filter(|_| is_directed && core.is_present());
            for graph in [forward].into_iter().chain(backward) {
                launch_pass(searcher, hub_count, |pass| JoinTrees {
                    pass,
                    graph,
                    core,
                    links,
                })?;
            }
        });
        launch(stream, vertices, find_roots)?;
        // The links are done with, and a scan that needs room has far more vertices than sums.
        scan_in(stream, ranks, links.cast())?;
        launch(stream, vertices, number)?;
        let largest = read_one(stream, largest, 0)?;
        let found = Labelling {
            labels: Vec::new(),
            count: read_one(stream, ranks, words)? as u32,
            largest: (largest >> 32) as u32,
        };
        Ok((roots, found))
    }
}

/// A bitmap of what a few levels reach from the head of an arc, which is most likely in the giant
/// component. There is none on a grid, which is too deep to gain by it, or without the in-edges.
fn search_core(searcher: &mut GpuSearcher) -> Result<Array<u32>> {
    let arcs = match searcher.graph.sides(false) {
        Sides::Lists {
            forward,
            backward: Some(_),
        } if forward.targets.len != 0 => forward.targets,
        _ => return Ok(Array::ABSENT),
    };
    // SAFETY: the searcher keeps its graph alive.
    let source = unsafe { read_one(&searcher.stream, arcs, arcs.len / 2)? };
    searcher.run(&Request {
        sources: &[source],
        targets: &[],
        awaited: &[],
        parents: false,
        nearest_sources: false,
        max_depth: searcher.graph.layout.tuning.core_levels,
        // In a directed graph the head of an arc may lead nowhere, but something leads to it.
        reverse: searcher.graph.layout.direction == Direction::Directed,
        strategy: Strategy::Auto,
        cancel: None,
        buffers: None,
    })?;
    Ok(searcher.results().visited())
}
