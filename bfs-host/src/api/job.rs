//! The one rule for whether the CPU or a GPU finishes a job sooner.
//!
//! The costs are fitted to the tables in `docs/performance.md`: an H100, on 16 cores and on two.
//! They are in seconds, and the CPU's are those of one core.

use super::diameter::USUAL_SEARCHES;
use super::planner::Ends;
use crate::{
    Backend, Batch, Betweenness, CancelToken, DeviceGraph, Direction, Engine, Error, Generator,
    Graph, Pairs, Result, Searcher,
};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Reading a byte of text, reading one of adjacency lists, and generating an arc.
const READ_TEXT: f64 = 8e-9;
const READ_LISTS: f64 = 2e-9;
const GENERATE_ARC: f64 = 35e-9;
/// What is assumed of a file that has not been read.
const TEXT_BYTES_PER_ARC: f64 = 14.0;
const ARCS_PER_VERTEX: f64 = 10.0;

/// A search, for each vertex and for each arc.
const SEARCH_VERTEX: f64 = 30e-9;
const SEARCH_ARC: f64 = 1e-9;
/// A graph's shape makes its searches up to this many times as fast or as slow as that.
const SHAPE_FACTOR: f64 = 16.0;
/// Finding the in-edges, for each arc of a directed graph.
const TRANSPOSE_ARC: f64 = 25e-9;
/// The two sweeps of betweenness from one source take as long as this many searches.
const SWEEP_SEARCHES: f64 = 2.0;

/// Starting the driver, which loading the graph can hide.
const START_DRIVER: f64 = 0.35;
/// What no loading hides, with a new driver and with one that runs: kernels, allocations, the exit.
const FIRST_USE: f64 = 0.04;
const LATER_USE: f64 = 0.002;
/// A shorter loading hides too little of the driver's start to act on a guess at the graph's size.
const LONG_LOAD: f64 = 0.08;
/// This one hides so much of it that little is lost if the searches turn out to be short.
const HIDING_LOAD: f64 = 0.3;
/// Uploading a vertex or an arc: the card's part, and the cores' part.
const UPLOAD_ON_CARD: f64 = 0.25e-9;
const UPLOAD_ON_HOST: f64 = 0.6e-9;
/// The cores that search as fast as a GPU.
const GPU_CORES: f64 = 100.0;

/// A trial on the CPU is cut off after this long, which is little beside the driver's start.
const LONGEST_TRIAL: Duration = Duration::from_millis(50);
/// A sample is believed once it takes this long, or is this share of the job.
const TELLING_TIME: Duration = Duration::from_millis(6);
const TELLING_SHARE: usize = 32;

/// All that will be asked of a graph, for choosing the engine that finishes it sooner. A GPU
/// searches far faster, but its driver takes a third of a second to start.
///
/// The choice counts the threads of the current rayon pool, and whether this process has a GPU
/// open. It never starts the driver.
///
/// ```
/// use bfs_host::{Backend, Graph, Job};
///
/// let (graph, job) = (Graph::generate("chain:100".parse()?, 1)?, Job::Searches(1));
/// let uploaded = match job.try_cpu(&graph)? {
///     Some(on_cpu) => on_cpu,
///     None => job.gpu_engine(0).upload(&graph)?,
/// };
/// assert_eq!(uploaded.backend(), Backend::Cpu);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Job<'a> {
    /// So many whole searches. A query, a pair and the components count as one each.
    Searches(u64),
    /// So many searches that may end early, as those of pairs or with a limit on depth do.
    ShortSearches(u64),
    /// A whole search from each vertex.
    EveryVertex,
    /// [`Searcher::diameter`].
    Diameter,
    /// [`Searcher::batch`].
    Batch(&'a Batch<'a>),
    /// [`Searcher::pairs`].
    Pairs(&'a Pairs<'a>),
    /// [`Searcher::betweenness`].
    Betweenness(&'a Betweenness<'a>),
}

/// What is known of a graph's size, for [`Job::faster_backend`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Size {
    /// The vertices, arcs and direction of one that is in memory.
    Graph(u32, u64, Direction),
    /// The bytes of a file of edges that is about to be read.
    EdgeFile(u64),
    /// The same for a file of ready adjacency lists, such as `.gbfs`.
    ListFile(u64),
    /// A graph that is about to be generated.
    Generated(Generator),
}

impl Job<'_> {
    /// The engine that is likely to be faster, by size alone.
    pub fn faster_backend(&self, size: Size) -> Backend {
        self.estimate(size, Machine::current()).faster_backend()
    }

    /// Whether the driver should start while a graph of this `size` is loaded. If not, the choice
    /// loses little by waiting for the graph and [`try_cpu`](Self::try_cpu).
    pub fn starts_driver_early(&self, size: Size) -> bool {
        self.starts_early(&self.estimate(size, Machine::current()))
    }

    fn starts_early(&self, estimate: &Estimate) -> bool {
        let least_load = match self {
            Self::ShortSearches(_) => HIDING_LOAD,
            _ => LONG_LOAD,
        };
        estimate.load >= least_load && estimate.faster_backend() == Backend::Gpu
    }

    /// Prepares `graph` on the CPU, if that finishes this job sooner than a GPU would. Where the
    /// size leaves that open, it tries a part of a batch, of pairs or of a diameter, for about 50 ms.
    ///
    /// # Errors
    ///
    /// As for the job itself.
    pub fn try_cpu(&self, graph: &Graph<'_>) -> Result<Option<DeviceGraph>> {
        let size = Size::Graph(graph.vertex_count(), graph.arc_count(), graph.direction());
        let estimate = self.estimate(size, Machine::current());
        let is_open = self.is_open(&estimate);
        if !is_open && estimate.faster_backend() == Backend::Gpu {
            return Ok(None);
        }
        let attempt = Engine::cpu().upload(graph).and_then(|on_cpu| {
            let is_faster = !is_open || self.ends_within(&on_cpu, &estimate)?;
            Ok(is_faster.then_some(on_cpu))
        });
        match attempt {
            Err(Error::OutOfHostMemory { .. }) => Ok(None),
            attempt => attempt,
        }
    }

    /// [`Engine::auto`], except that for one search it leaves no list in host memory: the CPU
    /// searches a graph in less time than its lists take to lock there.
    pub fn gpu_engine(&self, device: u32) -> Engine {
        let mut engine = Engine::auto(device);
        engine.allowance.uses_host = !matches!(self, Self::Searches(..=1));
        engine
    }

    /// The most whole searches that a batch or pairs take.
    fn len(&self) -> usize {
        match *self {
            Self::Batch(batch) => batch.sources.len(),
            Self::Pairs(&Pairs {
                ends: Ends::Matrix(sources, targets),
                ..
            }) => sources.len().min(targets.len()),
            Self::Pairs(pairs) => pairs.ends.len(),
            _ => 0,
        }
    }

    fn estimate(&self, size: Size, Machine { cores, has_driver }: Machine) -> Estimate {
        let of_file = |arcs: f64, load| (arcs / ARCS_PER_VERTEX, arcs, Direction::Undirected, load);
        let (vertices, arcs, direction, load) = match size {
            Size::Graph(vertices, arcs, direction) => {
                (vertices.into(), arcs as f64, direction, 0.0)
            }
            Size::EdgeFile(bytes) => {
                of_file(bytes as f64 / TEXT_BYTES_PER_ARC, bytes as f64 * READ_TEXT)
            }
            Size::ListFile(bytes) => {
                let arcs = bytes as f64 / (4.0 + 4.0 / ARCS_PER_VERTEX);
                of_file(arcs, bytes as f64 * READ_LISTS)
            }
            Size::Generated(generator) => {
                let (vertices, arcs) = (generator.vertex_count(), generator.expected_arcs() as f64);
                let listed = if generator.is_grid() { 0.0 } else { arcs };
                (
                    vertices.into(),
                    arcs,
                    Direction::Undirected,
                    listed * GENERATE_ARC,
                )
            }
        };
        let searches = match *self {
            Self::Searches(count) | Self::ShortSearches(count) => count as f64,
            Self::EveryVertex => vertices,
            Self::Betweenness(question) => question.most_sources(vertices) * SWEEP_SEARCHES,
            Self::Diameter => USUAL_SEARCHES.into(),
            Self::Batch(_) | Self::Pairs(_) => self.len() as f64,
        };
        let work = searches * (vertices * SEARCH_VERTEX + arcs * SEARCH_ARC);
        let start = match has_driver {
            true => LATER_USE,
            false => (START_DRIVER - load / cores).max(0.0) + FIRST_USE,
        };
        let transposed = arcs * f64::from(direction == Direction::Directed);
        Estimate {
            load: load / cores,
            cpu_overhead: transposed * TRANSPOSE_ARC / cores,
            cpu_work: work / cores,
            gpu_overhead: start + (vertices + arcs) * (UPLOAD_ON_CARD + UPLOAD_ON_HOST / cores),
            gpu_work: work / GPU_CORES,
        }
    }

    /// Whether the graph's shape could turn the choice, by more than a trial costs.
    fn is_open(&self, estimate: &Estimate) -> bool {
        // A pair or a neighbourhood may take next to nothing.
        let least = match self {
            Self::Batch(batch) if batch.options.max_depth == u32::MAX => 1.0 / SHAPE_FACTOR,
            _ => 0.0,
        };
        let lead = estimate.gpu_overhead - estimate.cpu_overhead;
        let range = least * estimate.cpu_work..SHAPE_FACTOR * estimate.cpu_work;
        let may_turn = match self {
            // It can take thousands of times the usual searches.
            Self::Diameter => estimate.faster_backend() == Backend::Cpu,
            _ => self.len() > 1 && range.contains(&lead),
        };
        may_turn && lead > 2.0 * LONGEST_TRIAL.as_secs_f64()
    }

    /// Whether the CPU needs less than the GPU's overhead, going by ever larger samples. If not even
    /// the first ends in time, the `estimate` stands.
    fn ends_within(&self, on_cpu: &DeviceGraph, estimate: &Estimate) -> Result<bool> {
        let (mut searcher, token) = (Searcher::new(on_cpu)?, CancelToken::new());
        if let Self::Diameter = self {
            return closes_quickly(&mut searcher);
        }
        let (_in_trial, ended) = mpsc::channel::<()>();
        let alarm = token.clone();
        let watch = move || {
            ended
                .recv_timeout(LONGEST_TRIAL)
                .map_err(|_| alarm.cancel())
        };
        if std::thread::Builder::new().spawn(watch).is_err() {
            return Ok(false);
        }
        let lost_share = 1.0 - rayon::current_num_threads() as f64 / GPU_CORES;
        let (mut count, mut whole, overhead) = (1, estimate.cpu_work, estimate.gpu_overhead);
        loop {
            let started = Instant::now();
            match self.run_sample(&mut searcher, count, &token) {
                Err(Error::Cancelled) => break,
                outcome => outcome?,
            }
            let time = started.elapsed();
            whole = time.as_secs_f64() * self.len() as f64 / count as f64;
            let shares_cores = count >= rayon::current_num_threads();
            if (shares_cores && time >= TELLING_TIME) || count * TELLING_SHARE >= self.len() {
                return Ok(whole * lost_share < overhead);
            }
            count *= 4;
        }
        // The sample that was cut off may have held the first costly search.
        let least = LONGEST_TRIAL.as_secs_f64() / 2.0 * self.len() as f64 / count as f64;
        Ok(whole.max(least) * lost_share < overhead)
    }

    /// Runs `count` of the searches or pairs, spread evenly.
    fn run_sample(&self, searcher: &mut Searcher, count: usize, token: &CancelToken) -> Result<()> {
        let places = (0..count).map(|index| (2 * index + 1) * self.len() / (2 * count));
        let of = |all: &[u32]| Vec::from_iter(places.clone().map(|place| all[place]));
        let go_on = ControlFlow::Continue(());
        let pairs = match *self {
            Self::Batch(batch) => {
                let sample = Batch {
                    sources: &of(batch.sources),
                    ..batch.clone()
                };
                return searcher.batch(&sample.cancel_with(token), |_| go_on);
            }
            Self::Pairs(pairs) => pairs.clone().cancel_with(token),
            _ => return Ok(()),
        };
        let ends = match pairs.ends {
            Ends::Matrix(sources, targets) if sources.len() <= targets.len() => {
                Ends::Matrix(&of(sources), targets)
            }
            Ends::Matrix(sources, targets) => Ends::Matrix(sources, &of(targets)),
            ends => Ends::List(&Vec::from_iter(places.clone().map(|place| ends.get(place)))),
        };
        searcher.pairs(&Pairs { ends, ..pairs }, |_| go_on)
    }
}

/// Whether a diameter's bounds close in a trial, or it ends too early to show that they are slow.
fn closes_quickly(searcher: &mut Searcher) -> Result<bool> {
    let started = Instant::now();
    let known = searcher.diameter(|_| match started.elapsed() < LONGEST_TRIAL {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    })?;
    Ok(known.lower_bound() == known.upper_bound() || known.searches() < USUAL_SEARCHES / 2)
}

#[derive(Clone, Copy)]
struct Machine {
    cores: f64,
    has_driver: bool,
}

impl Machine {
    fn current() -> Self {
        Self {
            cores: rayon::current_num_threads() as f64,
            #[cfg(feature = "gpu")]
            has_driver: crate::engine::gpu::driver::is_running(),
            #[cfg(not(feature = "gpu"))]
            has_driver: false,
        }
    }
}

/// What each engine adds to the loading: its time before the first search, and for the searches.
struct Estimate {
    /// The loading itself.
    load: f64,
    cpu_overhead: f64,
    cpu_work: f64,
    gpu_overhead: f64,
    gpu_work: f64,
}

impl Estimate {
    fn faster_backend(&self) -> Backend {
        match self.cpu_overhead + self.cpu_work <= self.gpu_overhead + self.gpu_work {
            true => Backend::Cpu,
            false => Backend::Gpu,
        }
    }
}

#[cfg(test)]
mod tests {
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

    /// The rows of the table of whole commands: the GPU's and the CPU's ms, on 16 cores and on two.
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
            (text(400, 34, 78), [[392, 7], [381, 6]]),
            (lists(325_557, 3_128_710, Directed), [[381, 33], [396, 83]]),
            (
                lists(1_524_453, 3_868_020, Undirected),
                [[399, 40], [404, 106]],
            ),
            (
                lists(24_391_248, 62_000_000, Undirected),
                [[568, 341], [1256, 1799]],
            ),
            (
                lists(20_835_648, 200_000_000, Directed),
                [[506, 640], [1202, 4157]],
            ),
            (
                text(900_000_000, 1 << 21, 64_000_000),
                [[803, 657], [3304, 3644]],
            ),
            (
                lists(1 << 24, 521_000_000, Undirected),
                [[571, 289], [2287, 1987]],
            ),
            (
                lists(1 << 26, 2_100_000_000, Undirected),
                [[1828, 1247], [8430, 8229]],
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
        ] {
            assert!(!with_threads(2, || job
                .ends_within(&on_cpu, &estimate)
                .unwrap()));
        }
        let stray = Batch::new(&[90_000; 2]);
        assert!(Job::Batch(&stray).ends_within(&on_cpu, &estimate).is_err());
    }
}
