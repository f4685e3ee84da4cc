//! Graph500's Kronecker edge draws, six levels of the recursion to a table look-up.

use super::random::Sequence;
use multiversion::multiversion;
use std::array::from_fn;

/// The chance of each quadrant, by its row bit and then its column bit.
const QUADRANTS: [[f64; 2]; 2] = [[0.57, 0.19], [0.19, 0.05]];
const LEVELS: u32 = 6;
/// An outcome is six row bits above six column bits.
const OUTCOMES: usize = 1 << (2 * LEVELS);
const OUTCOME_MASK: u32 = OUTCOMES as u32 - 1;
/// Edges that are made side by side.
const BATCH: usize = 128;

pub(super) struct Kronecker {
    scale: u32,
    random: Sequence,
    /// Walker's alias table. The high bits of entry `i` are the chance of outcome `i` itself, and
    /// the low bits the outcome otherwise.
    aliases: Box<[u32; OUTCOMES]>,
}

impl Kronecker {
    pub fn new(scale: u32, random: Sequence) -> Self {
        Self {
            scale,
            random,
            aliases: alias_table(),
        }
    }

    /// Fills `edges` with the draws from `first` on, before any permutation of the ids.
    pub fn fill(&self, first: u64, edges: &mut [[u32; 2]]) {
        for (edges, first) in edges.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
            match self.scale.div_ceil(2 * LEVELS) {
                0 | 1 => fill_batch::<1>(self, first, edges),
                2 => fill_batch::<2>(self, first, edges),
                _ => fill_batch::<3>(self, first, edges),
            }
        }
    }
}

/// Makes each edge from `WORDS` random words. The steps are separate loops so that they vectorise.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_batch<const WORDS: usize>(kronecker: &Kronecker, first: u64, edges: &mut [[u32; 2]]) {
    // Levels are independent, so those past the scale can simply be cut off.
    let mask = (1 << kronecker.scale) - 1;
    let (mut rows, mut columns) = ([0; BATCH], [0; BATCH]);
    for word in 0..WORDS as u64 {
        let place = |draw: usize| (first + draw as u64) * WORDS as u64 + word;
        let words: [u64; BATCH] = from_fn(|draw| kronecker.random.at(place(draw)));
        for half in [0, u32::BITS] {
            let bits: [u32; BATCH] = from_fn(|draw| (words[draw] >> half) as u32);
            let entries: [u32; BATCH] =
                from_fn(|draw| kronecker.aliases[(bits[draw] & OUTCOME_MASK) as usize]);
            for draw in 0..BATCH {
                // The entry's own outcome if the bits fall below its chance, or else its alias.
                let outcome = bits[draw].min(entries[draw]) & OUTCOME_MASK;
                rows[draw] = rows[draw] << LEVELS | outcome >> LEVELS;
                columns[draw] = columns[draw] << LEVELS | outcome & ((1 << LEVELS) - 1);
            }
        }
    }
    for ((edge, row), column) in edges.iter_mut().zip(&rows).zip(&columns) {
        *edge = [row & mask, column & mask];
    }
}

fn alias_table() -> Box<[u32; OUTCOMES]> {
    let weight = |outcome: usize| {
        let quadrant =
            |level: u32| QUADRANTS[outcome >> (LEVELS + level) & 1][outcome >> level & 1];
        (0..LEVELS).map(quadrant).product::<f64>() * OUTCOMES as f64
    };
    let mut weights: Vec<f64> = (0..OUTCOMES).map(weight).collect();
    let (mut light, mut heavy): (Vec<_>, Vec<_>) = (0..OUTCOMES).partition(|&at| weights[at] < 1.0);
    let mut table = Box::new(from_fn(|outcome| outcome as u32));
    while let (Some(outcome), Some(&donor)) = (light.pop(), heavy.last()) {
        let chance = (weights[outcome] * f64::from(u32::MAX)) as u32;
        table[outcome] = chance & !OUTCOME_MASK | donor as u32;
        weights[donor] -= 1.0 - weights[outcome];
        if weights[donor] < 1.0 {
            light.extend(heavy.pop());
        }
    }
    table
}
