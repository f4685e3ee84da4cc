//! Deals the members of sparse bitmaps out to lanes, so that none is idle while others work.

use crate::device::arch;
use crate::device::primitives::grid::Steps;
use crate::device::primitives::warp;
use crate::WARP_SIZE;

/// This lane's share of `0..len`, and beyond it while another lane of the warp has more. Consecutive
/// items go to different warps, which share the work of a dense spot.
#[inline(always)]
pub(super) fn scattered(len: u32) -> Steps<u32> {
    let (warps, block) = (warp::count_in_grid(), arch::block_index());
    let ahead = warp::lane() * warps;
    Steps {
        next: ahead + block * warp::count_in_block() + warp::index_in_block(),
        step: warps * WARP_SIZE,
        end: ahead + len,
    }
}

/// The set bits of a word from each lane. All methods are collective for the warp.
pub(super) struct Deal {
    bits: u32,
    /// How many the lower lanes have.
    before: u32,
    total: u32,
    dealt: u32,
}

impl Deal {
    #[inline(always)]
    pub unsafe fn new(bits: u32) -> Self {
        let through = warp::inclusive_sum(bits.count_ones());
        Self {
            bits,
            before: through - bits.count_ones(),
            total: arch::shuffle(through, WARP_SIZE - 1),
            dealt: 0,
        }
    }

    #[inline(always)]
    pub fn any_left(&self) -> bool {
        self.dealt < self.total
    }

    /// Whether this lane gets a bit, the lane that it is from, and its place in that one's word.
    #[inline(always)]
    pub unsafe fn next(&mut self) -> (bool, u32, u32) {
        let position = self.dealt + warp::lane();
        let owner = warp::owner_of(position, self.before);
        let bits = arch::shuffle(self.bits, owner);
        let rank = position - arch::shuffle(self.before, owner);
        let mut place = 0;
        let mut try_step = |step: u32| {
            if (bits & ((1 << (place + step)) - 1)).count_ones() <= rank {
                place += step;
            }
        };
        unroll4!(halving => try_step(16 >> halving));
        try_step(1);
        self.dealt += WARP_SIZE;
        (position < self.total, owner, place)
    }
}

/// The union of `bits` over a run of lanes with the same `owner`, in the first of them, and zero in
/// the others. Collective for the warp.
#[inline(always)]
pub(super) unsafe fn collect(owner: u32, mut bits: u64) -> u64 {
    let run = arch::match_any(owner);
    let mut add = |distance: u32| {
        let other = warp::shuffle_wide(bits, warp::lane() + distance);
        if run >> warp::lane() >> distance & 1 != 0 {
            bits |= other;
        }
    };
    unroll4!(step => add(1 << step));
    add(16);
    match run & warp::lower_lanes() {
        0 => bits,
        _ => 0,
    }
}
