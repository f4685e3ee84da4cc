//! An application's own Rust kernel reads a search's depths where they are, on the GPU, to count
//! the people who live within so many steps of a place.
//!
//! It is gpubfs in small. `kernel/` is device code written with `cuda_std`, like `bfs-kernels`.
//! `toolchain/build-ptx` compiles it with `cuda_builder` to `kernel.ptx`, which is committed. This
//! file embeds that, and loads and launches it with `cust`, like `bfs-host`.
//!
//! `cargo run --release --example own_kernel` needs an NVIDIA GPU.

mod unlinked_driver;

use anyhow::{Context as _, Result, ensure};
use bfs_host::{Engine, Graph, Query, Search, Searcher, UNREACHED, reference_depths};
use cust::prelude::*;

const PTX: &str = include_str!("kernel.ptx");
const BLOCK_THREADS: u32 = 256;

fn main() -> Result<()> {
    let engine = Engine::gpu(0).context("this example needs an NVIDIA GPU")?;
    // This is the device's primary context, which the engine uses too, so they share memory.
    let _context = Context::new(Device::get_device(0)?)?;

    let graph = Graph::generate("grid:1000x1000".parse()?, 1)?;
    let people = Vec::from_iter((0..graph.vertex_count()).map(|vertex| vertex % 100));
    let query = Query::new(&[500_500]).max_depth(400);
    let mut searcher = Searcher::new(&engine.upload(&graph)?)?;
    let totals = count_on_device(&searcher.search(&query)?, &people)?;

    let expected = count_on_host(&reference_depths(&graph, &query)?, &people);
    ensure!(totals == expected, "the GPU and the host disagree");
    for steps in [10, 100, 400] {
        let within: u32 = totals.iter().take(steps + 1).sum();
        println!("{within} people live within {steps} steps");
    }
    println!("the host agrees at all {} depths", totals.len());
    Ok(())
}

/// The people at each depth. Only these totals are copied back.
fn count_on_device(search: &Search<'_>, people: &[u32]) -> Result<Vec<u32>> {
    let module = Module::from_ptx(PTX, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let depths = search
        .device_depths()
        .context("the search ran on the CPU")?;
    let people = DeviceBuffer::from_slice(people)?;
    let totals = DeviceBuffer::from_slice(&vec![0u32; search.max_depth() as usize + 1])?;

    let vertices = people.len();
    let blocks = (vertices as u32).div_ceil(BLOCK_THREADS);
    // SAFETY: the arguments are the kernel's, each slice as an address and a length. There is a
    // total for every depth. The search has ended, and its depths last while it is borrowed.
    unsafe {
        launch!(module.people_by_depth<<<blocks, BLOCK_THREADS, 0, stream>>>(
            depths, vertices,
            people.as_device_ptr(), vertices,
            totals.as_device_ptr(),
        ))?;
    }
    stream.synchronize()?;
    Ok(totals.as_host_vec()?)
}

fn count_on_host(depths: &[u32], people: &[u32]) -> Vec<u32> {
    let mut totals = Vec::new();
    for (&depth, count) in depths.iter().zip(people) {
        if depth != UNREACHED {
            totals.resize(totals.len().max(depth as usize + 1), 0);
            totals[depth as usize] += count;
        }
    }
    totals
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn own_kernel_agrees_with_the_host_on_gpu() {
        super::main().unwrap();
    }

    #[test]
    fn the_readme_quotes_the_kernel() {
        let readme = include_str!("../../README.md").replace('\r', "");
        let source = include_str!("kernel/src/lib.rs").replace('\r', "");
        let quote = readme.split("```").find(|part| part.contains("#[kernel]"));
        let (_language, code) = quote.unwrap().split_once('\n').unwrap();
        assert!(source.contains(code), "the kernel is no longer:\n{code}");
    }
}
