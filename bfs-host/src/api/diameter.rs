//! The exact diameter, from few searches.
//!
//! A *candidate* is a vertex that may still be an end of a longer shortest path than any found. Both
//! ends of such a path are candidates, so after a search from any vertex, no such path from `v` is
//! longer than `v`'s depth plus the deepest candidate's. Searches from the edge of the graph raise
//! the lower bound, and those from its centre lower these upper ones, until no candidate is left.
//! This joins the rules of Takes and Kosters (2011) and of iFUB (Crescenzi et al., 2013).
//!
//! All components share the lower bound, and one search from a vertex of each serves them all.
//!
//! Where the bounds close slowly, a GPU *sweeps* the last candidates: it searches from each of them,
//! in batches that bring no depths to the host.

use crate::support::host_memory;
use crate::{Backend, Batch, Components, Direction, Error, Query, Result, Searcher, UNREACHED};
use bytemuck::Zeroable;
use getset::CopyGetters;
use itertools::Itertools;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// A round has one search for this many that went before, so few are wasted ...
const SEARCHES_PER_SOURCE: u32 = 8;
/// ... and at most this many.
const ROUND_SOURCES: u32 = 256;

/// Bounds that are still open after this many searches close slowly.
pub(super) const USUAL_SEARCHES: u32 = 32;
/// A GPU sweeps about this many candidates while the host takes in the depths of one search.
const SWEPT_PER_SEARCH: u64 = 256;
/// The candidates that are swept in one round.
const SWEEP_SOURCES: usize = 8192;

/// What is known of a diameter: the greatest distance between two vertices that are connected.
///
/// ```
/// use bfs_host::{Engine, Graph, Searcher};
/// use std::ops::ControlFlow;
///
/// let grid = Graph::generate("grid:30x20".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&grid)?)?;
/// let diameter = searcher.diameter(|_so_far| ControlFlow::Continue(()))?;
/// assert_eq!((diameter.lower_bound(), diameter.upper_bound()), (48, 48));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct Diameter {
    /// The longest shortest path found so far. Unless the work was stopped, it is the diameter.
    lower_bound: u32,
    /// No shortest path is longer than this.
    upper_bound: u32,
    /// The number of searches so far.
    searches: u32,
    /// Two vertices that are [`lower_bound`](Self::lower_bound) edges apart, the lower-numbered
    /// first. `None` if the graph has no component.
    ends: Option<[u32; 2]>,
    /// The time that the searches so far have taken.
    elapsed: Duration,
}

impl Searcher {
    /// Finds the exact diameter of an undirected graph, over all of its components.
    ///
    /// `progress` sees the bounds after each round of searches, and gets them back at once if it
    /// breaks. Most real graphs take tens of searches. One whose vertices are all alike, such as a
    /// ring, can take one for every few vertices. A GPU then searches from all that are left, in
    /// batches, which makes more searches in far less time.
    ///
    /// # Errors
    ///
    /// If the graph is directed, memory runs out, or the driver fails.
    pub fn diameter(
        &mut self,
        progress: impl FnMut(&Diameter) -> ControlFlow<()>,
    ) -> Result<Diameter> {
        if let Some(found) = self.graph.diameter {
            return Ok(found);
        }
        // On the CPU, the search itself is most of the cost, and its depths are worth having.
        let is_on_gpu = self.graph.backend() == Backend::Gpu;
        // A sweep starts once it costs no more than the searches so far, so at worst it about doubles
        // their time.
        let sweeps = |searches: u32, left: u64| {
            let is_slow = searches >= USUAL_SEARCHES;
            is_on_gpu && is_slow && left <= u64::from(searches) * SWEPT_PER_SEARCH
        };
        self.close_bounds(sweeps, progress)
    }

    /// `sweeps` decides each round, from the searches so far and the candidates that are left.
    fn close_bounds(
        &mut self,
        sweeps: impl Fn(u32, u64) -> bool,
        mut progress: impl FnMut(&Diameter) -> ControlFlow<()>,
    ) -> Result<Diameter> {
        if self.graph.direction() == Direction::Directed {
            return Err(Error::invalid_argument(
                "a diameter needs an undirected graph, and this one is directed",
            ));
        }
        let (started, components) = (Instant::now(), self.components()?);
        let labels = components.labels();
        let first = (0..).zip(labels).find(|&(_, &label)| label != UNREACHED);
        let mut known = Diameter {
            lower_bound: 0,
            upper_bound: components.largest().saturating_sub(1),
            searches: 0,
            ends: first.map(|(vertex, _)| [vertex; 2]),
            elapsed: started.elapsed(),
        };
        let (mut candidates, mut unsearched) = (Vec::new(), Vec::new());
        let mut open = Component::all(components, &mut candidates, &mut unsearched)?;
        let (mut from_centre, mut depths) = (false, Vec::new());
        while known.lower_bound < known.upper_bound {
            let left = open.iter().map(|each| each.candidates.len() as u64).sum();
            if sweeps(known.searches, left) {
                self.sweep(&mut open, &mut known)?;
            } else if let [only] = &mut open[..] {
                let count = (known.searches / SEARCHES_PER_SOURCE).clamp(1, ROUND_SOURCES);
                let sources = only.next_sources(count as usize, from_centre);
                self.batch(&Batch::new(&sources).depths(), |search| {
                    let depths = search.depths().unwrap_or_default();
                    known.learn(std::slice::from_mut(only), &[search.source()], depths);
                    ControlFlow::Continue(())
                })?;
            } else {
                let next = |each: &Component| each.next_sources(1, from_centre);
                let sources = host_memory::collect(open.len(), open.iter().flat_map(next))?;
                if depths.is_empty() {
                    depths = host_memory::paged_in(self.graph.vertex_count() as usize)?;
                }
                self.search(&Query::new(&sources))?
                    .depths_into(&mut depths)?;
                known.learn(&mut open, &sources, &depths);
            }
            open.retain(|component| !component.candidates.is_empty());
            // The first search is from anywhere, so it takes a second to find the edge.
            from_centre = !from_centre && known.searches > 1;
            known.elapsed = started.elapsed();
            if progress(&known).is_break() {
                break;
            }
        }
        Ok(known)
    }

    /// Rules out some candidates by their own eccentricities.
    fn sweep(&mut self, open: &mut [Component<'_>], known: &mut Diameter) -> Result<()> {
        let (mut sources, mut farthest) = (Vec::new(), (0, 0));
        for Component { candidates, .. } in open.iter_mut() {
            let count = candidates.len().min(SWEEP_SOURCES - sources.len());
            let taken = candidates.split_off_mut(..count).unwrap_or_default();
            sources.extend(taken.iter().map(|at| at.vertex));
        }
        self.batch(&Batch::new(&sources), |search| {
            farthest = farthest.max((search.max_depth(), search.source()));
            ControlFlow::Continue(())
        })?;
        known.searches = known.searches.saturating_add(sources.len() as u32);
        let (eccentricity, source) = farthest;
        if eccentricity > known.lower_bound {
            let depths = self.run(source)?;
            let end = depths.iter().position(|&depth| depth == eccentricity);
            known.raise(eccentricity, [source, end.unwrap_or_default() as u32]);
        }
        known.upper_bound = known.lower_bound;
        for Component { candidates, .. } in open {
            retain(candidates, |at| {
                known.upper_bound = known.upper_bound.max(at.reach);
                at.reach > known.lower_bound
            });
        }
        Ok(())
    }
}

impl Diameter {
    /// Takes in two vertices that are `distance` apart.
    fn raise(&mut self, distance: u32, [one, other]: [u32; 2]) {
        if distance > self.lower_bound {
            self.ends = Some([one.min(other), one.max(other)]);
            self.lower_bound = distance;
        }
    }

    /// Takes in a search from `sources`, which has one in each of the `open` components.
    fn learn(&mut self, open: &mut [Component<'_>], sources: &[u32], depths: &[u32]) {
        self.searches += 1;
        for (component, &source) in open.iter_mut().zip(sources) {
            let (eccentricity, end) = component.place_vertices(depths);
            self.raise(eccentricity, [source, end]);
        }
        let rule_out = |each: &mut Component| each.rule_out(depths, self.lower_bound);
        self.upper_bound = open
            .iter_mut()
            .map(rule_out)
            .fold(self.lower_bound, u32::max);
    }
}

/// What is left to do in one component. Both lists are ascending.
struct Component<'a> {
    candidates: &'a mut [Candidate],
    /// The vertices that no search has started from.
    unsearched: &'a mut [Unsearched],
}

#[derive(Clone, Copy, Zeroable)]
struct Candidate {
    vertex: u32,
    /// No other candidate is farther from it.
    reach: u32,
    /// Its depth in the search whose deepest candidate is the least deep.
    from_centre: u32,
}

#[derive(Clone, Copy, Zeroable)]
struct Unsearched {
    vertex: u32,
    /// Some vertex is at least this far from it.
    eccentricity: u32,
    /// Breaks ties. It stops at the highest value.
    depth_sum: u32,
}

impl<'a> Component<'a> {
    /// Those that have an edge. Their lists lie end to end in the two vectors.
    fn all(
        components: Components,
        candidates: &'a mut Vec<Candidate>,
        unsearched: &'a mut Vec<Unsearched>,
    ) -> Result<Vec<Self>> {
        let labels = components.labels();
        let labelled = || (0..).zip(labels).filter(|&(_, &of)| of != UNREACHED);
        let mut sizes: Vec<u32> = host_memory::zeroed(components.count() as usize)?;
        labelled().for_each(|(_, &label)| sizes[label as usize] += 1);
        let (mut places, mut len) = (host_memory::with_capacity(sizes.len())?, 0);
        for &size in &sizes {
            places.push(len as u32);
            len += if size > 1 { size as usize } else { 0 };
        }
        *candidates = host_memory::zeroed(len)?;
        *unsearched = host_memory::zeroed(len)?;
        for (vertex, &label) in labelled().filter(|&(_, &of)| sizes[of as usize] > 1) {
            let (place, reach) = (&mut places[label as usize], sizes[label as usize] - 1);
            candidates[*place as usize] = Candidate {
                vertex,
                reach,
                from_centre: reach,
            };
            unsearched[*place as usize].vertex = vertex;
            *place += 1;
        }
        sizes.retain(|&size| size > 1);
        let (mut candidates, mut unsearched) = (&mut candidates[..], &mut unsearched[..]);
        let all = sizes.iter().map_while(|&size| {
            Some(Self {
                candidates: candidates.split_off_mut(..size as usize)?,
                unsearched: unsearched.split_off_mut(..size as usize)?,
            })
        });
        host_memory::collect(sizes.len(), all)
    }

    /// The most central of the unsearched vertices, or the most remote candidates.
    fn next_sources(&self, count: usize, from_centre: bool) -> Vec<u32> {
        let central = |at: &Unsearched| ([at.eccentricity, at.depth_sum], at.vertex);
        let remote = |at: &Candidate| (Reverse([at.reach, at.from_centre]), at.vertex);
        match from_centre {
            true => lowest(count, self.unsearched.iter().map(central)),
            false => lowest(count, self.candidates.iter().map(remote)),
        }
    }

    /// Updates how central each vertex is. Gives the greatest depth, and the first vertex there.
    /// Earlier sources are left out, as no distance from them exceeds the lower bound.
    fn place_vertices(&mut self, depths: &[u32]) -> (u32, u32) {
        let rank = |at: &Unsearched| (depths[at.vertex as usize], !at.vertex);
        let (eccentricity, end) = self.unsearched.iter().map(rank).max().unwrap_or_default();
        retain(&mut self.unsearched, |at| {
            let depth = depths[at.vertex as usize];
            at.eccentricity = at.eccentricity.max(depth).max(eccentricity - depth);
            at.depth_sum = at.depth_sum.saturating_add(depth);
            depth != 0
        });
        (eccentricity, !end)
    }

    /// Drops the candidates that reach no farther than `lower_bound`. Gives the greatest reach.
    fn rule_out(&mut self, depths: &[u32], lower_bound: u32) -> u32 {
        let (mut deepest, mut radius, mut greatest) = (0, 0, 0);
        let is_no_source = |at: &&Candidate| depths[at.vertex as usize] != 0;
        for at in self.candidates.iter().filter(is_no_source) {
            deepest = depths[at.vertex as usize].max(deepest);
            radius = at.from_centre.max(radius);
        }
        retain(&mut self.candidates, |at| {
            let depth = depths[at.vertex as usize];
            at.reach = at.reach.min(depth.saturating_add(deepest));
            at.reach = at.reach.min(at.from_centre.saturating_add(radius));
            if deepest <= radius {
                at.from_centre = depth;
            }
            greatest = greatest.max(at.reach);
            at.reach > lower_bound
        });
        greatest
    }
}

/// `Vec::retain_mut` for a slice.
fn retain<T: Copy>(items: &mut &mut [T], mut keeps: impl FnMut(&mut T) -> bool) {
    let mut len = 0;
    for place in 0..items.len() {
        let mut item = items[place];
        if keeps(&mut item) {
            items[len] = item;
            len += 1;
        }
    }
    *items = &mut std::mem::take(items)[..len];
}

/// The `count` vertices of the lowest ranks.
fn lowest<R: Ord>(count: usize, ranked: impl Iterator<Item = (R, u32)>) -> Vec<u32> {
    ranked.k_smallest(count).map(|(_, vertex)| vertex).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::generate;
    use crate::{Engine, Graph, reference_depths};

    #[test]
    fn a_sweep_finds_the_diameter_whenever_it_starts() {
        // The line has the diameter, and its candidates come after a whole round of the stars'.
        let size = SWEEP_SOURCES as u32 + 10;
        let stars = (0..size).map(|leaf| (leaf - leaf % 6, leaf));
        let line = [(2, 0), (0, 1), (1, 3)].map(|(from, to)| (size + from, size + to));
        let apart = Graph::from_edges(size + 4, stars.chain(line), Direction::Undirected).unwrap();
        for (graph, exact) in [(apart, 3), (generate("grid:9x7"), 14)] {
            let mut searcher = Searcher::new(&Engine::cpu().upload(&graph).unwrap()).unwrap();
            for start in 0..3 {
                let check = |known: &Diameter| {
                    let [from, to] = known.ends.unwrap();
                    let depths = reference_depths(&graph, &Query::new(&[from])).unwrap();
                    assert_eq!(depths[to as usize], known.lower_bound);
                    assert!((known.lower_bound..=known.upper_bound).contains(&exact));
                    ControlFlow::Continue(())
                };
                let found = searcher.close_bounds(|searches, _| searches >= start, check);
                let found = found.unwrap();
                assert_eq!([found.lower_bound, found.upper_bound], [exact; 2]);
            }
        }
    }
}
