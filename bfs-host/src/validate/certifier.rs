//! Checks many searches cheaply.

use super::answers::{check_level_sizes, mark, sum_over_reached};
use super::wrong;
use crate::engine::backend::Label;
use crate::graph::inspect::edges_among_reached;
use crate::support::host_memory;
use crate::{Direction, Graph, Query, Result, Search, Visit, validate};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Checks the searches of a benchmark, which have no targets and no nearest sources.
///
/// The first depths for a query get the full certificate check. Later ones are compared with those
/// by a 64-bit hash, which reads no edge. Parents may differ, so they always get the full check.
pub struct Certifier<'g> {
    graph: &'g Graph<'g>,
    /// By [`question`].
    certified: HashMap<u64, Certified>,
    depths: Vec<u32>,
    parents: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Certified {
    fingerprint: u64,
    edges: u64,
}

impl<'g> Certifier<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Result<Self> {
        let len = graph.vertex_count() as usize;
        Ok(Self {
            graph,
            certified: HashMap::new(),
            depths: host_memory::zeroed(len)?,
            parents: host_memory::zeroed(len)?,
        })
    }

    /// Checks `search`, and counts the edges among the reached vertices, an undirected edge once.
    pub fn check(&mut self, query: &Query<'_>, search: &Search<'_>) -> Result<u64> {
        search.depths_into(&mut self.depths)?;
        if query.parents {
            search
                .results()
                .download(Label::Parent, &mut self.parents)?;
        }
        let edges = self.check_downloaded(query)?;
        check_level_sizes(search.level_sizes(), &self.depths)?;
        Ok(edges)
    }

    /// Checks the list of reached vertices, for a query that [`Self::check`] has passed before.
    pub fn check_visits(&self, query: &Query<'_>, visits: &[Visit]) -> Result<()> {
        let marks = visits.iter().map(|visit| mark(visit.vertex, visit.depth));
        self.compare(query, marks.fold(0, u64::wrapping_add))?;
        let has_good_parent = |visit: &&Visit| match visit.parent {
            Some(parent) if visit.depth == 0 => parent == visit.vertex,
            Some(parent) => {
                let above = (visit.depth - 1, parent);
                let place = visits.binary_search_by_key(&above, |at| (at.depth, at.vertex));
                place.is_ok() && leads_to(self.graph, query.options.reverse, parent, visit.vertex)
            }
            None => !query.parents,
        };
        match visits.iter().find(|visit| !has_good_parent(visit)) {
            Some(visit) => wrong(format!("vertex {} has a wrong parent", visit.vertex)),
            None => Ok(()),
        }
    }

    fn check_downloaded(&mut self, query: &Query<'_>) -> Result<u64> {
        let (graph, depths) = (self.graph, &self.depths[..]);
        let fingerprint = sum_over_reached(depths, mark);
        let is_new = !self.certified.contains_key(&question(query));
        if is_new || query.parents {
            validate(graph, query, depths, query.parents.then_some(&self.parents))?;
        }
        if is_new {
            let edges = edges_among_reached(graph, depths);
            self.certified
                .insert(question(query), Certified { fingerprint, edges });
        }
        Ok(self.compare(query, fingerprint)?.edges)
    }

    fn compare(&self, query: &Query<'_>, fingerprint: u64) -> Result<Certified> {
        let certified = self.certified.get(&question(query)).copied();
        match certified {
            Some(known) if known.fingerprint == fingerprint => Ok(known),
            _ => wrong(format!(
                "the depths from {:?} differ from those that were certified",
                query.sources
            )),
        }
    }
}

/// A hash of all that decides the depths.
fn question(query: &Query<'_>) -> u64 {
    let (mut hasher, options) = (DefaultHasher::new(), &query.options);
    (query.sources, options.max_depth, options.reverse).hash(&mut hasher);
    (options.avoided.vertices, options.avoided.edges).hash(&mut hasher);
    hasher.finish()
}

/// Whether a search may go from `from` to `to`.
fn leads_to(graph: &Graph<'_>, reverse: bool, from: u32, to: u32) -> bool {
    // Where either list will do, the child's is usually the shorter.
    if reverse || graph.direction() == Direction::Undirected {
        graph.neighbors(to).any(|other| other == from)
    } else {
        graph.neighbors(from).any(|other| other == to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UNREACHED;

    const X: u32 = UNREACHED;

    /// A diamond 0-1-3-2, with an arc into it from 4 and one out of it to 5.
    fn diamond(direction: Direction) -> Graph<'static> {
        Graph::from_edges(
            6,
            [(0, 1), (0, 2), (1, 3), (2, 3), (4, 1), (3, 5)],
            direction,
        )
        .unwrap()
    }

    fn check(
        certifier: &mut Certifier<'_>,
        query: &Query<'_>,
        depths: [u32; 6],
        parents: [u32; 6],
    ) -> Result<u64> {
        (certifier.depths, certifier.parents) = (depths.to_vec(), parents.to_vec());
        certifier.check_downloaded(query)
    }

    #[test]
    fn wrong_answers_fail_before_and_after_a_right_one() {
        let graph = diamond(Direction::Directed);
        let mut certifier = Certifier::new(&graph).unwrap();
        let mut check =
            |depths, parents| check(&mut certifier, &Query::new(&[0]).parents(), depths, parents);
        let (depths, parents) = ([0, 1, 1, 2, X, 3], [0, 0, 0, 1, X, 3]);
        for _ in 0..2 {
            assert!(check([0, 1, 1, 2, X, X], [0, 0, 0, 1, X, X]).is_err());
            assert!(check(depths, [0, 0, 0, 0, X, 3]).is_err());
            assert_eq!(check(depths, parents).unwrap(), 5);
            assert_eq!(check(depths, [0, 0, 0, 2, X, 3]).unwrap(), 5);
        }

        let query = Query::new(&[0]).parents();
        let mut visits = [0, 1, 2, 3, 5].map(|vertex| Visit {
            vertex,
            depth: depths[vertex as usize],
            parent: Some(parents[vertex as usize]),
            nearest_source: None,
        });
        certifier.check_visits(&query, &visits).unwrap();
        assert!(certifier.check_visits(&query, &visits[..4]).is_err());
        visits[3].parent = Some(0);
        assert!(certifier.check_visits(&query, &visits).is_err());
    }

    #[test]
    fn only_edges_with_both_ends_reached_are_counted() {
        let count = |direction, query: Query<'_>, depths| {
            check(
                &mut Certifier::new(&diamond(direction)).unwrap(),
                &query,
                depths,
                [X; 6],
            )
            .unwrap()
        };
        assert_eq!(
            count(Direction::Undirected, Query::new(&[0]), [0, 1, 1, 2, 2, 3]),
            6
        );
        assert_eq!(
            count(
                Direction::Undirected,
                Query::new(&[0]).max_depth(1),
                [0, 1, 1, X, X, X]
            ),
            2
        );
        assert_eq!(
            count(
                Direction::Directed,
                Query::new(&[1]).reverse(),
                [1, 0, X, X, 1, X]
            ),
            2
        );
    }
}
