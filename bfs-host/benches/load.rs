//! Times the loading of integer edge lists, as text and as `.gbfs`.
//!
//! `cargo bench -p bfs-host --no-default-features --features formats --bench load [-- MEGABYTES]`
//!
//! Each load runs in a process of its own, so that the peak memory is that load's. The files go in
//! the temporary folder. Memory and CPU time are read from Linux's `/proc`.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use bfs_host::io::{Reader, write};
use bfs_host::{Direction, Engine};

type Outcome<T> = Result<T, Box<dyn Error>>;

const RUNS: usize = 3;
const EDGES_PER_VERTEX: u64 = 16;

/// A kind of edge list.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    /// About how long a line is.
    line_bytes: u64,
    id: fn(u64) -> u64,
    direction: Direction,
}

const DENSE: Case = Case {
    name: "dense",
    line_bytes: 15,
    id: |vertex| vertex,
    direction: Direction::Directed,
};
const CASES: [Case; 4] = [
    DENSE,
    Case {
        name: "dense, undirected",
        direction: Direction::Undirected,
        ..DENSE
    },
    Case {
        name: "sparse 32-bit",
        line_bytes: 21,
        id: |vertex| mix(vertex) >> 32,
        ..DENSE
    },
    Case {
        name: "sparse 64-bit",
        line_bytes: 41,
        id: mix,
        ..DENSE
    },
];

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let megabytes: u64 = match &arguments[..] {
        [flag, case, path] if flag == "--load" => {
            let case = CASES.iter().find(|known| known.name == case);
            return load(*case.ok_or("no such case")?, Path::new(path));
        }
        [megabytes] => megabytes.parse()?,
        _ => 1000,
    };
    println!(
        "{} threads; the fastest of {RUNS} runs",
        rayon::current_num_threads()
    );
    println!(
        "| ids | text MB | edges | load s | CPU s | MB/s | peak MB | budget MB | .gbfs s | .gbfs CPU s | with CPU engine: s | peak MB |"
    );
    println!("|{}", " --- |".repeat(12));
    for case in CASES {
        measure(case, megabytes * 100_000)?;
        measure(case, megabytes * 1_000_000)?;
    }
    Ok(())
}

fn reader(case: Case) -> Reader {
    match case.direction {
        Direction::Directed => Reader::new(),
        Direction::Undirected => Reader::new().undirected(),
    }
}

fn measure(case: Case, bytes: u64) -> Outcome<()> {
    let Case {
        name,
        line_bytes,
        id,
        ..
    } = case;
    let folder = tempfile::tempdir()?;
    let (text_path, gbfs_path) = (
        folder.path().join("graph.el"),
        folder.path().join("graph.gbfs"),
    );
    let edges = bytes / line_bytes;
    let vertices = (edges / EDGES_PER_VERTEX).max(1);
    // Uniform edges in no order are the worst case for the caches.
    let mut file = BufWriter::new(File::create(&text_path)?);
    for edge in 0..edges {
        let [from, to] = [0, 1].map(|end| id(mix(!(2 * edge + end)) % vertices));
        writeln!(file, "{from} {to}")?;
    }
    file.into_inner()?.sync_all()?;
    write(&reader(case).open(&text_path)?, &gbfs_path)?;

    let [wall, cpu, peak, prepared, prepared_peak] = fastest(case, &text_path)?;
    let [gbfs_wall, gbfs_cpu, ..] = fastest(case, &gbfs_path)?;
    let megabytes = fs::metadata(&text_path)?.len() as f64 / 1e6;
    let (speed, budget) = (megabytes / wall, (24 * edges + 64 * vertices) / 1_000_000);
    println!(
        "| {name} | {megabytes:.0} | {edges} | {wall:.2} | {cpu:.2} | {speed:.0} | {peak:.0} | {budget} \
         | {gbfs_wall:.3} | {gbfs_cpu:.2} | {prepared:.2} | {prepared_peak:.0} |"
    );
    Ok(())
}

/// What [`load`] prints in its fastest run.
fn fastest(case: Case, path: &Path) -> Outcome<[f64; 5]> {
    let mut best = [f64::INFINITY; 5];
    for _ in 0..RUNS {
        let output = Command::new(std::env::current_exe()?)
            .args(["--load", case.name])
            .arg(path)
            .output()?;
        let figures: Vec<f64> = str::from_utf8(&output.stdout)?
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        let figures: [f64; 5] = figures
            .try_into()
            .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
        if figures[0] < best[0] {
            best = figures;
        }
    }
    Ok(best)
}

/// Prints the seconds, CPU seconds and peak megabytes of a load, then the seconds and the peak once
/// the CPU engine has built its in-edges too.
fn load(case: Case, path: &Path) -> Outcome<()> {
    let start = Instant::now();
    // SAFETY: the files are this benchmark's own, and nothing writes to them during a load.
    let dataset = unsafe { reader(case).open_mapped(path) }?;
    println!(
        "{} {} {}",
        start.elapsed().as_secs_f64(),
        cpu_seconds()?,
        peak_megabytes()?
    );
    let _prepared = Engine::cpu().upload(dataset.graph())?;
    println!("{} {}", start.elapsed().as_secs_f64(), peak_megabytes()?);
    Ok(())
}

/// The time on a core of all threads, the kernel's share included.
fn cpu_seconds() -> Outcome<f64> {
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir("/proc/self/task")? {
        nanoseconds += first_number(&fs::read_to_string(thread?.path().join("schedstat"))?)?;
    }
    Ok(nanoseconds / 1e9)
}

fn peak_megabytes() -> Outcome<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let (_, kibibytes) = status
        .split_once("VmHWM:")
        .ok_or("no peak memory in /proc")?;
    Ok(first_number(kibibytes)? * 1024.0 / 1e6)
}

fn first_number(text: &str) -> Outcome<f64> {
    Ok(text.split_whitespace().next().unwrap_or_default().parse()?)
}

/// SplitMix64.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
