//! The library as a guest of the CUDA driver and of the application around it.
//!
//! `on_gpu` needs a card. The other tests run against a mock driver, on any machine.
#![cfg(target_os = "linux")]

mod faults;
mod host_memory;
mod mock;
mod on_gpu;
mod tidiness;

use bfs_host::Graph;

fn generated(generator: &str) -> Graph<'static> {
    Graph::generate(generator.parse().unwrap(), 1).unwrap()
}
