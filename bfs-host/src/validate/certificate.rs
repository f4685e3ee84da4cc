//! Checks a result by local rules, in parallel, without searching.

use super::avoiding::avoiding;
use super::{check_length, describe, wrong};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::bitmap::Bitmap;
use crate::{Direction, Graph, Query, Result, UNREACHED};
use rayon::prelude::*;

/// Checks that `depths`, and `parents` if given, are a right answer to `query`.
///
/// The check is exact, and runs on all cores. It asks that the sources have depth 0, that no arc
/// skips a level, that every other reached vertex has an in-neighbour one level up (its parent, if
/// given), and that the search stopped where its depth limit and targets say.
///
/// ```
/// use bfs_host::{Direction, Graph, Query, validate};
///
/// let graph = Graph::from_edges(3, [(0, 1), (1, 2), (0, 2)], Direction::Directed)?;
/// let query = Query::new(&[0]);
/// validate(&graph, &query, &[0, 1, 1], Some(&[0, 0, 0]))?;
/// assert!(validate(&graph, &query, &[0, 1, 2], None).is_err());
/// # Ok::<(), bfs_host::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::WrongResult`](crate::Error::WrongResult) names a vertex that breaks a rule. The query
/// is checked as it is for a search.
pub fn validate(
    graph: &Graph<'_>,
    query: &Query<'_>,
    depths: &[u32],
    parents: Option<&[u32]>,
) -> Result<()> {
    let vertex_count = graph.vertex_count();
    query.check(vertex_count)?;
    check_length("depths", depths, vertex_count)?;
    check_length("parents", parents.unwrap_or(depths), vertex_count)?;
    let graph = avoiding(graph, query.options.avoided)?;
    let sources = Bitmap::new(vertex_count)?;
    for &source in query.sources {
        let depth = depths[source as usize];
        if depth != 0 {
            return wrong(format!("source {source} has {}", describe("depth", depth)));
        }
        sources.insert(source);
    }
    let targets = query.targets.unwrap_or_default().iter();
    let target_depths = targets.map(|&target| depths[target as usize]);
    let undirected = graph.direction() == Direction::Undirected;

    with_adjacency!(graph, |graph| {
        let claim = Claim {
            graph,
            depths,
            parents,
            last_depth: target_depths.fold(query.options.max_depth, u32::min),
            lists_lead_out: undirected || !query.options.reverse,
            lists_lead_in: undirected || query.options.reverse,
            skipped_level: undirected.then(|| heaviest_pair_of_levels(graph, depths)),
            supported: Bitmap::new(vertex_count)?,
        };
        check_all(vertex_count, |vertex| {
            claim.check_labels(vertex, sources.contains(vertex))?;
            claim.check_arcs(vertex)
        })?;
        check_all(vertex_count, |vertex| claim.check_support(vertex))
    })
}

/// The error of the lowest-numbered vertex that has one.
fn check_all(vertex_count: u32, check: impl Fn(u32) -> Result<()> + Sync) -> Result<()> {
    const CHUNK: u32 = 1024;
    let check_chunk = |chunk: u32| {
        let mut vertices = chunk * CHUNK..vertex_count.min((chunk + 1) * CHUNK);
        vertices.try_for_each(&check).err()
    };
    let chunks = (0..vertex_count.div_ceil(CHUNK)).into_par_iter();
    chunks.find_map_first(check_chunk).map_or(Ok(()), Err)
}

/// The first of the two neighbouring levels, among the first few, that have the most arcs.
fn heaviest_pair_of_levels(graph: impl Adjacency, depths: &[u32]) -> u32 {
    const LEVELS: usize = 32;
    // Any pair would be right, so a sample will do.
    let mut arcs = [0u64; LEVELS];
    for vertex in (0..depths.len()).step_by(depths.len() / 20_000 + 1) {
        if let Some(total) = arcs.get_mut(depths[vertex] as usize) {
            *total += u64::from(graph.degree(vertex as u32));
        }
    }
    let heaviest = (0..LEVELS - 1).max_by_key(|&level| arcs[level] + arcs[level + 1]);
    heaviest.unwrap_or(0) as u32
}

struct Claim<'a, G> {
    graph: G,
    depths: &'a [u32],
    parents: Option<&'a [u32]>,
    /// The level at which the search had to stop.
    last_depth: u32,
    /// A vertex's list holds those that the search may go to from it.
    lists_lead_out: bool,
    /// A vertex's list holds those that the search may come to it from.
    lists_lead_in: bool,
    /// The lists of this level and the next are not scanned. An undirected edge that skips a level
    /// has an end outside any two neighbouring levels, and is found there.
    skipped_level: Option<u32>,
    /// Vertices that were seen from an in-neighbour one level up, which is their parent if any.
    supported: Bitmap,
}

impl<G: Adjacency> Claim<'_, G> {
    #[inline]
    fn depth(&self, vertex: u32) -> u32 {
        self.depths[vertex as usize]
    }

    #[inline]
    fn check_labels(&self, vertex: u32, is_source: bool) -> Result<()> {
        let (depth, last) = (self.depth(vertex), self.last_depth);
        if depth == 0 && !is_source {
            return wrong(format!("vertex {vertex} has depth 0, and is not a source"));
        }
        if depth != UNREACHED && depth > last {
            return wrong(format!(
                "vertex {vertex} has depth {depth}, and the search should have stopped at {last}"
            ));
        }
        let Some(parent) = self.parents.map(|parents| parents[vertex as usize]) else {
            return Ok(());
        };
        let (is_valid, rule) = match depth {
            0 => (parent == vertex, "a source is its own parent"),
            UNREACHED => (parent == UNREACHED, "it was not reached"),
            _ => (
                self.depths.get(parent as usize) == Some(&(depth - 1)),
                "its parent must be one level up",
            ),
        };
        if !is_valid {
            let parent = describe("parent", parent);
            return wrong(format!("vertex {vertex} has {parent}, but {rule}"));
        }
        Ok(())
    }

    #[inline]
    fn check_arcs(&self, vertex: u32) -> Result<()> {
        let depth = self.depth(vertex);
        let is_within = |level| depth.wrapping_sub(level) < 2;
        let is_skipped = self.skipped_level.is_some_and(is_within);
        let leads_out = self.lists_lead_out && depth < self.last_depth;
        if is_skipped || !(leads_out || self.lists_lead_in) {
            return Ok(());
        }
        // Elsewhere it is cheaper for a vertex to find its own support.
        let gives_support = leads_out && self.skipped_level.is_none_or(|level| depth + 1 == level);
        for other in self.graph.neighbors(vertex) {
            let other_depth = self.depth(other);
            if leads_out && other_depth > depth + 1 {
                return self.skips_a_level(vertex, other);
            }
            if self.lists_lead_in && other_depth < self.last_depth && depth > other_depth + 1 {
                return self.skips_a_level(other, vertex);
            }
            let is_parent = |parents: &[u32]| parents[other as usize] == vertex;
            if gives_support && other_depth == depth + 1 && self.parents.is_none_or(is_parent) {
                self.supported.insert(other);
            }
        }
        Ok(())
    }

    #[cold]
    fn skips_a_level(&self, from: u32, to: u32) -> Result<()> {
        wrong(format!(
            "vertex {to} has {}, but is one edge from vertex {from} at depth {}",
            describe("depth", self.depth(to)),
            self.depth(from)
        ))
    }

    #[inline]
    fn check_support(&self, vertex: u32) -> Result<()> {
        let depth = self.depth(vertex);
        if depth == 0 || depth == UNREACHED || self.supported.contains(vertex) {
            return Ok(());
        }
        let mut list = self.graph.neighbors(vertex);
        let is_above = |other| self.depth(other) == depth - 1;
        match self.parents.map(|parents| parents[vertex as usize]) {
            Some(parent) if self.lists_lead_in && list.any(|other| other == parent) => Ok(()),
            Some(parent) => wrong(format!(
                "no edge leads to vertex {vertex} from its parent {parent}"
            )),
            None if self.lists_lead_in && list.any(is_above) => Ok(()),
            None => wrong(format!(
                "vertex {vertex} has depth {depth}, but no edge leads to it from one level up"
            )),
        }
    }
}
