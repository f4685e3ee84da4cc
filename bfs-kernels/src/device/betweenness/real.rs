//! Doubles in memory and across a warp.

use crate::abi::betweenness::Tally;
use crate::device::arch;
use crate::device::primitives::warp;
use crate::Array;

impl Array<f64> {
    /// Zero if it is not `wanted`.
    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn get_if(&self, wanted: bool, index: u64) -> f64 {
        f64::from_bits(self.cast::<u64>().load_if(wanted, index, 0))
    }

    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn set(&self, index: u64, value: f64) {
        self.cast::<u64>().store(index, value.to_bits())
    }

    /// Atomic, so the order of the terms may differ between runs.
    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn add(&self, index: u64, value: f64) {
        if value != 0.0 {
            arch::add_real(self.cast::<u64>().address_of(true, index), value)
        }
    }
}

impl Tally {
    #[inline(always)]
    pub(super) unsafe fn weight_if(&self, wanted: bool, vertex: u32) -> u32 {
        self.weights
            .load_if(wanted && self.weights.is_present(), vertex, 1)
    }

    /// What one search adds to the score of a vertex. A source's dependency is its number of targets.
    #[inline(always)]
    pub(super) fn credit(&self, depth: u32, dependency: f64) -> f64 {
        match depth {
            0 => self.ends * dependency,
            _ => self.ends + dependency,
        }
    }
}

/// The `value` of the lane whose number differs from this one's by the bits of `distance`.
#[inline(always)]
#[track_caller]
pub(super) unsafe fn across(value: f64, distance: u32) -> f64 {
    f64::from_bits(warp::shuffle_wide(value.to_bits(), warp::lane() ^ distance))
}

/// The sum over this lane's half of the warp.
#[inline(always)]
#[track_caller]
pub(super) unsafe fn half_sum(mut value: f64) -> f64 {
    unroll4!(step => value += across(value, 1 << step));
    value
}
