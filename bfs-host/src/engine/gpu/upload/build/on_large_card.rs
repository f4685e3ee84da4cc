//! Sizes that the emulator cannot reach. With `--nocapture`, these print how long each step took.

use super::{from_edges, transpose, validate};
use crate::Direction::Undirected;
use crate::engine::gpu::plan::tuning::Tuning;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::runtime::transfer::upload;
use crate::engine::gpu::testing::gpu_stream;
use crate::engine::gpu::upload::lists::Lists;
use crate::support::hash;
use rayon::prelude::*;
use std::time::Instant;

fn timed<T>(step: &str, work: impl FnOnce() -> crate::Result<T>) -> T {
    let start = Instant::now();
    let result = work().unwrap();
    println!("{step}: {:.1?}", start.elapsed());
    result
}

/// Builds an undirected graph, and checks that it and its transpose are symmetric and that the
/// targets of each have the `sum` given.
fn build_and_check(stream: &Stream, vertex_count: u32, edges: &[[u32; 2]], sum: u64) -> Lists {
    println!("{vertex_count} vertices, {} edges", edges.len());
    let lists = timed("from_edges", || {
        from_edges(stream, vertex_count, &edges, Undirected, false)
    });
    let reversed = timed("transpose", || transpose(stream, &lists));
    let downloader = Downloader::new(Tuning::default().stage_bytes);
    for lists in [&lists, &reversed] {
        timed("validate", || validate(stream, lists, Undirected));
        let on_device = lists.csr().targets;
        let mut targets = vec![0; on_device.len as usize];
        // SAFETY: the lists own their targets, which get the same contents back.
        unsafe {
            timed("download", || {
                downloader.fetch(stream, &mut targets, on_device)
            });
            timed("upload", || upload(stream, on_device, &targets));
        }
        assert_eq!(targets.par_iter().map(|&t| t as u64).sum::<u64>(), sum);
    }
    lists
}

/// Joins each of `vertex_count` scattered vertices to the `reach` that follow it round a ring.
fn ring(vertex_count: u32, reach: u32) -> Vec<[u32; 2]> {
    let edge_count = vertex_count as usize * reach as usize;
    // An odd multiplier permutes the numbers below a power of two.
    let scatter = |place: u32| place.wrapping_mul(0x9e37_79b1) % vertex_count;
    let edge = |index: usize| {
        let (from, step) = (index as u32 % vertex_count, index / vertex_count as usize);
        [from, from + step as u32 + 1].map(scatter)
    };
    (0..edge_count).into_par_iter().map(edge).collect()
}

#[test]
#[ignore = "needs an NVIDIA GPU with 80 GB"]
fn symmetrising_crosses_32_bits() {
    let (vertex_count, reach) = (1 << 26, 33);
    let sum = (0..vertex_count as u64).sum::<u64>() * 2 * reach as u64;
    let lists = build_and_check(&gpu_stream(), vertex_count, &ring(vertex_count, reach), sum);
    assert_eq!((lists.arc_count(), lists.is_wide()), (66 << 26, true));
}

#[test]
#[ignore = "needs an NVIDIA GPU with 12 GB"]
fn a_skewed_list_of_268_million_edges_loses_its_repeats() {
    // Each bit of an id is set with a chance of 1/4, much as in a Kronecker graph.
    let id = |index: u64| {
        let bits = hash::mix(index);
        ((bits & bits >> 32) as u32).wrapping_mul(0x9e37_79b1) % (1 << 24)
    };
    let edge = |index: usize| [0, 1].map(|end| id(2 * index as u64 + end));
    let edges: Vec<_> = (0..1usize << 28).into_par_iter().map(edge).collect();
    let proper = edges.par_iter().filter(|[a, b]| a != b);
    let mut distinct: Vec<_> = proper.map(|&[a, b]| (a.min(b), a.max(b))).collect();
    distinct.par_sort_unstable();
    distinct.dedup();
    let sum = distinct.par_iter().map(|&(a, b)| (a + b) as u64).sum();
    let stream = gpu_stream();
    // The second run has the kernels loaded.
    for _ in 0..2 {
        let lists = build_and_check(&stream, 1 << 24, &edges, sum);
        assert_eq!(lists.arc_count(), 2 * distinct.len() as u64);
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU with 1 GB"]
fn a_hub_of_ten_million_given_twice_keeps_each_leaf_once() {
    let leaves = 1..=10_000_000;
    let sum = leaves.clone().map(u64::from).sum();
    let edges: Vec<_> = leaves.flat_map(|leaf| [[0, leaf], [leaf, 0]]).collect();
    let lists = build_and_check(&gpu_stream(), 10_000_001, &edges, sum);
    assert_eq!(lists.arc_count(), 20_000_000);
}
