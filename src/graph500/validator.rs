//! Checks a benchmark's trees against the edge list, and counts the edges that each traversed.

use anyhow::{Result, anyhow, bail};
use bfs_host::internals::{download_tree, zeroed};
use bfs_host::{Search, UNREACHED};
use bytemuck::Zeroable;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Trees that are checked in one pass over the edges. This many fit in a cache line a vertex, and
/// cache misses are the whole cost of a pass.
const TREES: usize = 8;
const NOT_IN_TREE: u16 = u16::MAX;
/// Edges that a thread takes at a time.
const CHUNK: usize = 1 << 12;

/// One vertex in each of the trees that wait to be checked.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct TreeNodes {
    parents: [u32; TREES],
    levels: [u16; TREES],
    /// A bit for each tree in which the edge to the parent has been seen in the list.
    witnessed: AtomicU32,
}

/// Checks search trees by the five rules of Graph500, in 72 bytes a vertex:
///
/// 1. The parents form a tree.
/// 2. A tree edge joins neighbouring levels.
/// 3. An edge of the list skips no level.
/// 4. The tree covers the root's whole component.
/// 5. Every tree edge is in the list.
pub struct Validator<'e> {
    edges: &'e [[u32; 2]],
    depths: Vec<u32>,
    parents: Vec<u32>,
    labels: Vec<TreeNodes>,
    waiting_roots: Vec<u32>,
    edge_counts: Vec<u64>,
}

impl<'e> Validator<'e> {
    /// Every end of `edges` must be below `vertex_count`.
    pub fn new(vertex_count: u32, edges: &'e [[u32; 2]]) -> Result<Self> {
        let len = vertex_count as usize;
        Ok(Self {
            edges,
            depths: zeroed(len)?,
            parents: zeroed(len)?,
            labels: zeroed(len)?,
            waiting_roots: Vec::new(),
            edge_counts: Vec::new(),
        })
    }

    /// Takes the tree of a search with parents. A fault may come to light only in a later call.
    pub fn add(&mut self, root: u32, search: &Search<'_>) -> Result<()> {
        download_tree(search, &mut self.depths, &mut self.parents)?;
        self.add_downloaded(root)
    }

    /// For each tree in turn, the tuples of the list in its component, loops and repeats included.
    pub fn finish(mut self) -> Result<Vec<u64>> {
        self.check_waiting()?;
        Ok(self.edge_counts)
    }

    fn add_downloaded(&mut self, root: u32) -> Result<()> {
        let (depths, parents, tree) = (&self.depths, &self.parents, self.waiting_roots.len());
        let labels = self.labels.par_iter_mut().enumerate();
        labels.try_for_each(|(vertex, labels)| {
            labels.levels[tree] =
                level_in_tree(vertex as u32, root, depths, parents).map_err(|fault| {
                    anyhow!("wrong result: from root {root}, vertex {vertex} {fault}")
                })?;
            labels.parents[tree] = parents[vertex];
            *labels.witnessed.get_mut() = 0;
            anyhow::Ok(())
        })?;
        self.waiting_roots.push(root);
        if self.waiting_roots.len() == TREES {
            self.check_waiting()?;
        }
        Ok(())
    }

    /// Rules 3 to 5.
    fn check_waiting(&mut self) -> Result<()> {
        let roots = std::mem::take(&mut self.waiting_roots);
        if roots.is_empty() {
            return Ok(());
        }
        let add = |a: [u64; TREES], b: [u64; TREES]| Ok(std::array::from_fn(|at| a[at] + b[at]));
        let chunks = self.edges.par_chunks(CHUNK);
        let counts = chunks.map(|edges| self.check_edges(edges, &roots));
        let counts = counts.try_reduce(|| [0; TREES], add)?;
        self.edge_counts.extend(&counts[..roots.len()]);

        let vertices = self.labels.par_iter().enumerate();
        vertices.try_for_each(|(vertex, labels)| {
            let witnessed = labels.witnessed.load(Relaxed);
            let needs_edge = |tree: usize| !matches!(labels.levels[tree], 0 | NOT_IN_TREE);
            let unseen =
                (0..roots.len()).find(|&tree| needs_edge(tree) && witnessed >> tree & 1 == 0);
            let Some(tree) = unseen else { return Ok(()) };
            let (root, parent) = (roots[tree], labels.parents[tree]);
            let fault = format!("no edge joins vertex {vertex} to its parent {parent} (rule 5)");
            bail!("wrong result: from root {root}, {fault}")
        })
    }

    /// Applies rules 3 and 4, notes tree edges for rule 5, and counts the edges in each tree's component.
    fn check_edges(&self, edges: &[[u32; 2]], roots: &[u32]) -> Result<[u64; TREES]> {
        let labels_of = |vertex: u32| &self.labels[vertex as usize];
        let mut counts = [0u16; TREES];
        for run in edges.chunks(64) {
            // These loads wait for no branch, so their cache misses overlap.
            let ends = run.as_flattened().iter();
            std::hint::black_box(ends.fold(0, |sum, &end| sum ^ labels_of(end).levels[0]));

            for &[u, v] in run {
                let (of_u, of_v) = (labels_of(u), labels_of(v));
                let gaps: [u16; TREES] =
                    std::array::from_fn(|tree| of_u.levels[tree].abs_diff(of_v.levels[tree]));
                if gaps.iter().fold(0, |all, gap| all | gap) > 1
                    && let Some(tree) = (0..roots.len()).find(|&tree| gaps[tree] > 1)
                {
                    let fault = match of_u.levels[tree].max(of_v.levels[tree]) {
                        NOT_IN_TREE => "leaves the tree (rule 4)",
                        _ => "skips a level (rule 3)",
                    };
                    let root = roots[tree];
                    bail!("wrong result: from root {root}, the edge {u}-{v} {fault}");
                }
                for (count, &level) in counts.iter_mut().zip(&of_u.levels) {
                    *count += u16::from(level != NOT_IN_TREE);
                }
                of_u.witness(v);
                of_v.witness(u);
            }
        }
        Ok(counts.map(u64::from))
    }
}

impl TreeNodes {
    /// Notes that the list joins this vertex to `neighbour`.
    #[inline]
    fn witness(&self, neighbour: u32) {
        let trees = (0..TREES).fold(0, |trees, tree| {
            trees | u32::from(self.parents[tree] == neighbour) << tree
        });
        if trees != 0 {
            // Other threads may be noting other trees' edges at this vertex.
            self.witnessed.fetch_or(trees, Relaxed);
        }
    }
}

/// Rules 1 and 2. Levels that fall by one at each step can only lead to the root, so there is no cycle.
fn level_in_tree(
    vertex: u32,
    root: u32,
    depths: &[u32],
    parents: &[u32],
) -> Result<u16, &'static str> {
    let (depth, parent) = (depths[vertex as usize], parents[vertex as usize]);
    if vertex == root {
        return (depth == 0 && parent == root)
            .then_some(0)
            .ok_or("is not the root of the tree (rule 1)");
    }
    if depth == UNREACHED && parent == UNREACHED {
        return Ok(NOT_IN_TREE);
    }
    match depths.get(parent as usize) {
        None | Some(&UNREACHED) => Err("has no parent in the tree (rule 1)"),
        Some(&above) if above + 1 != depth => Err("is not one level below its parent (rule 2)"),
        // The last level stays clear of NOT_IN_TREE, so that an edge between them shows as a gap.
        Some(_) if depth >= u32::from(NOT_IN_TREE) - 1 => Err("is deeper than can be validated"),
        Some(_) => Ok(depth as u16),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: u32 = UNREACHED;
    /// A square 0-1-3-2 with a repeat and a loop, the pair 4-5, and 6 with only a loop.
    const EDGES: [[u32; 2]; 8] = [
        [0, 1],
        [2, 0],
        [1, 3],
        [3, 2],
        [1, 0],
        [3, 3],
        [4, 5],
        [6, 6],
    ];
    const FROM_0: Tree = (0, [0, 1, 1, 2, X, X, X], [0, 0, 0, 2, X, X, X]);
    const FROM_5: Tree = (5, [X, X, X, X, 1, 0, X], [X, X, X, X, 5, 5, X]);
    type Tree = (u32, [u32; 7], [u32; 7]);

    fn check(trees: &[Tree]) -> Result<Vec<u64>> {
        let mut validator = Validator::new(7, &EDGES)?;
        for (root, depths, parents) in trees {
            (validator.depths, validator.parents) = (depths.to_vec(), parents.to_vec());
            validator.add_downloaded(*root)?;
        }
        validator.finish()
    }

    #[test]
    fn loops_and_repeats_count_as_edges() {
        assert_eq!(
            check(&[FROM_0, FROM_5, FROM_5].repeat(7)).unwrap(),
            [6, 1, 1].repeat(7)
        );
    }

    #[test]
    fn each_rule_rejects_its_fault_wherever_the_tree_comes() {
        let faults = [
            ("rule 1", [0, 1, 1, 2, X, X, X], [1, 0, 0, 2, X, X, X]),
            ("rule 1", [0, 1, 1, 2, X, X, X], [0, 0, 0, 9, X, X, X]),
            ("rule 2", [0, 1, 1, 2, X, X, X], [0, 3, 0, 1, X, X, X]),
            ("rule 2", [0, 1, 1, X, X, X, X], [0, 0, 0, 1, X, X, X]),
            ("rule 3", [0, 1, 3, 2, X, X, X], [0, 0, 3, 1, X, X, X]),
            ("rule 4", [0, 1, 1, X, X, X, X], [0, 0, 0, X, X, X, X]),
            ("rule 5", [0, 1, 1, 1, X, X, X], [0, 0, 0, 0, X, X, X]),
            ("rule 5", [0, 1, 1, 2, X, X, 1], [0, 0, 0, 2, X, X, 0]),
        ];
        for (rule, depths, parents) in faults {
            for before in [0, TREES - 1, TREES + 2] {
                let trees = [vec![FROM_0; before], vec![(0, depths, parents)]].concat();
                let message = check(&trees).unwrap_err().to_string();
                assert!(message.contains(rule), "{rule}: {message}");
            }
        }
    }
}
