//! The time of a search from Rust, for the Python package's benchmark to set beside its own.
//!
//! usage: search gpu|cpu GENERATOR REPEATS SOURCE...
//!
//! Prints the median wall time of each source's search, in milliseconds. Nothing is downloaded.

use bfs_host::{Engine, Graph, Query, Searcher};
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().filter(|word| word != "--bench").collect();
    let [_, device, generator, repeats, sources @ ..] = &arguments[..] else {
        return Err("usage: search gpu|cpu GENERATOR REPEATS SOURCE...".into());
    };
    let engine = match device.as_str() {
        "cpu" => Engine::cpu(),
        _ => Engine::gpu(0)?,
    };
    let mut searcher = Searcher::new(&engine.upload(&Graph::generate(generator.parse()?, 1)?)?)?;
    for source in sources {
        let source = [source.parse()?];
        searcher.search(&Query::new(&source))?;
        let mut times = Vec::new();
        for _ in 0..repeats.parse::<std::num::NonZeroU32>()?.get() {
            let start = Instant::now();
            searcher.search(&Query::new(&source))?;
            times.push(start.elapsed());
        }
        times.sort();
        println!("{}", times[times.len() / 2].as_secs_f64() * 1e3);
    }
    Ok(())
}
