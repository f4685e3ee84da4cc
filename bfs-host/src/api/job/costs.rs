//! What each engine is expected to take, from the sizes of the graph and the job.
//!
//! The costs are fitted to the tables in `docs/performance.md`: an H100, on 16 cores and on two.
//! They are in seconds, and the CPU's are those of one core.

use super::{Job, Size};
use crate::engine::gpu::driver;
use crate::{Backend, Direction};

/// So many cores are as fast as this power of them would be, as they share caches and memory.
const SCALING: f64 = 0.85;

/// Reading a byte of text, reading one of adjacency lists, and generating an arc.
const READ_TEXT: f64 = 7e-9;
const READ_LISTS: f64 = 1.5e-9;
const GENERATE_ARC: f64 = 25e-9;
/// What is assumed of a file that has not been read.
const TEXT_BYTES_PER_ARC: f64 = 14.0;
const ARCS_PER_VERTEX: f64 = 10.0;

/// For each vertex and for each arc: a search on fresh memory, one of many, and the two sweeps of
/// betweenness from one source.
const FIRST_SEARCH: [f64; 2] = [50e-9, 0.3e-9];
const SEARCH: [f64; 2] = [30e-9, 0.3e-9];
const SWEEPS: [f64; 2] = [28e-9, 3.3e-9];
/// Finding the in-edges, for each arc of a directed graph.
const TRANSPOSE_ARC: f64 = 22e-9;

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
const GPU_CORES: f64 = 200.0;

impl Job<'_> {
    pub(super) fn estimate(&self, size: Size, machine: Machine) -> Estimate {
        let cores = machine.cores.powf(SCALING);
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
                let load = listed * GENERATE_ARC;
                (vertices.into(), arcs, Direction::Undirected, load)
            }
        };
        let [per_vertex, per_arc] = match self {
            Self::Searches(..=1) => FIRST_SEARCH,
            Self::Betweenness(_) => SWEEPS,
            _ => SEARCH,
        };
        let work = self.searches(vertices) * (vertices * per_vertex + arcs * per_arc);
        let start = match machine.has_driver {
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

    pub(super) fn starts_early(&self, estimate: &Estimate) -> bool {
        let least_load = match self {
            Self::ShortSearches(_) => HIDING_LOAD,
            _ => LONG_LOAD,
        };
        estimate.load >= least_load && estimate.faster_backend() == Backend::Gpu
    }
}

#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub cores: f64,
    pub has_driver: bool,
}

impl Machine {
    pub fn current() -> Self {
        Self {
            cores: rayon::current_num_threads() as f64,
            has_driver: driver::is_running(),
        }
    }
}

/// What each engine adds to the loading: its time before the first search, and for the searches.
pub(super) struct Estimate {
    /// The loading itself.
    pub load: f64,
    pub cpu_overhead: f64,
    pub cpu_work: f64,
    pub gpu_overhead: f64,
    pub gpu_work: f64,
}

impl Estimate {
    pub fn faster_backend(&self) -> Backend {
        match self.cpu_overhead + self.cpu_work <= self.gpu_overhead + self.gpu_work {
            true => Backend::Cpu,
            false => Backend::Gpu,
        }
    }
}
