//! The device's builders and checks agree with the host's.

use super::{transpose, validate};
use crate::Direction::{self, Directed, Undirected};
use crate::engine::gpu::emulated::EmulatorSettings;
use crate::engine::gpu::plan::build_memory::lists_peak_bytes;
use crate::engine::gpu::runtime::launch::filled;
use crate::engine::gpu::runtime::scan::scan;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::testing::{emulate, on_each_device};
use crate::engine::gpu::upload::lists::Lists;
use crate::support::hash;
use crate::{Error, Graph, Result, graph};
use bfs_kernels::Array;
use bytemuck::Pod;

type Edge = [u32; 2];

on_each_device!(
    scans_carry_across_tiles_and_past_32_bits,
    edge_lists_give_the_lists_of_the_host,
    the_first_bad_id_is_named,
    transposing_reverses_every_arc,
    symmetric_lists_are_accepted,
    damaged_lists_get_the_error_of_the_host,
);

fn random_edges(vertex_count: u32, edge_count: u64) -> Vec<Edge> {
    let id = |index| (hash::mix(index + edge_count) % vertex_count as u64) as u32;
    (0..edge_count)
        .map(|i| [id(2 * i), id(2 * i + 1)])
        .collect()
}

/// Vertex counts with edges: empty, dense, sparse, hubs and repeats, around rows and tiles.
fn shapes() -> Vec<(u32, Vec<Edge>)> {
    let mut shapes = vec![
        (0, vec![]),
        (5, vec![]),
        (1, vec![[0, 0]; 40]),
        (3, vec![[2, 1]; 3000]),
        (5000, vec![[0, 4999], [4999, 2500]]),
        (3000, (0..3000).map(|leaf| [1500, leaf]).collect()),
        (3000, (0..3000).map(|leaf| [leaf, 2999]).collect()),
        (2000, (1..2000).map(|next| [next - 1, next]).collect()),
    ];
    for size in [2, 31, 32, 33, 1023, 1024, 1025] {
        shapes.push((size, random_edges(size, 3000)));
        shapes.push((700, random_edges(700, size.into())));
    }
    // More than one staging chunk, and more than one emulated launch.
    shapes.push((2500, random_edges(2500, 140_000)));
    shapes
}

/// Lists that keep the order, self-loops and repeats of `edges`.
fn grouped(vertex_count: u32, edges: impl IntoIterator<Item = Edge>) -> Vec<Vec<u32>> {
    let mut lists = vec![Vec::new(); vertex_count as usize];
    for [from, to] in edges {
        lists[from as usize].push(to);
    }
    lists
}

fn flattened(lists: &[Vec<u32>]) -> (Vec<u64>, Vec<u32>) {
    let mut offsets = vec![0];
    for list in lists {
        offsets.push(offsets[offsets.len() - 1] + list.len() as u64);
    }
    (offsets, lists.concat())
}

fn both_ways(edges: &[Edge]) -> impl Iterator<Item = Edge> {
    edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]])
}

fn upload(stream: &Stream, lists: &[Vec<u32>], wide: bool) -> Result<Lists> {
    let (offsets, targets) = flattened(lists);
    upload_unchecked(stream, &offsets, &targets, wide)
}

fn upload_unchecked(
    stream: &Stream,
    offsets: &[u64],
    targets: &[u32],
    wide: bool,
) -> Result<Lists> {
    let csr = graph::Csr {
        offsets: graph::Offsets::borrowed(offsets),
        targets: graph::Storage::Borrowed(targets),
        canonical: false,
    };
    Lists::upload(stream, &csr, wide)
}

fn read<T: Pod>(stream: &Stream, array: Array<T>) -> Vec<T> {
    let mut values = vec![T::zeroed(); array.len as usize];
    if array.len > 0 {
        // SAFETY: every caller borrows the array's owner.
        unsafe { stream.read(&mut values, array).unwrap() };
    }
    values
}

pub(super) fn lists_in_order(stream: &Stream, lists: &Lists) -> Vec<Vec<u32>> {
    let csr = lists.csr();
    let mut offsets = read(stream, csr.offsets.wide);
    offsets.extend(read(stream, csr.offsets.narrow).into_iter().map(u64::from));
    assert_eq!((offsets[0], offsets.last()), (0, Some(&lists.arc_count())));
    let targets = read(stream, csr.targets);
    let list = |ends: &[u64]| targets[ends[0] as usize..ends[1] as usize].to_vec();
    offsets.windows(2).map(list).collect()
}

fn sorted_lists(stream: &Stream, lists: &Lists) -> Vec<Vec<u32>> {
    let mut lists = lists_in_order(stream, lists);
    lists.iter_mut().for_each(|list| list.sort_unstable());
    lists
}

pub(super) fn lists_of(graph: &Graph<'_>) -> Vec<Vec<u32>> {
    let list = |vertex| graph.neighbors(vertex).collect();
    (0..graph.vertex_count()).map(list).collect()
}

fn on_host(vertex_count: u32, edges: &[Edge], direction: Direction) -> Result<Vec<Vec<u32>>> {
    Ok(lists_of(&Graph::from_source(
        vertex_count,
        edges,
        direction,
    )?))
}

fn from_edges(
    stream: &Stream,
    vertex_count: u32,
    edges: &[Edge],
    direction: Direction,
    wide: bool,
) -> Result<Lists> {
    super::from_edges(stream, vertex_count, &edges, direction, wide)
}

fn scans_carry_across_tiles_and_past_32_bits(stream: &Stream) {
    const EACH: u64 = u64::from_ne_bytes([1; 8]) >> 24;
    for len in [1, 32, 1024, 1025, 1024 * 1024 + 1] {
        let values = filled::<u64>(stream, len, 0).unwrap();
        let array = values.array();
        // SAFETY: the buffer outlives both calls.
        unsafe {
            stream.write(array, &vec![EACH; len as usize]).unwrap();
            scan(stream, array).unwrap();
        }
        let expected = (0..len).map(|index| index * EACH);
        assert!(read(stream, array).into_iter().eq(expected), "{len} values");
    }
}

fn edge_lists_give_the_lists_of_the_host(stream: &Stream) {
    for (shape, (vertex_count, edges)) in shapes().into_iter().enumerate() {
        let odd = shape % 2 == 1;
        for (direction, wide) in [(Directed, odd), (Undirected, !odd)] {
            let built = from_edges(stream, vertex_count, &edges, direction, wide).unwrap();
            assert_eq!(built.is_wide(), wide);
            let expected = on_host(vertex_count, &edges, direction).unwrap();
            let same = lists_in_order(stream, &built) == expected;
            assert!(same, "shape {shape}, {direction:?}");
        }
    }
}

fn the_first_bad_id_is_named(stream: &Stream) {
    for (place, bad) in [(0, [9, 0]), (77, [0, u32::MAX]), (135_000, [12, 12])] {
        let mut edges = random_edges(9, 140_000);
        (edges[place], edges[139_999]) = (bad, [10, 0]);
        let error = from_edges(stream, 9, &edges, Directed, false).unwrap_err();
        let expected = on_host(9, &edges, Directed).unwrap_err();
        assert_eq!(format!("{error:?}"), format!("{expected:?}"));
    }
}

fn transposing_reverses_every_arc(stream: &Stream) {
    for (shape, (vertex_count, mut edges)) in shapes().into_iter().enumerate() {
        let lists = grouped(vertex_count, edges.iter().copied());
        edges.sort_unstable();
        let expected = grouped(vertex_count, edges.iter().map(|&[from, to]| [to, from]));
        for wide in [false, true] {
            let reversed = transpose(stream, &upload(stream, &lists, wide).unwrap()).unwrap();
            assert_eq!(reversed.is_wide(), wide);
            assert!(sorted_lists(stream, &reversed) == expected, "shape {shape}");
        }
    }
}

fn symmetric_lists_are_accepted(stream: &Stream) {
    for (shape, (vertex_count, edges)) in shapes().into_iter().enumerate() {
        // One more repeat, at one end only, leaves a graph symmetric.
        for extra in [None, edges.first().copied()] {
            let lists = grouped(vertex_count, both_ways(&edges).chain(extra));
            let lists = upload(stream, &lists, shape % 2 == 0).unwrap();
            validate(stream, &lists, Undirected).unwrap();
        }
    }
}

/// Validates through borrowed lists, and compares the outcome with the host's. Tells if it failed.
fn is_refused(stream: &Stream, offsets: &[u64], targets: &[u32], direction: Direction) -> bool {
    let expected = Graph::from_csr(offsets, targets, direction).map(drop);
    let must_be_wide = offsets.iter().any(|&offset| offset > u32::MAX.into());
    for wide in [must_be_wide, true] {
        let owner = upload_unchecked(stream, offsets, targets, wide).unwrap();
        let (csr, vertex_count) = (owner.csr(), owner.vertex_count());
        let (at, targets) = (
            csr.offsets.wide.address | csr.offsets.narrow.address,
            csr.targets,
        );
        let mut csr =
            crate::DeviceCsr::new(vertex_count, targets.len, at, targets.address, direction);
        csr.wide_offsets = wide;
        // SAFETY: `owner` outlives these lists, which are only validated.
        let lists = unsafe { Lists::borrow(csr) };
        let outcome = validate(stream, &lists, direction);
        assert_eq!(format!("{outcome:?}"), format!("{expected:?}"));
    }
    expected.is_err()
}

fn damaged_lists_get_the_error_of_the_host(stream: &Stream) {
    let (offsets, targets) = flattened(&grouped(300, both_ways(&random_edges(300, 1100))));
    for place in [0, 1, 32, 150, 299, 300] {
        for value in [2201, u32::MAX.into(), 1 << 32, u64::MAX] {
            let mut offsets = offsets.clone();
            offsets[place] = value;
            assert!(is_refused(stream, &offsets, &targets, Directed));
        }
    }
    for place in [0, 1023, 1024, 2199] {
        for value in [300, u32::MAX, (targets[place] + 1) % 300] {
            let mut targets = targets.clone();
            targets[place] = value;
            let refused = is_refused(stream, &offsets, &targets, Directed);
            assert_eq!(refused, value >= 300);
            assert!(is_refused(stream, &offsets, &targets, Undirected));
        }
    }
    assert!(is_refused(stream, &[0], &[0], Directed));
    assert!(is_refused(stream, &[0, 2, 1, 2], &[1, 2], Directed));
    assert!(is_refused(stream, &[0, 1, 1], &[1], Undirected));
    // Every vertex has as many arcs in as out, and still none has a reverse.
    assert!(is_refused(stream, &[0, 1, 2, 3], &[1, 2, 0], Undirected));
}

#[test]
fn every_schedule_and_card_builds_the_same_lists() {
    let edges = random_edges(40, 2500);
    let expected = on_host(40, &edges, Undirected).unwrap();
    for seed in 0..24 {
        let settings = EmulatorSettings {
            seed,
            multiprocessors: 1 + seed as u32 % 4,
            block_threads: 32 + seed as u32 % 3 * 32,
            ..Default::default()
        };
        emulate(settings, |stream| {
            let built = from_edges(stream, 40, &edges, Undirected, false).unwrap();
            assert_eq!(lists_in_order(stream, &built), expected);
            let reversed = transpose(stream, &built).unwrap();
            assert_eq!(sorted_lists(stream, &reversed), expected);
        });
    }
}

#[test]
fn temporary_memory_is_within_the_estimates() {
    let bytes = |narrow: &Lists| 4 * (narrow.vertex_count() as u64 + 1 + narrow.arc_count());
    let beyond = |work: &dyn Fn(&Stream) -> u64| {
        let mut kept = 0;
        let emulator = emulate(Default::default(), |stream| kept = work(stream));
        emulator.usage().peak_bytes - kept
    };
    for (vertex_count, edges) in [(4000, 10), (4000, 9000), (10, 9000)] {
        let edges = random_edges(vertex_count, edges);
        let (len, lists) = (edges.len() as u64, grouped(vertex_count, both_ways(&edges)));
        let building = beyond(&|stream| {
            from_edges(stream, vertex_count, &edges, Undirected, false).unwrap();
            0
        });
        let estimate = lists_peak_bytes(vertex_count.into(), 2 * len, 8 * len);
        assert!((estimate / 3..=estimate).contains(&building));
        let transposing = beyond(&|stream| {
            let lists = upload(stream, &lists, false).unwrap();
            bytes(&lists) + bytes(&transpose(stream, &lists).unwrap())
        });
        assert_eq!(transposing, 8 * (vertex_count as u64 + 1));
        let validating = beyond(&|stream| {
            let lists = upload(stream, &lists, false).unwrap();
            validate(stream, &lists, Undirected).unwrap();
            bytes(&lists)
        });
        assert_eq!(validating, 8);
    }
}

#[test]
fn running_out_of_memory_at_any_step_leaks_nothing() {
    let edges = random_edges(1100, 1500);
    let work = |stream: &Stream| {
        let lists = from_edges(stream, 1100, &edges, Directed, false)?;
        let _reversed = transpose(stream, &lists)?;
        validate(stream, &lists, Undirected)
    };
    // Each run gets just what the last one lacked, and so fails at a later allocation.
    let (mut settings, mut failures) = (EmulatorSettings::default(), 0);
    settings.memory_bytes = 0;
    loop {
        let mut outcome = Ok(());
        emulate(settings, |stream| outcome = work(stream));
        match outcome {
            Err(Error::OutOfDeviceMemory { needed, free }) => {
                settings.memory_bytes += needed - free
            }
            Err(Error::InvalidGraph { .. }) => break,
            other => panic!("unexpected {other:?}"),
        }
        failures += 1;
    }
    assert!(failures >= 4, "only {failures} allocations failed");
}
