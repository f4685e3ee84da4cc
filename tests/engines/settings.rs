//! Random cards, schedules and tuning values: no mixture of them may change a result.

use crate::pairs::{Terms, random_pairs};
use crate::question::{Question, random_vertices};
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use bfs_host::internals::EmulatorSettings;
use bfs_host::{Connectivity, Error, Graph, Pairs};
use fastrand::Rng;
use std::collections::BTreeSet;

/// Each tuning value, and what to try in place of its default.
const CHOICES: &[(&str, &[u32])] = &[
    ("block_threads", &[32, 64, 256]),
    ("work_per_block", &[1, 1, 300]),
    ("hub_degree", &[1, 4, 16]),
    ("hub_factor", &[1, 2]),
    ("low_hub_degree", &[1, 3, 1000]),
    ("low_hub_factor", &[0, 1]),
    ("look_arcs", &[0, 50]),
    ("repeat_degree", &[0, 1_000_000]),
    ("vertices_per_wide_arc", &[1, 1000]),
    ("wide_arcs", &[1, 1, 40, 500]),
    ("shared_slot_arcs", &[0, 0, 30]),
    ("sweep_arcs", &[0, 0, 100]),
    ("sweep_degree", &[0, 1000]),
    ("heavy_arcs", &[0, 0, 1]),
    ("shared_sweeps", &[0, 0, 1]),
    ("shared_sweep_tenths", &[0, 1000]),
    ("vertices_per_dense", &[2, 1000]),
    ("dense_degree", &[0, 0, 20]),
    ("threads_per_sample", &[0, 0, 1_000_000]),
    ("split_cost", &[0]),
    ("vertex_cost", &[0, 1, 100]),
    ("step_cost", &[0, 1000]),
    ("pull_rounds", &[0, 0, 1, 1000]),
    ("more_pull_rounds", &[0, 0, 50]),
    ("far_pull_rounds", &[0, 0, 3]),
    ("least_pull_arcs", &[0, 0, 1]),
    ("rich_degree", &[0, 1_000_000]),
    ("skew_factor", &[0, 1, 100]),
    ("far_list_cost", &[0, 1000]),
    ("far_arc_cost", &[0, 1000]),
    ("far_split_percent", &[1, 100]),
    ("burst_degree", &[0, 100]),
    ("launch_megaarcs", &[0]),
    ("sweep_growth", &[0, 0, 2]),
    ("flood_percent", &[0, 0, 5]),
    ("pull_tenths", &[1, 200, 1_000_000]),
    ("split_degree", &[0, 0, 1000]),
    ("split_percent", &[1, 30, 100]),
    ("parents_split_percent", &[1, 30, 100]),
    ("parents_unsplit_percent", &[1, 100]),
    ("unsplit_percent", &[1, 100]),
    ("index", &[0, 1]),
    ("groups", &[0, 2]),
    ("skew_percent", &[0, 0, 100]),
    ("pack_percent", &[0, 100]),
    ("far_index_degree", &[0]),
    ("far_unsplit_percent", &[1, 100]),
    ("partly_far", &[0, 1]),
    ("ball_degree", &[0, 32]),
    ("ball_radius", &[1, 2, 5]),
    ("narrow_percent", &[5, 1000]),
    ("burst_levels", &[0, 1, 2, 7]),
    ("first_burst_levels", &[1, 127]),
    ("burst_growth", &[0, 5, 10_000]),
    ("burst_overflow", &[1, 100]),
    ("dense_vertices", &[0, 0, 20]),
    ("hub_patience", &[0, 1]),
    ("tail_ratio", &[0, 4]),
    ("tail_depth", &[0, 1000]),
    ("burst_patience", &[0, 1]),
    ("levels_per_launch", &[1, 3, 20]),
    ("sparse_reset", &[0, 1]),
    ("vertices_per_log_entry", &[1, 1000]),
    ("wide_offsets", &[1]),
    ("stage_bytes", &[0, 100, 1024]),
    ("batch_min_sources", &[1, 5]),
    ("batch_bits_percent", &[0, 0, 1_000_000]),
    ("batch_blocks_percent", &[0, 1_000_000]),
    ("batch_sort_from", &[0, 4]),
    ("batch_landmarks", &[0, 1, 9]),
    ("batch_sorted_sources", &[0, 4]),
    ("batch_held_levels", &[0, 20, 60]),
    ("batch_push_tenths", &[0, 10, 10_000]),
    ("batch_queue_vertices", &[0, 16, 100]),
    ("batch_launch_arcs", &[0, 500]),
    ("batch_megabytes", &[0, 1, 1, 9]),
    ("batch_depth_megabytes", &[0, 1, 1]),
    ("batch_piece_shift", &[0, 2, 3]),
    ("batch_block_threads", &[32, 96]),
    ("batch_shared_bitmaps", &[0, 1]),
    ("batch_window", &[1, 2, 7]),
    ("scout_steps", &[0, 3, 1000]),
    ("squad_questions", &[1, 1, 5]),
    ("squad_steps", &[2, 50]),
    ("listed_pair_steps", &[0, 0, 5]),
    ("scout_threads", &[32, 64]),
    ("scout_vertices", &[0, 4, 64]),
    ("scout_output_words", &[0, 8]),
    ("scout_questions", &[1, 4]),
];

#[test]
fn every_threshold_of_searches_batches_and_pairs_is_varied() {
    let source = include_str!("../../bfs-host/src/engine/gpu/plan/tuning.rs");
    let (_, thresholds) = source.split_once("\ntuning! {").unwrap();
    let (thresholds, _) = thresholds.split_once("\n}").unwrap();
    let names = thresholds.lines().map(str::trim);
    let names = names.filter_map(|line| Some(line.split_once(" = ")?.0));
    // The tests of building, components and betweenness vary their own.
    let is_elsewhere = |name: &&str| ["round_ids", "core_levels"].contains(name);
    let names = names.filter(|name| !is_elsewhere(name) && !name.starts_with("betweenness"));
    let varied = CHOICES.iter().map(|choice| choice.0);
    assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(varied));
}

#[test]
fn emulated() {
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let rig = Rig::emulating(EmulatorSettings {
            seed,
            multiprocessors: rng.u32(1..6),
            block_threads: 32 << (rng.u32(..6).min(rng.u32(..6))),
            shared_bytes: [48 << 10, 64 << 10, 227 << 10][rng.usize(..3)],
            ..Default::default()
        });
        check_seed(&rig, &mut rng, seed);
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn on_gpu() {
    for seed in seeds(300) {
        check_seed(&Rig::gpu(), &mut Rng::with_seed(seed), seed);
    }
}

/// The first `count` seeds, unless `GPUBFS_SEEDS` names others, as in `1000..2000`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("GPUBFS_SEEDS") else {
        return 0..count;
    };
    let (start, end) = range.split_once("..").expect("GPUBFS_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

fn check_seed(rig: &Rig, rng: &mut Rng, seed: u64) {
    let mut changes = Vec::new();
    for (name, values) in CHOICES {
        if rng.u32(..5) < 3 {
            changes.push(format!("{name}={}", values[rng.usize(..values.len())]));
        }
    }
    let graph = random_graph(rig, rng);
    let mut rig = rig.tuned(&changes.join(","));
    if seed % 4 == 3 {
        rig = short_of_memory(rig, rng, &graph);
    }
    let mut subject = rig.load(&format!("seed {seed}"), graph);
    subject.check(&Question::from(&[subject.hub()]).parents());
    subject.check_random(rng, 8);

    let mut batch = Question::random(rng, subject.vertex_count());
    batch.sources = random_vertices(rng, subject.vertex_count(), 6);
    subject.check_batch(&batch);
    let ends = random_pairs(rng, subject.vertex_count(), 6);
    Terms::random_limit(rng).check(&mut subject, Pairs::new(&ends), &ends);
}

/// Leaves any share of the lists in host memory.
fn short_of_memory(mut rig: Rig, rng: &mut Rng, graph: &Graph<'_>) -> Rig {
    rig.engine = rig.engine.with_host_memory();
    let refused = rig.with_memory_limit(0).engine.upload(graph);
    let Err(Error::OutOfDeviceMemory { needed, .. }) = refused else {
        panic!("{refused:?}");
    };
    rig.with_memory_limit(needed + rng.u64(..=6 * graph.arc_count()))
}

fn random_graph(rig: &Rig, rng: &mut Rng) -> Graph<'static> {
    let [vertices, side] = rig.size([[1500, 30], [0, 0], [30_000, 150]]);
    let (width, height) = (rng.u32(1..side), rng.u32(1..side));
    match rng.u32(..8) {
        0 => generated(&format!("grid:{width}x{height}")),
        1 => generated(&format!("shuffled-road:{width}x{height}")),
        2 => {
            let connectivity = [Connectivity::Faces, Connectivity::All][rng.usize(..2)];
            let size = [width, height, rng.u32(1..3)];
            Graph::from_grid(random_grid(rng, size, connectivity, 0.8))
        }
        _ => Shape::any(rng, vertices).graph(DIRECTIONS[rng.usize(..2)]),
    }
}
