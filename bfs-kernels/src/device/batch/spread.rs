//! Carries bit-parallel searches along the arcs, a piece of a list at a time.

use super::rows::Searches;
use crate::abi::batch::{ListPieces, Spread};
use crate::device::primitives::csr::Span;
use crate::device::primitives::grid;
use crate::{Array, NONE};

#[inline(always)]
pub(crate) unsafe fn list_pieces(params: &ListPieces) {
    for vertex in grid::indexes(params.vertex_count) {
        let degree = params.offsets.span_if(true, vertex as u32).len;
        let mut number = (degree.saturating_sub(1) >> params.piece_shift) as u64;
        if number > 0 {
            // Settles which slots each vertex gets.
            let first = params.piece_count.fetch_add(0u32, number);
            while number > 0 {
                params
                    .pieces
                    .store(first + number - 1, number << 32 | vertex);
                number -= 1;
            }
        }
    }
}

#[inline(always)]
pub(crate) unsafe fn spread(params: &Spread) {
    let rows = &params.rows;
    let pulling = params.running.is_present();
    let running = Searches::load_if(pulling, params.running, rows.column() as u64);

    let mut item = params.start + (grid::thread() >> rows.shift);
    while item < params.end {
        let piece = params
            .pieces
            .load_if(params.pieces.is_present(), item, item);
        let (vertex, number) = (piece as u32, (piece >> 32) as u32);
        if pulling {
            pull(params, vertex, number, running);
        } else if rows.is_in_frontier(vertex) {
            push(params, vertex, number);
        }
        item += grid::thread_count() >> rows.shift;
    }
}

/// Collects the searches that `vertex` lacks from its neighbours, until it lacks none.
#[inline(always)]
unsafe fn pull(params: &Spread, vertex: u32, number: u32, running: Searches) {
    let rows = &params.rows;
    let mut piece = Piece::new(params, vertex, number);
    let wanted = running & !rows.seen_if(true, vertex) & !rows.arriving_if(number > 0, vertex);
    let mut missing = wanted;
    while piece.any_left() && !missing.is_empty() {
        let from = piece.next_four();
        let mut seen = [missing; 4];
        unroll4!(arc => seen[arc] = rows.seen_if(from[arc] != NONE, from[arc]));
        unroll4!(arc => missing = missing & !seen[arc]);
    }
    rows.arrive(vertex, wanted & !missing);
}

/// Offers all that `vertex` has seen: its neighbours lack only the newest of it.
#[inline(always)]
unsafe fn push(params: &Spread, vertex: u32, number: u32) {
    let rows = &params.rows;
    let mut piece = Piece::new(params, vertex, number);
    let offered = rows.seen_if(true, vertex);
    while piece.any_left() {
        let to = piece.next_four();
        let mut seen = [offered; 4];
        unroll4!(arc => seen[arc] = rows.seen_if(to[arc] != NONE, to[arc]));
        unroll4!(arc => if to[arc] != NONE {
            rows.arrive(to[arc], offered & !seen[arc]);
        });
    }
}

/// The arcs of a piece that have not been read yet.
struct Piece {
    targets: Array<u32>,
    left: Span,
}

impl Piece {
    #[inline(always)]
    unsafe fn new(params: &Spread, vertex: u32, number: u32) -> Self {
        let list = params.lists.offsets.span_if(true, vertex);
        let skipped = number << params.piece_shift;
        let left = Span {
            start: list.start + skipped as u64,
            len: (list.len - skipped).min(1 << params.piece_shift),
        };
        Self {
            targets: params.lists.targets,
            left,
        }
    }

    #[inline(always)]
    fn any_left(&self) -> bool {
        self.left.len > 0
    }

    /// The next four neighbours, padded with `NONE`.
    #[inline(always)]
    unsafe fn next_four(&mut self) -> [u32; 4] {
        let Span { start, len } = self.left;
        let mut neighbors = [NONE; 4];
        unroll4!(arc => {
            neighbors[arc] = self.targets.load_if((arc as u32) < len, start + arc as u64, NONE)
        });
        self.left = Span {
            start: start + 4,
            len: len.saturating_sub(4),
        };
        neighbors
    }
}
