//! The exact diameter, from few searches.
//!
//! A *candidate* is a vertex that may still be an end of a longer shortest path than any found. Both
//! ends of such a path are candidates, so after a search from any vertex, no such path from `v` is
//! longer than `v`'s depth plus the deepest candidate's. Searches from the edge of the graph raise
//! the lower bound, and those from its centre lower these upper ones, until no candidate is left.
//! This joins the rules of Takes and Kosters (2011) and of iFUB (Crescenzi et al., 2013).

use crate::support::host_memory;
use crate::{Batch, Components, Direction, Error, Result, Searcher, Summary};
use std::cmp::Reverse;
use std::ops::ControlFlow;

/// A round has one search for this many that went before, so few are wasted ...
const SEARCHES_PER_SOURCE: u32 = 8;
/// ... and at most this many.
const ROUND_SOURCES: u32 = 256;

/// What is known of a diameter: the most edges on any shortest path of the largest component.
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
#[derive(Clone, Copy, Debug)]
pub struct Diameter {
    lower_bound: u32,
    upper_bound: u32,
    searches: u32,
    ends: Option<[u32; 2]>,
}

impl Diameter {
    /// The longest shortest path found so far. Unless the work was stopped, it is the diameter.
    pub fn lower_bound(&self) -> u32 {
        self.lower_bound
    }

    /// No shortest path is longer than this.
    pub fn upper_bound(&self) -> u32 {
        self.upper_bound
    }

    /// The number of searches so far.
    pub fn searches(&self) -> u32 {
        self.searches
    }

    /// Two vertices that are [`lower_bound`](Self::lower_bound) edges apart, the lower-numbered
    /// first. `None` if the graph has no component.
    pub fn ends(&self) -> Option<[u32; 2]> {
        self.ends
    }
}

impl Searcher {
    /// Finds the exact diameter of an undirected graph's largest component, or of the first if
    /// several are as large.
    ///
    /// `progress` sees the bounds after each round of searches, and gets them back at once if it
    /// breaks. Most real graphs take tens of searches. One whose vertices are all alike, such as a
    /// ring, can take one for every few vertices.
    ///
    /// # Errors
    ///
    /// If the graph is directed, memory runs out, or the driver fails.
    pub fn diameter(
        &mut self,
        mut progress: impl FnMut(&Diameter) -> ControlFlow<()>,
    ) -> Result<Diameter> {
        if self.graph.direction() == Direction::Directed {
            return Err(Error::invalid_argument(
                "a diameter needs an undirected graph, and this one is directed",
            ));
        }
        let mut bounds = Bounds::of_largest(self.components()?)?;
        let mut from_centre = false;
        while bounds.known.lower_bound < bounds.known.upper_bound {
            let count = (bounds.known.searches / SEARCHES_PER_SOURCE).clamp(1, ROUND_SOURCES);
            let sources = match from_centre {
                true => bounds.most_central(count as usize),
                false => bounds.most_remote(count as usize),
            };
            self.batch(&Batch::new(&sources).depths(), |search| {
                bounds.learn(search);
                ControlFlow::Continue(())
            })?;
            // The first search is from anywhere, so it takes a second to find the edge.
            from_centre = !from_centre && bounds.known.searches > 1;
            if progress(&bounds.known).is_break() {
                break;
            }
        }
        Ok(bounds.known)
    }
}

struct Bounds {
    known: Diameter,
    candidates: Vec<Candidate>,
    /// The component's vertices that no search has started from.
    unsearched: Vec<Unsearched>,
}

struct Candidate {
    vertex: u32,
    /// No other candidate is farther from it.
    reach: u32,
    /// Its depth in the search whose deepest candidate is the least deep.
    from_centre: u32,
}

struct Unsearched {
    vertex: u32,
    /// Some vertex is at least this far from it.
    eccentricity: u32,
    /// Breaks ties. It stops at the highest value.
    depth_sum: u32,
}

impl Bounds {
    fn of_largest(components: Components) -> Result<Self> {
        let (size, label) = (components.largest(), components.found.largest_label);
        let labelled = (0..).zip(components.labels());
        let members = labelled.filter_map(|(vertex, &of)| (Some(of) == label).then_some(vertex));
        let reach = size.saturating_sub(1);
        let mut bounds = Self {
            known: Diameter {
                lower_bound: 0,
                upper_bound: reach,
                searches: 0,
                ends: members.clone().next().map(|first| [first; 2]),
            },
            candidates: host_memory::with_capacity(size as usize)?,
            unsearched: host_memory::with_capacity(size as usize)?,
        };
        for vertex in members {
            bounds.candidates.push(Candidate {
                vertex,
                reach,
                from_centre: reach,
            });
            bounds.unsearched.push(Unsearched {
                vertex,
                eccentricity: 0,
                depth_sum: 0,
            });
        }
        Ok(bounds)
    }

    fn most_remote(&self, count: usize) -> Vec<u32> {
        let ranked = self.candidates.iter();
        lowest(
            count,
            ranked.map(|at| (Reverse([at.reach, at.from_centre]), at.vertex)),
        )
    }

    fn most_central(&self, count: usize) -> Vec<u32> {
        let ranked = self.unsearched.iter();
        lowest(
            count,
            ranked.map(|at| ([at.eccentricity, at.depth_sum], at.vertex)),
        )
    }

    fn learn(&mut self, search: &Summary<'_>) {
        let (source, eccentricity) = (search.source(), search.max_depth());
        let depths = search.depths().unwrap_or_default();
        let known = &mut self.known;
        known.searches += 1;
        if eccentricity > known.lower_bound {
            let deepest = depths.iter().position(|&depth| depth == eccentricity);
            known.ends = deepest.map(|end| [source.min(end as u32), source.max(end as u32)]);
            known.lower_bound = eccentricity;
        }
        self.unsearched.retain_mut(|at| {
            let depth = depths[at.vertex as usize];
            at.eccentricity = at.eccentricity.max(depth).max(eccentricity - depth);
            at.depth_sum = at.depth_sum.saturating_add(depth);
            at.vertex != source
        });

        let (mut deepest, mut radius) = (0, 0);
        for at in self.candidates.iter().filter(|at| at.vertex != source) {
            deepest = depths[at.vertex as usize].max(deepest);
            radius = at.from_centre.max(radius);
        }
        known.upper_bound = known.lower_bound;
        self.candidates.retain_mut(|at| {
            let depth = depths[at.vertex as usize];
            at.reach = at.reach.min(depth.saturating_add(deepest));
            at.reach = at.reach.min(at.from_centre.saturating_add(radius));
            if deepest <= radius {
                at.from_centre = depth;
            }
            known.upper_bound = known.upper_bound.max(at.reach);
            at.reach > known.lower_bound
        });
    }
}

/// The `count` vertices of the lowest ranks.
fn lowest<R: Ord>(count: usize, ranked: impl Iterator<Item = (R, u32)>) -> Vec<u32> {
    let mut best: Vec<(R, u32)> = Vec::with_capacity(count + 1);
    for entry in ranked {
        if best.get(count - 1).is_none_or(|last| entry < *last) {
            best.insert(best.partition_point(|other| *other < entry), entry);
            best.truncate(count);
        }
    }
    best.into_iter().map(|(_, vertex)| vertex).collect()
}
