//! Random numbers and permutations that are computed from an index, so that they need no state.

use crate::support::hash::mix;
use multiversion::multiversion;

/// A SplitMix64 sequence that can be read at any place.
#[derive(Clone, Copy)]
pub(super) struct Sequence(u64);

impl Sequence {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    #[inline]
    pub fn at(self, index: u64) -> u64 {
        const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        let advance = index.wrapping_add(1).wrapping_mul(STEP);
        mix(self.0.wrapping_add(advance))
    }

    /// An unrelated sequence.
    pub fn fork(self) -> Self {
        Self::new(!self.0)
    }
}

/// A random order of `0..len`: rounds of multiplying and shifting, each of them a bijection.
#[derive(Clone, Copy)]
pub(super) struct Permutation {
    len: u32,
    /// The rounds permute `0..=mask`, the next power of two up.
    mask: u32,
    shift: u32,
    /// An odd factor and an addend for each round.
    rounds: [[u32; 2]; 3],
}

impl Permutation {
    pub fn new(len: u32, random: Sequence) -> Self {
        let bits = u64::from(len).next_power_of_two().ilog2();
        Self {
            len,
            mask: ((1u64 << bits) - 1) as u32,
            shift: bits.div_ceil(2).max(1),
            rounds: [0, 1, 2]
                .map(|round| random.at(round))
                .map(|word| [word as u32 | 1, (word >> 32) as u32]),
        }
    }

    #[inline]
    fn scramble(self, value: u32) -> u32 {
        self.rounds.iter().fold(value, |value, &[factor, addend]| {
            let value = value.wrapping_mul(factor).wrapping_add(addend) & self.mask;
            value ^ (value >> self.shift)
        })
    }

    /// Replaces each value, which is below `len`, by its image.
    pub fn apply(self, values: &mut [u32]) {
        scramble_all(self, values);
        if !self.len.is_power_of_two() {
            // A value that fell outside the range follows its cycle until it is back inside.
            for value in values {
                while *value >= self.len {
                    *value = self.scramble(*value);
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn scramble_all(permutation: Permutation, values: &mut [u32]) {
    for value in values {
        *value = permutation.scramble(*value);
    }
}
