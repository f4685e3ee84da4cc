use super::*;
use crate::abi::search::{Costs, Pulls, LAYERS};

const RULES: Rules = Rules {
    wide_arcs: 10_000,
    sweep_arcs: 0,
    heavy_arcs: u64::MAX,
    least_split_arcs: 0,
    flood_arcs: 1e6,
    pull_arcs: 800_000,
    split_arcs: 400_000,
    sample_stride: 0,
    sample_rows: 0,
    sample_weight: 0,
    costs: Costs {
        pushed_arc: 1.0,
        pushed_vertex: 3.0,
        pulled_vertex: 3.0,
        pulled_arc: 1.0,
        pulled_list: 9.0,
        idle_pull: 0.0,
        step: 10_000.0,
    },
    mean_arcs: 10.0,
    highest_in_degree: 0,
    wide_work: 1.0,
    work_per_launch: f32::MAX,
    look_arcs: 0,
    burst: BurstRules {
        narrow_arcs: 100,
        vertices: 50,
        patience: 2,
        tail_ratio: 1000,
        tail_depth: 0,
        first_levels: 20,
        most_levels: 100,
        growth: 10,
        overflow: 2,
        highest_degree: 0,
        degree: 48,
    },
    vertex_count: 1_000_000,
    with_in_arcs: 900_000,
    max_depth: NONE,
    pulls: Pulls::WhereCheaper,
    sweep_growth: 8,
    dense_frontier: NONE,
    cut_count: 2,
    levels_per_launch: 1000,
    nearest_passes: NearestPasses::None,
    chunk_words: 1,
    hub_degree: 100,
    long_list: 1000,
    long_list_in_layer: 1000,
    pull_rounds: 0,
    more_pull_rounds: 0,
    even_degree: 0,
    shared_slot_arcs: 0,
    drops_repeats: false,
    sweeps_in_shared: false,
    padding: 0,
    is_symmetric: true,
};

/// A search whose one source has `arcs`.
fn seeded(rules: &Rules, arcs: u64) -> Progress {
    let start = Start {
        source_count: 1,
        only_source: 0,
        target_count: 0,
        logged: 0,
        parents_follow_visited: 0,
        visited_side: 0,
    };
    let mut progress = Progress::new(rules, &start, 0);
    progress.advance(rules, &found(1, arcs));
    progress
}

fn found(found: u32, arcs: u64) -> Tally {
    Tally {
        found,
        arcs,
        ..Tally::default()
    }
}

/// The step that follows each tally.
fn steps<const N: usize>(
    rules: &Rules,
    progress: &mut Progress,
    tallies: &[Tally; N],
) -> [Step; N] {
    tallies.map(|tally| {
        progress.advance(rules, &tally);
        progress.step
    })
}

#[test]
fn more_arcs_pull_more_of_a_level() {
    let choice = |arcs| {
        let progress = seeded(&RULES, arcs);
        (progress.step, progress.wide.cut)
    };
    assert_eq!(choice(9_999).0, Step::Push);
    assert_eq!(choice(10_000), (Step::Sweep, PULL_NONE));
    assert_eq!(choice(249_999), (Step::Sweep, PULL_NONE));
    assert_eq!(choice(250_000), (Step::Pull, 2));
    assert_eq!(choice(400_000), (Step::Pull, 1));
    assert_eq!(choice(800_000), (Step::Pull, PULL_ALL));
}

#[test]
fn a_large_frontier_that_grows_slowly_is_pushed() {
    let rules = Rules {
        wide_arcs: 800_000,
        flood_arcs: 5e6,
        ..RULES
    };
    for (arcs, next) in [(900_000, Step::Push), (2_000_000, Step::Pull)] {
        let levels = [found(70_000, 700_000), found(90_000, arcs)];
        assert_eq!(
            steps(&rules, &mut seeded(&rules, 70_000), &levels),
            [Step::Push, next]
        );
    }
}

#[test]
fn a_search_returns_to_top_down_when_its_frontier_shrinks() {
    let mut progress = seeded(&RULES, 800_000);
    let levels = [found(500_000, 0), found(300_000, 0), found(1_000, 0)];
    assert_eq!(
        steps(&RULES, &mut progress, &levels),
        [Step::Pull, Step::Pull, Step::Gather]
    );
    assert_eq!(
        steps(&RULES, &mut progress, &[found(1_000, 3_000), found(0, 0)]),
        [Step::Push, Step::Finish]
    );
    assert_eq!(progress.reached, 801_001);
}

/// A pull that found so many vertices, and left over `left` with so many `arcs`.
fn pulled(found: u32, left: u32, arcs: u64) -> Tally {
    Tally {
        found,
        left,
        arcs,
        ..Tally::default()
    }
}

#[test]
fn what_a_pull_leaves_over_is_finished_unless_pushing_is_cheaper() {
    for (arcs, next) in [(700_000, Step::PullRest), (900_000, Step::Sweep)] {
        let mut progress = seeded(&RULES, 800_000);
        let tallies = [pulled(5, 1000, arcs), Tally::default()];
        assert_eq!(steps(&RULES, &mut progress, &tallies), [next, Step::Merge]);
        assert_eq!((progress.depth, progress.reached), (0, 1));
    }
}

#[test]
fn a_pull_that_read_many_lists_in_vain_counts_against_the_next() {
    let rules = Rules {
        pull_arcs: u64::MAX,
        cut_count: 0,
        ..RULES
    };
    for (arcs, next) in [(1000, Step::Pull), (9_000_000, Step::Gather)] {
        let tallies = [pulled(0, 1, arcs), Tally::default(), found(300_000, 0)];
        assert_eq!(
            steps(&rules, &mut seeded(&rules, 20_000_000), &tallies),
            [Step::PullRest, Step::Merge, next]
        );
    }
}

#[test]
fn a_split_level_trims_its_hubs_after_the_pull() {
    let nothing = Tally::default();
    let tallies = [pulled(0, 1, 9), nothing, nothing, nothing];
    assert_eq!(
        steps(&RULES, &mut seeded(&RULES, 400_000), &tallies),
        [Step::PullRest, Step::Trim, Step::Sweep, Step::Merge]
    );
}

#[test]
fn a_layer_is_judged_by_its_sampled_arcs() {
    for (arcs, next) in [(100_000, Step::Gather), (5_000_000, Step::Pull)] {
        let tallies = [Tally::default(), found(1000, arcs)];
        assert_eq!(
            steps(&RULES, &mut seeded(&RULES, 20_000), &tallies),
            [Step::Merge, next]
        );
    }
}

#[test]
fn only_a_few_vertices_of_high_degree_start_a_burst() {
    let rules = Rules {
        burst: BurstRules {
            narrow_arcs: 100_000,
            vertices: 1000,
            patience: 0,
            ..RULES.burst
        },
        wide_arcs: u64::MAX,
        ..RULES
    };
    for (len, degree, next) in [
        (500, 40, Step::Settle),
        (500, 80, Step::Push),
        (5, 80, Step::Settle),
    ] {
        let mut progress = seeded(&rules, 200_000);
        let levels = [found(len, 200_000), found(len, u64::from(len * degree))];
        assert_eq!(steps(&rules, &mut progress, &levels), [Step::Push, next]);
    }
}

#[test]
fn forced_bottom_up_settles_when_the_layers_run_out() {
    let rules = Rules {
        pulls: Pulls::Always,
        ..RULES
    };
    let mut progress = seeded(&rules, 1);
    let mut expected = [Step::Pull; LAYERS as usize + 1];
    expected[LAYERS as usize - 1] = Step::Settle;
    let levels = [found(1, 0); LAYERS as usize + 1];
    assert_eq!(steps(&rules, &mut progress, &levels), expected);
    assert_eq!(progress.depth, LAYERS);
}

#[test]
fn a_burst_that_gets_nowhere_is_not_tried_again_at_once() {
    let mut progress = seeded(&RULES, 2);
    let (level, nothing) = (found(2, 4), Tally::default());
    let stuck = Tally {
        shortfall: RULES.burst.first_levels,
        ..nothing
    };
    assert_eq!(
        steps(&RULES, &mut progress, &[level, nothing, stuck, level]),
        [Step::Settle, Step::Burst, Step::Commit, Step::Push]
    );
    assert_eq!(progress.depth, 1);
}

#[test]
fn a_burst_aims_further_until_a_block_is_crowded() {
    let mut progress = seeded(&RULES, 2);
    let (level, nothing) = (found(2, 4), Tally::default());
    let crowded = Tally {
        crowded: 1,
        ..nothing
    };
    steps(&RULES, &mut progress, &[level, nothing]);
    let aims = [nothing, nothing, crowded].map(|burst| {
        steps(&RULES, &mut progress, &[burst, level]);
        (progress.step, progress.burst.levels)
    });
    assert_eq!(aims, [26, 33, 29].map(|levels| (Step::Burst, levels)));
}

#[test]
fn a_frontier_that_multiplies_starts_no_burst() {
    let rules = Rules {
        burst: BurstRules {
            vertices: 100,
            ..RULES.burst
        },
        ..RULES
    };
    assert_eq!(
        steps(&rules, &mut seeded(&rules, 80), &[found(80, 90); 2]),
        [Step::Push, Step::Settle]
    );
}

#[test]
fn a_dense_frontier_stays_a_bitmap() {
    let rules = Rules {
        flood_arcs: f32::MAX,
        sweep_growth: NONE,
        dense_frontier: 100_000,
        ..RULES
    };
    let mut progress = seeded(&rules, 500);
    let nothing = Tally::default();
    let levels = [
        found(200_000, 600_000),
        nothing,
        found(300_000, 0),
        nothing,
        found(90_000, 0),
    ];
    assert_eq!(
        steps(&rules, &mut progress, &levels),
        [
            Step::Sweep,
            Step::Merge,
            Step::Sweep,
            Step::Merge,
            Step::Gather
        ]
    );
}

#[test]
fn a_target_or_the_depth_limit_ends_the_search() {
    let mut progress = seeded(&RULES, 500);
    let with_target = Tally {
        goal: !7,
        ..found(9, 500)
    };
    assert_eq!(steps(&RULES, &mut progress, &[with_target]), [Step::Finish]);
    assert_eq!(progress.frontier.goal, 7);

    let rules = Rules {
        max_depth: 2,
        ..RULES
    };
    assert_eq!(
        steps(&rules, &mut seeded(&rules, 500), &[found(9, 500); 2]),
        [Step::Push, Step::Finish]
    );
}

#[test]
fn a_paused_search_resumes_at_its_next_level() {
    let rules = Rules {
        work_per_launch: 500.0,
        ..RULES
    };
    let mut progress = seeded(&rules, 500);
    assert_eq!(
        steps(&rules, &mut progress, &[found(9, 500)]),
        [Step::Pause]
    );
    progress.resume(&rules);
    assert_eq!((progress.step, progress.first_depth), (Step::Push, 2));
}
