use super::inspect::edges_among_reached;
use super::*;
use crate::support::hash::mix;
use crate::testing::{arcs, generate, with_threads};
use crate::{MAX_VERTICES, Query, UNREACHED, reference_depths};
use std::collections::BTreeSet;

/// Edges with hubs, self-loops and many repeats.
fn skewed_edges(vertex_count: u32, count: u64) -> Vec<(u32, u32)> {
    let vertex = |word: u64| (word as u32 % vertex_count) >> ((word >> 32) % 24);
    (0..count)
        .map(|index| (vertex(mix(2 * index)), vertex(mix(2 * index + 1))))
        .collect()
}

fn distinct(arcs: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
    let set: BTreeSet<_> = arcs.filter(|(from, to)| from != to).collect();
    set.into_iter().collect()
}

#[test]
fn lists_are_sorted_sets_of_the_edges() {
    let sizes = [
        (1, 5),
        (255, 9000),
        (256, 0),
        (257, 9000),
        (5000, 30_000),
        (300_000, 30_000),
    ];
    for ((vertex_count, edge_count), threads) in sizes.into_iter().zip([1, 3].into_iter().cycle()) {
        let edges = skewed_edges(vertex_count, edge_count);
        let forward = || edges.iter().copied();
        let backward = || forward().map(|(from, to)| (to, from));
        with_threads(threads, || {
            let build = |direction| Graph::from_edges(vertex_count, forward(), direction).unwrap();
            let (directed, both) = (
                build(Direction::Directed),
                distinct(forward().chain(backward())),
            );
            assert_eq!(arcs(&directed), distinct(forward()));
            assert_eq!(arcs(&directed.transposed().unwrap()), distinct(backward()));
            assert_eq!(arcs(&directed.to_undirected().unwrap()), both);
            assert_eq!(arcs(&build(Direction::Undirected)), both);
        });
    }
}

#[test]
fn a_long_list_of_ids_past_three_bytes_is_sorted() {
    let edges = || (0..500).map(|index| (7, (mix(index) % (17 << 20)) as u32));
    let graph = Graph::from_edges(17 << 20, edges(), Direction::Directed).unwrap();
    assert!(
        graph
            .neighbors(7)
            .eq(distinct(edges()).into_iter().map(|(_, to)| to))
    );
}

#[test]
fn chunks_of_any_sizes_give_the_same_graph() {
    let edges = skewed_edges(3000, 20_000);
    let pairs: Vec<[u32; 2]> = edges.iter().map(|&edge| edge.into()).collect();
    let chunks = [0..0, 0..1, 1..7001, 7001..7001, 7001..20_000].map(|part| pairs[part].to_vec());
    let graph = Graph::from_source(3000, chunks.to_vec(), Direction::Directed).unwrap();
    assert_eq!(arcs(&graph), distinct(edges.into_iter()));
}

#[test]
fn a_graph_may_have_no_vertices() {
    let built = Graph::from_edges(0, [], Direction::Undirected).unwrap();
    for graph in [
        built,
        Graph::from_csr(&[0u32], &[], Direction::Undirected).unwrap(),
    ] {
        assert_eq!((graph.vertex_count(), graph.arc_count()), (0, 0));
        assert_eq!((graph.out_degree(0), graph.neighbors(0).count()), (0, 0));
    }
}

#[test]
fn bad_edges_and_counts_are_refused() {
    let build = |count, edges: &[(u32, u32)]| {
        Graph::from_edges(count, edges.iter().copied(), Direction::Directed).unwrap_err()
    };
    for (edges, bad) in [
        ([(0, 1), (3, 9)], 3),
        ([(0, UNREACHED), (0, 4)], UNREACHED),
        ([(0, 1), (5, 5)], 5),
    ] {
        assert!(
            matches!(build(3, &edges), Error::VertexOutOfRange { vertex, .. } if vertex == bad)
        );
    }
    assert!(matches!(
        build(MAX_VERTICES + 1, &[]),
        Error::TooLarge { .. }
    ));
}

#[test]
fn malformed_csr_is_refused_with_the_cause() {
    let cases: [(&[u64], &[u32], &str); 8] = [
        (&[], &[], "no offsets"),
        (&[1, 1], &[0], "first offset is 1"),
        (&[0, 1, 1], &[1, 0], "last offset is 1, but there are 2"),
        (&[0, 2, 1, 2], &[1, 2], "vertex 1 runs from offset 2 to 1"),
        (&[0, u64::MAX, 2], &[1, 0], "vertex 0 runs from offset 0 to"),
        (&[0, 2, 2], &[2, 1], "vertex 2 is out of range"),
        (&[0, 1, 1], &[1], "vertex 0 lists 1 and 1 does not list 0"),
        (
            &[0, 1, 2, 3],
            &[1, 2, 0],
            "vertex 0 lists 1 and 1 does not list 0",
        ),
    ];
    for (offsets, targets, cause) in cases {
        let error = Graph::from_csr(offsets, targets, Direction::Undirected).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn borrowed_lists_may_be_unsorted_with_loops_and_one_sided_repeats() {
    let (offsets, targets) = ([0usize, 4, 5, 6], [2, 1, 0, 2, 0, 0]);
    let graph = Graph::from_csr(&offsets, &targets, Direction::Undirected).unwrap();
    assert!(graph.neighbors(0).eq([2, 1, 0, 2]));
    assert_eq!(
        arcs(&graph.to_canonical_csr().unwrap()),
        [(0, 1), (0, 2), (1, 0), (2, 0)]
    );
}

#[test]
fn edges_among_reached_vertices_are_counted_once() {
    for (graph, ends) in [(generate("kron:8"), 2), (generate("dkron:8"), 1)] {
        let source = [arcs(&graph)[0].0];
        for query in [
            Query::new(&source),
            Query::new(&source).max_depth(2).reverse(),
        ] {
            let depths = reference_depths(&graph, &query).unwrap();
            let mut inside = arcs(&graph);
            inside.retain(|&(a, b)| depths[a as usize].max(depths[b as usize]) != UNREACHED);
            assert_eq!(
                edges_among_reached(&graph, &depths),
                inside.len() as u64 / ends
            );
        }
    }
}

#[test]
fn owned_arrays_are_checked_and_lent_back_without_a_copy() {
    let (offsets, targets) = (vec![0_usize, 3, 3, 4], vec![2, 0, 2, 1]);
    let places = (offsets.as_ptr(), targets.as_ptr());
    let graph = Graph::from_owned_csr(offsets, targets, Direction::Directed).unwrap();
    assert!(graph.neighbors(0).eq([2, 0, 2]));
    let detached = graph.detach().unwrap();
    let (offsets, targets) = detached.csr::<usize>().unwrap();
    assert_eq!((offsets.as_ptr(), targets.as_ptr()), places);
    assert_eq!(*graph.csr::<u32>().unwrap().0, [0, 3, 3, 4]);

    let narrow = |direction| Graph::from_owned_csr(vec![0_u32, 1, 1], vec![1], direction);
    let graph = narrow(Direction::Directed).unwrap();
    assert_eq!(*graph.csr::<u64>().unwrap().0, [0, 1, 1]);
    let one_way = narrow(Direction::Undirected);
    assert!(matches!(one_way, Err(Error::InvalidGraph { .. })));
}

#[test]
fn arrays_that_cannot_be_given_are_errors() {
    let error = generate("open:2x2").csr::<u32>().unwrap_err();
    assert!(error.to_string().contains("no adjacency lists"));

    let offsets = |arcs: u64| Offsets::owned(vec![0, arcs]);
    let most = offsets(u32::MAX.into());
    assert_eq!(*most.to_type::<u32>().unwrap(), [0, u32::MAX]);
    let error = offsets(1 << 32).to_type::<u32>().unwrap_err();
    assert!(matches!(error, Error::TooLarge { count, .. } if count == 1 << 32));
}
