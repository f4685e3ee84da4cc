//! `gpubfs info`: the GPUs, and what a graph is like.

use crate::args::{BackendChoice, EngineArgs, InfoArgs};
use crate::input::{GraphSource, Loaded};
use crate::output::json;
use crate::report::units::{Bytes, Count, graph_size};
use crate::terminal::{field, line};
use anyhow::Result;
use bfs_host::{DeviceInfo, Direction, Engine, MemoryPlan};
use serde_json::{Value, json};

/// The same facts as keys of JSON, and as labelled lines.
type Facts = (Value, Vec<(String, String)>);

pub fn execute(args: &InfoArgs) -> Result<()> {
    let origin = |graph| GraphSource::new(graph, &args.read);
    let origin = args.graph.as_deref().map(origin).transpose()?;
    let machine = of_machine(args.engine)?;
    let loaded = origin.map(|origin| origin.load(&args.read)).transpose()?;
    let graph = loaded.as_ref().map(of_graph);
    if args.json {
        let (first, second) = (machine.0, graph.map(|graph| graph.0));
        return json::print(&json::Merged { first, second });
    }
    let print = |(_, lines): Facts| (lines.iter()).try_for_each(|(label, text)| field(label, text));
    print(machine)?;
    graph.map_or(Ok(()), |graph| line("").and_then(|()| print(graph)))
}

fn of_machine(args: EngineArgs) -> Result<Facts> {
    let chosen = args.gpu.device.unwrap_or(0);
    let devices = match args.backend {
        BackendChoice::Cpu => Err("--backend cpu leaves the driver alone".to_owned()),
        BackendChoice::Gpu => Ok(Engine::gpu(chosen).and_then(|_| Engine::devices())?),
        BackendChoice::Auto => Engine::devices().map_err(|reason| reason.to_string()),
    };
    let listed = devices.as_deref().unwrap_or_default();
    let driver = listed.first().map(DeviceInfo::driver_version).map(version);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let is_shown = |&(number, _): &(u32, _)| args.gpu.device.is_none_or(|only| only == number);
    let (shown, device_lines): (Vec<_>, Vec<_>) =
        (0..).zip(listed).filter(is_shown).map(of_device).unzip();

    let mut keys = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "cpu_threads": threads,
        "driver": driver,
        "devices": shown,
    });
    let mut lines = vec![
        ("gpubfs".into(), env!("CARGO_PKG_VERSION").into()),
        ("cpu".into(), format!("{threads} threads")),
    ];
    lines.extend(driver.map(|driver| ("driver".into(), format!("CUDA {driver}"))));
    lines.extend(device_lines);
    if shown.is_empty() {
        let reason = (devices.err()).unwrap_or(format!("there is no device {chosen}"));
        lines.push(("gpu".into(), format!("none: {reason}")));
        keys["no_gpu"] = reason.into();
    }
    Ok((keys, lines))
}

fn of_device((number, device): (u32, &DeviceInfo)) -> (Value, (String, String)) {
    let (name, capability) = (device.name(), version(device.compute_capability()));
    let multiprocessors = device.multiprocessors();
    let (free, total) = (device.free_bytes(), device.total_bytes());
    let keys = json!({
        "device": number,
        "name": name,
        "compute_capability": capability,
        "multiprocessors": multiprocessors,
        "total_bytes": total,
        "free_bytes": free,
    });
    let memory = format!("{} free of {}", Bytes(free), Bytes(total));
    let text = format!(
        "{name}: compute capability {capability}, {multiprocessors} multiprocessors, {memory}"
    );
    (keys, (format!("gpu {number}"), text))
}

fn version((major, minor): (u32, u32)) -> String {
    format!("{major}.{minor}")
}

fn of_graph(Loaded { name, dataset, .. }: &Loaded) -> Facts {
    let (graph, format) = (dataset.graph(), dataset.format().map(|it| it.to_string()));
    let (vertices, arcs) = (graph.vertex_count(), graph.arc_count());
    let directed = graph.direction() == Direction::Directed;
    let hub = graph.hub().map(|hub| dataset.ids().name(hub).to_string());
    let (degrees, plan) = (graph.degrees(), MemoryPlan::of(graph));
    let (min, median, mean, max) = (degrees.min, degrees.median, degrees.mean, degrees.max);
    let mut keys = json!({
        "graph": name,
        "format": format,
        "vertices": vertices,
        "arcs": arcs,
        "directed": directed,
        "out_degree": {
            "min": min, "median": median, "mean": mean, "max": max, "hub": hub, "zero": degrees.zero,
        },
        "device_bytes": plan.total_bytes(),
        "device_memory": {
            "graph_bytes": plan.graph_bytes(),
            "in_edge_bytes": plan.in_edge_bytes(),
            "index_bytes": plan.index_bytes(),
            "searcher_bytes": plan.searcher_bytes(),
            "peak_bytes": plan.peak_bytes(),
        },
    });

    let mut lines = Vec::new();
    let mut say = |label: &str, text: String| lines.push((label.to_owned(), text));
    say("graph", name.clone());
    if let Some(format) = format {
        say("format", format);
    }
    say("size", graph_size(vertices.into(), arcs, directed));
    if let Some(grid) = graph.grid() {
        keys["grid"] = json!(grid.size());
        match grid.size() {
            [width, height, 1] => say("grid", format!("{width} x {height}")),
            [width, height, depth] => say("grid", format!("{width} x {height} x {depth}")),
        }
    }
    if let Some(hub) = hub {
        let zero = Count(degrees.zero.into());
        let spread = format!("min {min}, median {median}, mean {mean:.2}, max {max} (at {hub})");
        say("out-degree", format!("{spread}; {zero} with none"));
    }
    let (total, peak) = (Bytes(plan.total_bytes()), Bytes(plan.peak_bytes()));
    let needed = format!("{total}, and {peak} at the peak of building");
    say("gpu memory", needed);
    let indexes = "indexes for speed, left out if they do not fit";
    let parts = [
        (plan.graph_bytes(), "the graph"),
        (plan.searcher_bytes(), "each searcher"),
        (plan.in_edge_bytes(), "in-edges"),
        (plan.index_bytes(), indexes),
    ];
    for (bytes, what) in parts.into_iter().filter(|part| part.0 > 0) {
        say("", format!("{:>11}  {what}", Bytes(bytes).to_string()));
    }
    if let Some(least) = MemoryPlan::least_of(graph) {
        let (device, host) = (least.total_bytes(), least.host_bytes());
        keys["lists_on_host"] = json!({ "device_bytes": device, "host_bytes": host });
        let (device, host) = (Bytes(device), Bytes(host));
        let needed = format!("{device} on the GPU, with {host} of lists in host memory");
        say("at least", needed);
    }
    (keys, lines)
}
