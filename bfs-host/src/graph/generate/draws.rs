//! A generator's raw edges, any part of which can be made without the rest.

use super::geometric::Points;
use super::kronecker::Kronecker;
use super::random::{Permutation, Sequence};
use super::{EDGE_FACTOR, Family, Generator, ROAD_DENSITY, lattice};
use crate::Result;
use crate::graph::edges::{EdgeSource, RUN, Sink};
use std::ops::Range;

/// The edges of a generated graph before self-loops and repeats are dropped, as numbered draws.
///
/// A draw is one edge, and an edge that a road graph leaves out is drawn as a self-loop. Only `rgg`
/// differs: a draw is all edges from one vertex to higher ones, and this holds 9 bytes a vertex.
pub struct EdgeDraws {
    /// What they are the draws of.
    pub generator: Generator,
    random: Sequence,
    rule: Rule,
}

enum Rule {
    /// With a tail if the graph has more vertices than the core.
    Kronecker(Kronecker, Permutation),
    Uniform,
    /// Keeps an edge if its random word is at most `keep`.
    Lattice {
        keep: u64,
        shuffle: Option<Permutation>,
    },
    Geometric(Points),
    Star,
    Chain,
}

impl EdgeDraws {
    /// The draws from which [`Graph::generate`](crate::Graph::generate) builds its graph.
    pub fn new(generator: Generator, seed: u64) -> Result<Self> {
        let (random, scale) = (Sequence::new(seed), generator.size[0] as u32);
        let permutation = |len| Permutation::new(len, random.fork());
        let road = |shuffle| Rule::Lattice {
            keep: (ROAD_DENSITY * u64::MAX as f64) as u64,
            shuffle,
        };
        let rule = match generator.family {
            Family::Kronecker | Family::DirectedKronecker | Family::Comet => {
                Rule::Kronecker(Kronecker::new(scale, random), permutation(1 << scale))
            }
            Family::Uniform => Rule::Uniform,
            Family::Grid | Family::Open => Rule::Lattice {
                keep: u64::MAX,
                shuffle: None,
            },
            Family::Road => road(None),
            Family::ShuffledRoad => road(Some(permutation(generator.vertex_count()))),
            Family::Geometric => Rule::Geometric(Points::new(scale, random)?),
            Family::Star => Rule::Star,
            Family::Chain => Rule::Chain,
        };
        Ok(Self {
            generator,
            random,
            rule,
        })
    }

    /// The number of draws.
    pub fn count(&self) -> u64 {
        let (vertices, edges) = self.generator.counts();
        match self.rule {
            Rule::Lattice { .. } => lattice::counts(self.generator.size).1,
            Rule::Geometric(_) => vertices,
            _ => edges,
        }
    }

    /// Fills `edges` with the draws from `first` on, for the rules that draw single edges.
    fn fill(&self, first: u64, edges: &mut [[u32; 2]]) {
        match &self.rule {
            Rule::Kronecker(kronecker, permutation) => {
                let core_vertices = 1u32 << self.generator.size[0];
                let core_draws = u64::from(core_vertices) * EDGE_FACTOR;
                let in_core = core_draws.saturating_sub(first).min(edges.len() as u64);
                let (core, tail) = edges.split_at_mut(in_core as usize);
                kronecker.fill(first, core);
                permutation.apply(core.as_flattened_mut());
                let mut hub = [0];
                permutation.apply(&mut hub);
                fill_with(first.saturating_sub(core_draws), tail, |link| {
                    let vertex = core_vertices + link as u32;
                    [if link == 0 { hub[0] } else { vertex - 1 }, vertex]
                });
            }
            Rule::Uniform => {
                let mask = self.generator.vertex_count() - 1;
                fill_with(first, edges, |draw| {
                    let word = self.random.at(draw);
                    [word as u32 & mask, (word >> 32) as u32 & mask]
                });
            }
            Rule::Lattice { keep, shuffle } => {
                let lattice_edge = lattice::edges(self.generator.size);
                fill_with(first, edges, |draw| {
                    let [from, to] = lattice_edge(draw);
                    let is_kept = self.random.at(draw) <= *keep;
                    [from, if is_kept { to } else { from }]
                });
                if let Some(permutation) = shuffle {
                    permutation.apply(edges.as_flattened_mut());
                }
            }
            Rule::Star => fill_with(first, edges, |draw| [0, draw as u32 + 1]),
            Rule::Chain => fill_with(first, edges, |draw| [draw as u32, draw as u32 + 1]),
            Rule::Geometric(_) => {}
        }
    }
}

#[cfg(any(test, feature = "internals"))]
impl EdgeDraws {
    /// The edges of those of `draws` that exist, made on all cores.
    pub fn to_vec(&self, draws: Range<u64>) -> Result<Vec<[u32; 2]>> {
        use crate::support::host_memory;
        use rayon::prelude::*;

        let len = draws.end.min(self.count()).saturating_sub(draws.start) as usize;
        if let Rule::Geometric(_) = self.rule {
            let (mut edges, mut count) = (Vec::new(), 0);
            self.read(draws.clone(), &mut |run| count += run.len());
            host_memory::reserve(&mut edges, count)?;
            self.read(draws, &mut |run| edges.extend_from_slice(run));
            return Ok(edges);
        }
        let mut edges = host_memory::zeroed(len)?;
        let runs = edges.par_chunks_mut(RUN).enumerate();
        runs.for_each(|(run, edges)| self.fill(draws.start + (run * RUN) as u64, edges));
        Ok(edges)
    }
}

impl EdgeSource for EdgeDraws {
    fn unit_count(&self) -> u64 {
        self.count()
    }

    /// Gives `sink` the edges of those of `draws` that exist, a few thousand at a time, on this
    /// thread.
    fn read(&self, draws: Range<u64>, sink: Sink<'_>) {
        let draws = draws.start..draws.end.min(self.count());
        if let Rule::Geometric(points) = &self.rule {
            return points.read(draws, sink);
        }
        let mut run = [[0; 2]; RUN];
        for first in draws.clone().step_by(RUN) {
            let run = &mut run[..(draws.end - first).min(RUN as u64) as usize];
            self.fill(first, run);
            sink(run);
        }
    }
}

fn fill_with(first: u64, edges: &mut [[u32; 2]], draw: impl Fn(u64) -> [u32; 2]) {
    for (edge, index) in edges.iter_mut().zip(first..) {
        *edge = draw(index);
    }
}
