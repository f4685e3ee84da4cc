//! `gpubfs info`: the GPUs, and what a graph is like.

use crate::args::{BackendChoice, EngineArgs, InfoArgs};
use crate::input::{GraphSource, Loaded};
use crate::output::json;
use crate::report::units::{Bytes, Count, graph_size};
use crate::terminal::{field, line};
use anyhow::Result;
use bfs_host::{DeviceInfo, Direction, Engine, MemoryPlan};
use serde::Serialize;

#[derive(Serialize)]
struct Info {
    version: &'static str,
    cpu_threads: usize,
    /// The newest CUDA version that the driver supports.
    driver: Option<String>,
    devices: Vec<Device>,
    /// Why no device is listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_gpu: Option<String>,
    #[serde(flatten)]
    graph: Option<GraphInfo>,
}

#[derive(Serialize)]
struct Device {
    device: u32,
    name: String,
    compute_capability: String,
    multiprocessors: u32,
    total_bytes: u64,
    free_bytes: u64,
}

#[derive(Serialize)]
struct GraphInfo {
    graph: String,
    format: Option<String>,
    vertices: u32,
    arcs: u64,
    directed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<[u32; 3]>,
    out_degree: OutDegree,
    device_bytes: u64,
    device_memory: DeviceMemory,
    /// Absent for a grid, which has no lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    lists_on_host: Option<ListsOnHost>,
}

/// The least device memory that will do, and the page-locked memory that goes with it.
#[derive(Serialize)]
struct ListsOnHost {
    device_bytes: u64,
    host_bytes: u64,
}

#[derive(Serialize)]
struct OutDegree {
    min: u32,
    median: u32,
    mean: f64,
    max: u32,
    /// The first vertex of highest out-degree.
    hub: Option<String>,
    /// How many vertices have no out-edge.
    zero: u32,
}

#[derive(Serialize)]
struct DeviceMemory {
    graph_bytes: u64,
    in_edge_bytes: u64,
    index_bytes: u64,
    searcher_bytes: u64,
    peak_bytes: u64,
}

pub fn execute(args: &InfoArgs) -> Result<()> {
    let origin = args
        .graph
        .as_deref()
        .map(|graph| GraphSource::new(graph, &args.read))
        .transpose()?;
    let mut info = Info::of_machine(args.engine)?;
    if let Some(origin) = origin {
        info.graph = Some(GraphInfo::of(origin.load(&args.read)?));
    }
    if args.json {
        json::print(&info)
    } else {
        info.print()
    }
}

impl Info {
    fn of_machine(args: EngineArgs) -> Result<Self> {
        let chosen = args.gpu.device.unwrap_or(0);
        let devices = match args.backend {
            BackendChoice::Cpu => Err("--backend cpu leaves the driver alone".to_owned()),
            BackendChoice::Gpu => Ok(Engine::gpu(chosen).and_then(|_| Engine::devices())?),
            BackendChoice::Auto => Engine::devices().map_err(|reason| reason.to_string()),
        };
        let listed = devices.as_deref().unwrap_or_default();
        let shown: Vec<Device> = (0..)
            .zip(listed)
            .filter(|&(number, _)| args.gpu.device.is_none_or(|only| only == number))
            .map(Device::of)
            .collect();
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            cpu_threads: std::thread::available_parallelism().map_or(1, usize::from),
            driver: listed
                .first()
                .map(|device| version(device.driver_version())),
            no_gpu: shown.is_empty().then(|| {
                devices
                    .err()
                    .unwrap_or(format!("there is no device {chosen}"))
            }),
            devices: shown,
            graph: None,
        })
    }

    fn print(&self) -> Result<()> {
        field("gpubfs", self.version)?;
        field("cpu", format_args!("{} threads", self.cpu_threads))?;
        if let Some(driver) = &self.driver {
            field("driver", format_args!("CUDA {driver}"))?;
        }
        self.devices.iter().try_for_each(Device::print)?;
        if let Some(reason) = &self.no_gpu {
            field("gpu", format_args!("none: {reason}"))?;
        }
        self.graph.iter().try_for_each(GraphInfo::print)
    }
}

fn version((major, minor): (u32, u32)) -> String {
    format!("{major}.{minor}")
}

impl Device {
    fn of((device, info): (u32, &DeviceInfo)) -> Self {
        Self {
            device,
            name: info.name().to_owned(),
            compute_capability: version(info.compute_capability()),
            multiprocessors: info.multiprocessors(),
            total_bytes: info.total_bytes(),
            free_bytes: info.free_bytes(),
        }
    }

    fn print(&self) -> Result<()> {
        let Self {
            name,
            compute_capability,
            multiprocessors,
            ..
        } = self;
        let (free, total) = (Bytes(self.free_bytes), Bytes(self.total_bytes));
        field(
            &format!("gpu {}", self.device),
            format_args!(
                "{name}: compute capability {compute_capability}, {multiprocessors} multiprocessors, {free} free of {total}"
            ),
        )
    }
}

impl GraphInfo {
    fn of(Loaded { name, dataset, .. }: Loaded) -> Self {
        let graph = dataset.graph();
        let (degrees, plan) = (graph.degrees(), MemoryPlan::of(graph));
        Self {
            graph: name,
            format: dataset.format().map(|format| format.to_string()),
            vertices: graph.vertex_count(),
            arcs: graph.arc_count(),
            directed: graph.direction() == Direction::Directed,
            grid: graph.grid().map(|grid| grid.size()),
            out_degree: OutDegree {
                min: degrees.min,
                median: degrees.median,
                mean: degrees.mean,
                max: degrees.max,
                hub: graph.hub().map(|hub| dataset.ids().name(hub).to_string()),
                zero: degrees.zero,
            },
            device_bytes: plan.total_bytes(),
            device_memory: DeviceMemory {
                graph_bytes: plan.graph_bytes(),
                in_edge_bytes: plan.in_edge_bytes(),
                index_bytes: plan.index_bytes(),
                searcher_bytes: plan.searcher_bytes(),
                peak_bytes: plan.peak_bytes(),
            },
            lists_on_host: MemoryPlan::least_of(graph).map(|least| ListsOnHost {
                device_bytes: least.total_bytes(),
                host_bytes: least.host_bytes(),
            }),
        }
    }

    fn print(&self) -> Result<()> {
        line("")?;
        field("graph", &self.graph)?;
        if let Some(format) = &self.format {
            field("format", format)?;
        }
        field(
            "size",
            graph_size(self.vertices.into(), self.arcs, self.directed),
        )?;
        match self.grid {
            Some([width, height, 1]) => field("grid", format_args!("{width} x {height}"))?,
            Some([width, height, depth]) => {
                field("grid", format_args!("{width} x {height} x {depth}"))?
            }
            None => {}
        }
        if let OutDegree {
            min,
            median,
            mean,
            max,
            hub: Some(hub),
            zero,
        } = &self.out_degree
        {
            let zero = Count((*zero).into());
            field(
                "out-degree",
                format_args!(
                    "min {min}, median {median}, mean {mean:.2}, max {max} (at {hub}); {zero} with none"
                ),
            )?;
        }

        let memory = &self.device_memory;
        field(
            "gpu memory",
            format_args!(
                "{}, and {} at the peak of building",
                Bytes(self.device_bytes),
                Bytes(memory.peak_bytes)
            ),
        )?;
        let parts = [
            (memory.graph_bytes, "the graph"),
            (memory.searcher_bytes, "each searcher"),
            (memory.in_edge_bytes, "in-edges"),
            (
                memory.index_bytes,
                "indexes for speed, left out if they do not fit",
            ),
        ];
        for (bytes, what) in parts.into_iter().filter(|part| part.0 > 0) {
            field("", format_args!("{:>11}  {what}", Bytes(bytes).to_string()))?;
        }
        if let Some(least) = &self.lists_on_host {
            let (device, host) = (Bytes(least.device_bytes), Bytes(least.host_bytes));
            field(
                "at least",
                format_args!("{device} on the GPU, with {host} of lists in host memory"),
            )?;
        }
        Ok(())
    }
}
