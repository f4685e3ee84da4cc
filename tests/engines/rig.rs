//! The engines under test, and the macro that runs a case on each.

use crate::subject::Subject;
use bfs_host::{Backend, Engine, Graph, internals};
use std::sync::OnceLock;

/// Settings of the GPU engine that steer small graphs into its rarer paths.
const TUNINGS: &[&str] = &[
    // Every block takes part, and levels of any size are wide.
    "work_per_block=1,wide_arcs=1,sweep_arcs=0,heavy_arcs=0,least_pull_arcs=0,sweep_growth=0,hub_degree=8,hub_factor=1,pull_rounds=0,more_pull_rounds=0,far_pull_rounds=0,shared_slot_arcs=0,core_levels=1",
    "work_per_block=1,wide_arcs=1,sweep_arcs=0,heavy_arcs=0,least_pull_arcs=0,flood_percent=0,pack_percent=0,skew_percent=0,split_degree=0,unsplit_percent=100,split_percent=60,parents_unsplit_percent=100,parents_split_percent=30,groups=2",
    "work_per_block=64,wide_arcs=1,sweep_arcs=0,heavy_arcs=0,least_pull_arcs=0,flood_percent=0,index=0,pull_rounds=0,more_pull_rounds=0,far_pull_rounds=0,wide_offsets=1",
    "dense_vertices=0,wide_arcs=1,sweep_arcs=0,heavy_arcs=0,least_pull_arcs=0,sweep_growth=0,pull_tenths=1000000,split_degree=1000,groups=0,sparse_reset=0,ball_degree=0,pack_percent=100",
    // Large frontiers stay bitmaps.
    "work_per_block=1,wide_arcs=1,dense_vertices=0,vertices_per_dense=1000,flood_percent=1000,pull_tenths=1000000,vertex_cost=1000,pack_percent=0,hub_degree=2,hub_factor=0,dense_degree=0",
    // Bursts at once and short ones, or none; and a pause after every few levels.
    "work_per_block=1,burst_patience=0,hub_patience=0,burst_levels=3,block_threads=64,ball_radius=2,core_levels=0",
    "work_per_block=1,burst_patience=1,hub_patience=1,wide_arcs=200,levels_per_launch=5,ball_degree=0,look_arcs=0",
    "work_per_block=1,burst_levels=0,shared_slot_arcs=0,hub_degree=4,hub_factor=1,levels_per_launch=2,launch_megaarcs=0,look_arcs=0,ball_degree=0,pack_percent=100",
];

/// The same for batches: each method and each of its variants, however few the sources.
const BATCH_TUNINGS: &[&str] = &[
    // Bit-parallel: only pushing, and only pulling, and both with the sources sorted.
    "batch_min_sources=1,batch_bits_percent=0,batch_push_tenths=0,batch_piece_shift=3,batch_window=2",
    "batch_min_sources=1,batch_bits_percent=0,batch_push_tenths=4000000000,batch_piece_shift=1,batch_launch_arcs=400,work_per_block=1",
    "batch_min_sources=1,batch_bits_percent=0,batch_sort_from=2,batch_sorted_sources=9",
    // One to a block, with each kind of bitmap and many launches.
    "batch_min_sources=1,batch_blocks_percent=0,batch_window=3",
    "batch_min_sources=1,batch_blocks_percent=0,batch_window=1,batch_shared_bitmaps=0,wide_offsets=1",
    // The same along packs, with each search pausing at its own depth.
    "batch_min_sources=1,batch_blocks_percent=0,batch_launch_arcs=60,pack_percent=100,skew_percent=101,ball_degree=0",
    // From one method to the other, when a queue is full.
    "batch_min_sources=1,batch_blocks_percent=0,batch_queue_vertices=24,batch_block_threads=32",
    "batch_megabytes=0",
];

/// The same for scouts: a squad however few the questions, and each way in which one is outgrown.
const SCOUT_TUNINGS: &[&str] = &[
    "squad_questions=1,scout_steps=100000,listed_pair_steps=100000,scout_threads=32,scout_questions=5,wide_offsets=1",
    "squad_questions=1,scout_steps=100000,scout_vertices=64,scout_output_words=4",
    "squad_questions=1,scout_steps=4,squad_steps=9",
    "squad_questions=1,batch_megabytes=0,scout_vertices=0",
    // Every pair of a list is finished together with others, by each method.
    "squad_questions=1,listed_pair_steps=0,batch_bits_percent=0,batch_window=3",
    "squad_questions=1,listed_pair_steps=0,batch_blocks_percent=0,batch_window=2",
    // So is a pair with its path, unless a round has no room for those.
    "squad_questions=1,squad_steps=1,batch_blocks_percent=0,batch_window=5",
    "squad_questions=1,squad_steps=1,batch_blocks_percent=0,batch_depth_megabytes=0",
];

/// Turns each `fn case(&Rig)` into one test for each engine.
macro_rules! on_every_engine {
    ($($case:ident),+ $(,)?) => {$(
        mod $case {
            use crate::rig::Rig;

            #[test]
            fn on_cpu() {
                super::$case(&Rig::cpu());
            }

            #[test]
            fn emulated() {
                super::$case(&Rig::emulated());
            }

            #[test]
            #[ignore = "needs an NVIDIA GPU"]
            fn on_gpu() {
                super::$case(&Rig::gpu());
            }
        }
    )+};
}

/// As `on_every_engine`, for cases about the kernels alone.
macro_rules! on_kernels {
    ($($case:ident),+ $(,)?) => {$(
        mod $case {
            use crate::rig::Rig;

            #[test]
            fn emulated() {
                super::$case(&Rig::emulated());
            }

            #[test]
            #[ignore = "needs an NVIDIA GPU"]
            fn on_gpu() {
                super::$case(&Rig::gpu());
            }
        }
    )+};
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Emulator,
    Cpu,
    Gpu,
}

/// An engine, and how much work suits it.
#[derive(Clone)]
pub struct Rig {
    pub engine: Engine,
    place: Place,
    tuning: String,
}

impl Rig {
    fn new(engine: Engine, place: Place) -> Self {
        Self {
            engine,
            place,
            tuning: String::new(),
        }
    }

    pub fn cpu() -> Self {
        Self::new(Engine::cpu(), Place::Cpu)
    }

    pub fn emulated() -> Self {
        Self::emulating(Default::default())
    }

    pub fn emulating(card: internals::EmulatorSettings) -> Self {
        Self::new(internals::emulated_engine(card), Place::Emulator)
    }

    /// Every test shares one engine, so that the kernels are loaded once.
    pub fn gpu() -> Self {
        static ENGINE: OnceLock<Engine> = OnceLock::new();
        let engine = ENGINE.get_or_init(|| Engine::gpu(0).expect("a usable GPU"));
        Self::new(engine.clone(), Place::Gpu)
    }

    /// The size for this engine, out of those for the emulator, the CPU and the GPU.
    pub fn size<T>(&self, [emulated, on_cpu, on_gpu]: [T; 3]) -> T {
        match self.place {
            Place::Emulator => emulated,
            Place::Cpu => on_cpu,
            Place::Gpu => on_gpu,
        }
    }

    /// This rig, and one more for each tuning that applies to it.
    pub fn tunings(&self) -> Vec<Self> {
        self.and_tuned(TUNINGS)
    }

    pub fn batch_tunings(&self) -> Vec<Self> {
        self.and_tuned(BATCH_TUNINGS)
    }

    pub fn scout_tunings(&self) -> Vec<Self> {
        self.and_tuned(SCOUT_TUNINGS)
    }

    pub fn and_tuned(&self, tunings: &[&str]) -> Vec<Self> {
        let tunings = match self.engine.backend() {
            Backend::Gpu => tunings,
            _ => &[],
        };
        let tuned = tunings.iter().map(|tuning| self.tuned(tuning));
        std::iter::once(self.clone()).chain(tuned).collect()
    }

    pub fn tuned(&self, tuning: &str) -> Self {
        Self {
            engine: internals::tuned(self.engine.clone(), tuning).expect("a known tuning"),
            place: self.place,
            tuning: format!("{} {tuning}", self.tuning).trim().into(),
        }
    }

    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        Self {
            engine: self.engine.clone().with_memory_limit(bytes),
            ..self.clone()
        }
    }

    /// Uploads `graph`. Failures will mention `name` and the tuning.
    pub fn load<'a>(&self, name: &str, graph: Graph<'a>) -> Subject<'a> {
        let name = format!("{name} [{}]", self.tuning);
        let uploaded = self.engine.upload(&graph);
        let uploaded = uploaded.unwrap_or_else(|error| panic!("uploading {name}: {error}"));
        assert_eq!(uploaded.backend(), self.engine.backend(), "{name}");
        Subject::new(name, graph, uploaded)
    }

    /// Uploads the graph of a generator, such as `kron:10`.
    pub fn generate(&self, generator: &str) -> Subject<'static> {
        self.load(generator, crate::shapes::generated(generator))
    }
}

/// Gives each seed one of the `rigs`, in turn.
pub fn for_seed(rigs: &[Rig], seed: u32) -> &Rig {
    &rigs[seed as usize % rigs.len()]
}
