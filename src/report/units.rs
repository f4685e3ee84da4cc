//! Numbers as people read them.

use std::time::{Duration, Instant};

pub use indicatif::{BinaryBytes as Bytes, HumanCount as Count};

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// Does `work`, and gives its result with the milliseconds that it took.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    work().map(|result| (result, milliseconds(start.elapsed())))
}

/// `value` to at least three significant digits, with no exponent.
pub fn rounded(value: f64) -> String {
    let magnitude = value.log10().floor();
    let decimals = if value > 0.0 { 2.0 - magnitude } else { 0.0 };
    format!("{value:.*}", decimals.clamp(0.0, 6.0) as usize)
}

/// A count with its noun, as in "1 vertex" or "1,024 vertices".
pub fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{} {}", Count(count), if count == 1 { one } else { many })
}

/// How a graph was read.
pub fn direction(directed: bool) -> &'static str {
    if directed { "directed" } else { "undirected" }
}

/// The size of a graph, and its [`direction`].
pub fn graph_size(vertices: u64, arcs: u64, directed: bool) -> String {
    let vertices = counted(vertices, "vertex", "vertices");
    let arcs = counted(arcs, "arc", "arcs");
    format!("{vertices}, {arcs}, {}", direction(directed))
}
