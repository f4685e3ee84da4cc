//! Cuts lists into pieces, and reads one.

use crate::abi::batch::ListPieces;
use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::{grid, warp};
use crate::{Array, Quad, NONE, WARP_SIZE};

#[inline(always)]
pub(crate) unsafe fn list(params: &ListPieces) {
    for vertex in grid::indexes_in_whole_warps(params.vertex_count) {
        let exists = vertex < params.vertex_count as u64;
        let degree = params.offsets.span_if(exists, vertex as u32).len;
        let count = degree.saturating_sub(1) >> params.piece_shift;
        let mut cut = arch::ballot(count != 0);
        let mut first = 0;
        if count != 0 {
            // Settles which slots each vertex gets.
            first = params.piece_count.fetch_add(0u32, count as u64);
        }
        // The whole warp writes each vertex's pieces, of which a hub has many.
        while cut != 0 {
            let lane = cut.trailing_zeros();
            let (first, count) = (warp::shuffle_wide(first, lane), arch::shuffle(count, lane));
            let (owner, mut slot) = (vertex - warp::lane() as u64 + lane as u64, warp::lane());
            while slot < count {
                let piece = (slot as u64 + 1) << 32 | owner;
                params.pieces.store(first + slot as u64, piece);
                slot += WARP_SIZE;
            }
            cut &= cut - 1;
        }
    }
}

/// Reads a piece in aligned groups of four arcs, each while the one before is being followed.
pub(super) struct Piece {
    /// Of the piece's first arc.
    address: u64,
    pub len: u32,
    /// Where the next group starts, from that arc. The first may start before it.
    at: i32,
    /// The piece is so near an end of the array that a whole group might pass it.
    is_outermost: bool,
    group: [u32; 4],
}

impl Piece {
    #[inline(always)]
    pub unsafe fn new(targets: Array<u32>, list: Span, number: u32, shift: u32) -> Self {
        let skipped = number << shift;
        let (start, len) = (
            list.start + skipped as u64,
            (list.len - skipped).min(1 << shift),
        );
        let address = targets.address_of(len != 0, start);
        let mut piece = Self {
            address,
            len,
            at: -((address as i32 >> 2 & 3) * (len != 0) as i32),
            is_outermost: start < 3 || start + len as u64 + 3 > targets.len,
            group: [NONE; 4],
        };
        piece.fetch();
        piece
    }

    #[inline(always)]
    pub fn any_left(&self) -> bool {
        self.at < self.len as i32
    }

    #[inline(always)]
    fn holds(&self, place: usize) -> bool {
        ((self.at + place as i32) as u32) < self.len
    }

    #[inline(always)]
    unsafe fn fetch(&mut self) {
        let words = Array::<u32>::new(
            self.address
                .wrapping_add(4i64.wrapping_mul(self.at as i64) as u64),
            4,
        );
        if self.is_outermost {
            unroll4!(i => self.group[i] = words.load_if(self.holds(i), i as u32, NONE));
        } else {
            self.group = words
                .cast()
                .load_if(self.any_left(), 0u32, Quad(self.group))
                .0;
        }
    }

    /// Up to four neighbours, and `NONE` in the other places.
    #[inline(always)]
    pub unsafe fn next_four(&mut self) -> [u32; 4] {
        let mut neighbors = [NONE; 4];
        unroll4!(i => if self.holds(i) {
            neighbors[i] = self.group[i]
        });
        self.at += 4;
        self.fetch();
        neighbors
    }
}
