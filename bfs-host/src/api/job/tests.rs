use super::costs::Estimate;
use super::*;
use crate::testing::{generate, with_threads};
use Direction::{Directed, Undirected};

/// The command's choice: it may start the driver early, and asks again once it knows the size.
fn choice(job: Job<'_>, [file, graph]: [Size; 2], cores: f64) -> Backend {
    let estimate = |size, has_driver| job.estimate(size, Machine { cores, has_driver });
    estimate(graph, job.starts_early(&estimate(file, false))).faster_backend()
}

#[test]
fn only_a_long_loading_starts_the_driver_on_a_guess() {
    let (cores, has_driver) = (16.0, false);
    let machine = Machine { cores, has_driver };
    let early = |job: Job<'_>| {
        let sizes = [20, 200, 2000].map(|megabytes| Size::EdgeFile(megabytes << 20));
        sizes.map(|size| job.starts_early(&job.estimate(size, machine)))
    };
    assert_eq!(early(Job::EveryVertex), [false, true, true]);
    assert_eq!(early(Job::ShortSearches(100_000)), [false, false, true]);
}

/// Whole commands that were timed: the GPU's and the CPU's ms, on 16 cores and on two.
#[test]
fn one_search_takes_an_engine_that_was_measured_to_be_about_the_faster() {
    let lists = |vertices: u32, arcs: u64, direction| {
        let bytes = 4 * (u64::from(vertices) + arcs);
        [
            Size::ListFile(bytes),
            Size::Graph(vertices, arcs, direction),
        ]
    };
    let text =
        |bytes, vertices, arcs| [Size::EdgeFile(bytes), Size::Graph(vertices, arcs, Directed)];
    for (sizes, times) in [
        (text(400, 34, 78), [[341, 5], [341, 5]]),
        (lists(325_557, 3_128_710, Directed), [[351, 26], [359, 65]]),
        (
            lists(1_524_453, 3_868_020, Undirected),
            [[356, 32], [377, 87]],
        ),
        (
            lists(24_391_248, 62_000_000, Undirected),
            [[514, 352], [1063, 1436]],
        ),
        (
            lists(20_835_648, 200_000_000, Directed),
            [[492, 731], [1032, 3583]],
        ),
        (
            text(474_000_000, 1_244_478, 31_771_180),
            [[577, 466], [1158, 1406]],
        ),
        (
            lists(1 << 24, 521_000_000, Undirected),
            [[542, 327], [1872, 1612]],
        ),
        (
            lists(1 << 26, 2_100_000_000, Undirected),
            [[1322, 880], [6460, 6175]],
        ),
    ] {
        for (cores, [gpu, cpu]) in [16.0, 2.0].into_iter().zip(times) {
            let is_gpu = choice(Job::Searches(1), sizes, cores) == Backend::Gpu;
            let taken: u32 = if is_gpu { gpu } else { cpu };
            assert!(taken <= gpu.min(cpu) * 5 / 4 + 20, "{sizes:?} on {cores}");
        }
    }
}

#[test]
fn more_searches_fewer_cores_and_a_running_driver_favour_the_gpu() {
    let faster = |job: Job<'_>, vertices: u32, cores, has_driver| {
        let size = Size::Graph(vertices, 10 * u64::from(vertices), Undirected);
        (job.estimate(size, Machine { cores, has_driver })).faster_backend()
    };
    assert_eq!(faster(Job::EveryVertex, 34, 2.0, true), Backend::Cpu);
    assert_eq!(faster(Job::EveryVertex, 8000, 16.0, false), Backend::Cpu);
    assert_eq!(faster(Job::EveryVertex, 8000, 2.0, false), Backend::Gpu);
    assert_eq!(faster(Job::EveryVertex, 8000, 16.0, true), Backend::Gpu);
    assert_eq!(faster(Job::EveryVertex, 200_000, 16.0, false), Backend::Gpu);
    assert_eq!(faster(Job::Searches(1), 200_000, 16.0, false), Backend::Cpu);
    let questions = [Betweenness::sample(16, 1), Betweenness::exact()];
    let backends = questions.map(|it| faster(Job::Betweenness(&it), 200_000, 16.0, false));
    assert_eq!(backends, [Backend::Cpu, Backend::Gpu]);
}

#[test]
fn a_trial_is_made_only_where_the_shape_can_turn_the_choice() {
    let (sources, ends) = (vec![0; 1_000_000], vec![[0, 1]; 1_000_000]);
    let is_open = |job: Job<'_>, has_driver| {
        let size = Size::Graph(200_000, 2_000_000, Undirected);
        job.is_open(&job.estimate(
            size,
            Machine {
                cores: 16.0,
                has_driver,
            },
        ))
    };
    let of_batch = |len| is_open(Job::Batch(&Batch::new(&sources[..len])), false);
    assert_eq!([10, 1000, 1_000_000].map(of_batch), [false, true, false]);
    assert!(is_open(
        Job::Batch(&Batch::new(&sources).max_depth(1)),
        false
    ));
    assert!(is_open(Job::Pairs(&Pairs::new(&ends)), false));
    assert!(!is_open(Job::Pairs(&Pairs::new(&ends)), true));
    let exact = Betweenness::exact();
    assert!(!is_open(Job::Betweenness(&exact), false));
    assert!(is_open(Job::Betweenness(&exact.max_depth(2)), false));
    assert!(is_open(Job::Diameter, false) && !is_open(Job::Diameter, true));
}

#[test]
fn a_trial_scales_its_samples_to_the_whole_job() {
    let on_cpu = Engine::cpu().upload(&generate("grid:300x300")).unwrap();
    let (sources, ends) = (vec![0; 1_000_000], vec![[0, 89_999]; 1_000_000]);
    let (list, matrix) = (Pairs::new(&ends), Pairs::matrix(&sources, &sources[..9]));
    let estimate = Estimate {
        load: 0.0,
        cpu_overhead: 0.0,
        cpu_work: 0.0,
        gpu_overhead: 1e-3,
        gpu_work: 0.0,
    };
    for job in [
        Job::Batch(&Batch::new(&sources)),
        Job::Pairs(&list),
        Job::Pairs(&matrix),
        Job::Betweenness(&Betweenness::exact()),
    ] {
        assert!(!with_threads(2, || job
            .ends_within(&on_cpu, &estimate)
            .unwrap()));
    }
    let stray = Batch::new(&[90_000; 2]);
    assert!(Job::Batch(&stray).ends_within(&on_cpu, &estimate).is_err());
}

#[test]
fn a_trial_that_finds_the_diameter_is_not_repeated() {
    let on_cpu = Job::Diameter.try_cpu(&generate("grid:30x20")).unwrap();
    let mut searcher = crate::Searcher::new(&on_cpu.unwrap()).unwrap();
    let found = searcher.diameter(|_| panic!("it searched again")).unwrap();
    assert_eq!((found.lower_bound(), found.upper_bound()), (48, 48));
}
