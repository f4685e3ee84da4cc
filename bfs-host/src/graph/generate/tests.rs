use super::geometric::Points;
use super::kronecker::Kronecker;
use super::random::{Permutation, Sequence};
use super::*;
use crate::testing::{arcs, generate, with_threads};
use crate::{Query, reference_depths};

const SAMPLES: [&str; 12] = [
    "open:40x30",
    "open:9x8x7",
    "kron:9",
    "dkron:9",
    "urand:9",
    "grid:70x50",
    "road:70x50",
    "shuffled-road:70x50",
    "rgg:12",
    "comet:8+3000",
    "star:5000",
    "chain:5000",
];

#[test]
fn text_survives_a_round_trip() {
    for text in SAMPLES {
        assert_eq!(text.parse::<Generator>().unwrap().to_string(), text);
    }
}

#[test]
fn malformed_text_is_refused() {
    let texts = "kron kron: kron:x kron:-1 kron:+3 kron:3x3 Kron:3 grid:4 grid:4x grid:0x4 \
                 grid:2x2x2 comet:4 star:0 tree:4 :4";
    for text in texts.split(' ') {
        let error = text.parse::<Generator>().unwrap_err();
        assert!(
            matches!(error, Error::InvalidGenerator { .. }),
            "{text}: {error}"
        );
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let texts = "kron:32 kron:33 urand:64 rgg:99999999999999999999999 grid:100000x100000 \
                 road:4294967296x4294967296 comet:31+1 star:4294967295";
    for text in texts.split(' ') {
        let error = text.parse::<Generator>().unwrap_err();
        assert!(matches!(error, Error::TooLarge { .. }), "{text}: {error}");
    }
}

#[test]
fn a_graph_depends_on_its_seed_and_not_on_the_threads() {
    for text in SAMPLES {
        let [one, five] = [1, 5].map(|count| with_threads(count, || arcs(&generate(text))));
        assert_eq!(one, five, "{text}");
        let reseeded = arcs(&Graph::generate(text.parse().unwrap(), 2).unwrap());
        let is_fixed = ["grid", "open", "star", "chain"]
            .iter()
            .any(|name| text.starts_with(name));
        assert_eq!(one == reseeded, is_fixed, "{text}");
    }
}

#[test]
fn a_seed_gives_the_same_graph_with_any_vector_instructions() {
    assert_eq!(generate("dkron:16").arc_count(), 954_575);
}

#[test]
fn slices_of_the_draws_make_up_the_graph() {
    for text in SAMPLES {
        let draws = EdgeDraws::new(text.parse().unwrap(), 1).unwrap();
        let cut = draws.count() * 2 / 3;
        let mut edges = draws.to_vec(0..cut).unwrap();
        crate::graph::EdgeSource::read(&draws, cut..u64::MAX, &mut |run| {
            edges.extend_from_slice(run)
        });
        assert_eq!(edges, draws.to_vec(0..u64::MAX).unwrap(), "{text}");
        let built = Graph::from_source(
            draws.generator.vertex_count(),
            &edges[..],
            draws.generator.direction(),
        );
        assert_eq!(arcs(&built.unwrap()), arcs(&generate(text)), "{text}");
    }
}

#[test]
fn the_smallest_sizes_have_one_vertex() {
    for text in
        "kron:0 dkron:0 urand:0 rgg:0 grid:1x1 shuffled-road:1x1 comet:0+0 star:1".split(' ')
    {
        let graph = generate(text);
        assert_eq!((graph.vertex_count(), graph.arc_count()), (1, 0), "{text}");
    }
}

#[test]
fn permutations_are_bijections() {
    for len in [1, 2, 3, 64, 1000, 4096, 4097] {
        let mut values: Vec<u32> = (0..len).collect();
        Permutation::new(len, Sequence::new(7)).apply(&mut values);
        assert!(len < 64 || !values.is_sorted());
        values.sort_unstable();
        assert!(values.into_iter().eq(0..len));
    }
}

#[test]
fn every_kronecker_level_has_the_graph500_chances() {
    for scale in [5, 13, 24, 31] {
        let mut edges = vec![[0; 2]; 100_000];
        Kronecker::new(scale, Sequence::new(3)).fill(0, &mut edges);
        for level in 0..scale {
            let mut counts = [0.0; 4];
            for [row, column] in &edges {
                counts[((row >> level & 1) * 2 + (column >> level & 1)) as usize] += 1.0;
            }
            for (count, chance) in counts.into_iter().zip([0.57, 0.19, 0.19, 0.05]) {
                assert!(
                    (count / edges.len() as f64 - chance).abs() < 0.007,
                    "{scale} {level}"
                );
            }
        }
    }
}

#[test]
fn grid_depths_are_manhattan_distances() {
    for (width, height) in [(7, 5), (1, 9), (9, 1)] {
        let graph = generate(&format!("grid:{width}x{height}"));
        let depths = reference_depths(&graph, &Query::new(&[0])).unwrap();
        assert!(
            depths
                .into_iter()
                .eq((0..width * height).map(|id| id % width + id / width))
        );
    }
}

#[test]
fn roads_keep_their_share_of_the_grid() {
    let [grid, road, shuffled] =
        ["grid:200x200", "road:200x200", "shuffled-road:200x200"].map(|text| arcs(&generate(text)));
    assert!(road.iter().all(|arc| grid.binary_search(arc).is_ok()));
    assert!((road.len() as f64 / grid.len() as f64 - 0.62).abs() < 0.01);
    assert_eq!(shuffled.len(), road.len());
}

#[test]
fn a_geometric_graph_joins_exactly_the_near_pairs() {
    let points = Points::new(9, Sequence::new(1)).unwrap();
    let pairs = (0..512).flat_map(|a| (0..512).map(move |b| (a, b)));
    let near: Vec<_> = pairs
        .filter(|&(a, b)| a != b && points.are_near(a, b))
        .collect();
    assert_eq!(arcs(&generate("rgg:9")), near);
    assert!((near.len() as f64 / 512.0 / geometric::mean_degree(9) - 1.0).abs() < 0.15);
}

#[test]
fn a_comets_tail_hangs_from_the_hub() {
    let graph = generate("comet:8+3000");
    let hub = (0..256)
        .max_by_key(|&vertex| graph.out_degree(vertex))
        .unwrap();
    let depths = reference_depths(&graph, &Query::new(&[hub])).unwrap();
    assert!(depths[256..].iter().copied().eq(1..=3000));
}
