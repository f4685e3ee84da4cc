//! Synthetic graphs. Each depends only on its seed, never on the machine or the number of threads.

mod draws;
mod geometric;
mod kronecker;
mod lattice;
mod random;
#[cfg(test)]
mod tests;

pub use draws::EdgeDraws;

use super::build;
use crate::support::host_memory;
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Connectivity, Direction, Error, Graph, Grid, Result};
use std::fmt;
use std::str::FromStr;

/// Edge draws for each vertex in the Kronecker and uniform graphs, as in Graph500.
const EDGE_FACTOR: u64 = 16;
/// The share of a grid's edges that a road graph keeps.
const ROAD_DENSITY: f64 = 0.62;

/// A family and size of synthetic graph for [`Graph::generate`], parsed from text.
///
/// | text | graph |
/// | --- | --- |
/// | `kron:S` | Graph500's Kronecker graph: 2^S vertices, 16 · 2^S edge draws, ids permuted |
/// | `dkron:S` | the same draws as a directed graph |
/// | `urand:S` | 2^S vertices, 16 · 2^S uniform edge draws |
/// | `grid:WxH` | a 4-neighbour grid with adjacency lists, and ids `y * W + x` |
/// | `road:WxH` | that grid with each edge kept with probability 0.62 |
/// | `shuffled-road:WxH` | that road graph with its ids permuted |
/// | `open:WxH`, `open:WxHxD` | a 4- or 6-neighbour occupancy [`Grid`] with every cell open |
/// | `rgg:S` | n = 2^S points in the unit square, joined if closer than 0.55 · √(ln n / n) |
/// | `comet:S+T` | `kron:S` with a chain of T more vertices hanging from its hub |
/// | `star:N` | N vertices, all joined to vertex 0 |
/// | `chain:N` | N vertices in a line |
///
/// All but `dkron` are undirected. Parsing refuses a size past the limits of a graph.
///
/// ```
/// use bfs_host::{Generator, Graph};
///
/// let graph = Graph::generate("grid:3x2".parse()?, 1)?;
/// assert_eq!((graph.vertex_count(), graph.arc_count()), (6, 14));
/// assert!("kron:33".parse::<Generator>().is_err());
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Generator {
    family: Family,
    /// The numbers after the colon, padded with ones.
    size: [u64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Family {
    Kronecker,
    DirectedKronecker,
    Uniform,
    Grid,
    Road,
    ShuffledRoad,
    Open,
    Geometric,
    Comet,
    Star,
    Chain,
}

/// Each family's name, and the form of its size, in the order of the enum.
const FAMILIES: [(Family, &str, &str); 11] = [
    (Family::Kronecker, "kron", "SCALE"),
    (Family::DirectedKronecker, "dkron", "SCALE"),
    (Family::Uniform, "urand", "SCALE"),
    (Family::Grid, "grid", "WIDTHxHEIGHT"),
    (Family::Road, "road", "WIDTHxHEIGHT"),
    (Family::ShuffledRoad, "shuffled-road", "WIDTHxHEIGHT"),
    (Family::Open, "open", "WIDTHxHEIGHT[xDEPTH]"),
    (Family::Geometric, "rgg", "SCALE"),
    (Family::Comet, "comet", "SCALE+TAIL"),
    (Family::Star, "star", "VERTICES"),
    (Family::Chain, "chain", "VERTICES"),
];

impl Family {
    /// The name, the form of the size, and what stands between its numbers.
    fn syntax(self) -> (&'static str, &'static str, Option<char>) {
        let (_, name, form) = FAMILIES[self as usize];
        (name, form, form.chars().find(|c| !c.is_ascii_uppercase()))
    }

    /// The family named before the colon, and the text after it.
    fn split(text: &str) -> Option<(Self, &str)> {
        let (name, size) = text.split_once(':')?;
        Some((FAMILIES.iter().find(|known| known.1 == name)?.0, size))
    }
}

impl Generator {
    /// Whether `text` starts with a generator's name and a colon, whatever follows.
    pub fn is_named_by(text: &str) -> bool {
        Family::split(text).is_some()
    }

    /// Whether it makes an occupancy grid, which has no lists.
    pub fn is_grid(self) -> bool {
        self.family == Family::Open
    }

    /// The vertices, and the edges that are expected with repeats counted. Both saturate.
    fn counts(self) -> (u64, u64) {
        let [first, second, _] = self.size;
        let power = 2u64.saturating_pow(first.min(64) as u32);
        let draws = power.saturating_mul(EDGE_FACTOR);
        let (cells, sides) = lattice::counts(self.size);
        match self.family {
            Family::Kronecker | Family::DirectedKronecker | Family::Uniform => (power, draws),
            Family::Grid | Family::Open => (cells, sides),
            Family::Road | Family::ShuffledRoad => (cells, (sides as f64 * ROAD_DENSITY) as u64),
            Family::Geometric => (
                power,
                (power as f64 * geometric::mean_degree(first) / 2.0) as u64,
            ),
            Family::Comet => (power.saturating_add(second), draws.saturating_add(second)),
            Family::Star | Family::Chain => (first, first.saturating_sub(1)),
        }
    }

    /// The vertices of its graph.
    pub fn vertex_count(self) -> u32 {
        self.counts().0 as u32
    }

    /// The arcs that it is expected to draw, with their repeats.
    pub fn expected_arcs(self) -> u64 {
        self.direction().arcs(self.counts().1)
    }

    /// Whether its edges are directed.
    pub fn direction(self) -> Direction {
        match self.family {
            Family::DirectedKronecker => Direction::Directed,
            _ => Direction::Undirected,
        }
    }
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |reason: String| Error::InvalidGenerator {
            text: text.to_owned(),
            reason,
        };
        let usage = |family: Family| format!("{}:{}", family.syntax().0, family.syntax().1);
        let (family, size) = Family::split(text).ok_or_else(|| {
            let all = FAMILIES.map(|known| usage(known.0));
            invalid(format!("expected one of {}", all.join(", ")))
        })?;
        let size = parse_size(size, family)
            .ok_or_else(|| invalid(format!("expected {}, in whole numbers", usage(family))))?;
        let generator = Self { family, size };
        if check_vertex_count(generator.counts().0)? == 0 {
            return Err(invalid("it would have no vertices".to_owned()));
        }
        check_arc_count(generator.expected_arcs())?;
        Ok(generator)
    }
}

fn parse_size(text: &str, family: Family) -> Option<[u64; 3]> {
    // Too many digits is too large a size, rather than a malformed one.
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let Some(separator) = family.syntax().2 else {
        return Some([number(text)?, 1, 1]);
    };
    let numbers: Option<Vec<_>> = text.split(separator).map(number).collect();
    match numbers?[..] {
        [first, second] => Some([first, second, 1]),
        [width, height, depth] if family == Family::Open => Some([width, height, depth]),
        _ => None,
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((name, _, separator), [first, second, third]) = (self.family.syntax(), self.size);
        formatter.pad(&match separator {
            Some(_) if third != 1 => format!("{name}:{first}x{second}x{third}"),
            Some(separator) => format!("{name}:{first}{separator}{second}"),
            None => format!("{name}:{first}"),
        })
    }
}

impl Graph<'static> {
    /// A synthetic graph, with sorted lists and no self-loops or repeats. The same `seed` gives the
    /// same graph on any machine.
    ///
    /// # Errors
    ///
    /// If there is too little memory to build it, which is checked before any work is done.
    pub fn generate(generator: Generator, seed: u64) -> Result<Self> {
        if generator.is_grid() {
            let size = generator.size.map(|extent| extent as u32);
            return Grid::all_open(size, Connectivity::Faces).map(Self::from_grid);
        }
        let vertex_count = generator.vertex_count();
        host_memory::ensure_free(build::peak_bytes(vertex_count, generator.expected_arcs()))?;
        let draws = EdgeDraws::new(generator, seed)?;
        Self::from_source(vertex_count, draws, generator.direction())
    }
}
