//! Carries bit-parallel searches along the arcs, a piece of a list at a time.

use super::deal::{collect, scattered, Deal};
use super::pieces::Piece;
use super::rows::{add_work, Searches, WORK_PER_CELL};
use crate::abi::batch::{BitParallel, Rows};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::grid;
use crate::{Array, Quad, NONE};

/// Runs the level after the one at `depth`. Collective for the grid, as `wait_for_grid` is.
#[inline(always)]
pub(super) unsafe fn spread(
    params: &BitParallel,
    depth: u32,
    pulls: bool,
    wait_for_grid: impl FnOnce(),
) {
    if !pulls {
        return push_all(params, depth);
    }
    // First pieces go first: they often bring a cell all that it lacks.
    let (words, later) = (params.rows.closed.len, params.backward.later.len);
    // No pull leaves a sum of zero.
    let mut left = (grid::thread() == 0) as u64;
    left += pull_some(params, depth, 0, words as u32);
    if later != 0 {
        wait_for_grid();
        left += pull_some(params, depth, words as u32, later as u32);
    }
    add_work(1, left);
}

/// Deals out the cells of a bitmap, for `len` items from `start` on. The items are the bitmap's words,
/// and then the `later` pieces. Each lane visits a cell, or `NONE`, with the number of its piece and
/// the lane that read its item.
#[inline(always)]
unsafe fn for_each_cell(
    rows: &Rows,
    later: Array<u64>,
    (start, len): (u32, u32),
    word_at: impl Fn(bool, u32) -> u32,
    mut visit: impl FnMut(u32, u32, u32),
) {
    for index in scattered(len) {
        let (item, words) = (start + index, rows.closed.len as u32);
        let (first, number, count) = if item < words {
            (32 * item, 0, (rows.seen.len as u32 - 32 * item).min(32))
        } else {
            let piece = later.load_if(index < len, item - words, 0);
            let first = (piece as u32) << rows.shift;
            (first, (piece >> 32) as u32, 1 << rows.shift)
        };
        let bits = word_at(index < len, word_of(first)) >> (first % 32);
        let mut deal = Deal::new(bits & u32::MAX >> (32 - count));
        while deal.any_left() {
            let (has_cell, owner, place) = deal.next();
            let cell = arch::shuffle(first, owner) + place;
            let number = arch::shuffle(number, owner);
            visit(if has_cell { cell } else { NONE }, number, owner);
        }
    }
}

#[inline(always)]
unsafe fn push_all(params: &BitParallel, depth: u32) {
    let (rows, later) = (&params.rows, params.forward.later);
    let items = (0, (rows.closed.len + later.len) as u32);
    let changed = |exists, word| rows.changed_at(depth).load_if(exists, word, 0);
    for_each_cell(rows, later, items, changed, |cell, number, _| {
        if cell != NONE {
            push(params, depth, cell, number);
        }
    });
}

/// Offers all that a cell has seen: its neighbours lack only the newest of it.
#[inline(always)]
unsafe fn push(params: &BitParallel, depth: u32, cell: u32, number: u32) {
    let (rows, lists) = (&params.rows, &params.forward.lists);
    let list = lists.offsets.span_if(true, cell >> rows.shift);
    let offered = Searches::load_if(true, rows.seen, cell) & rows.running(cell);
    let mut piece = Piece::new(lists.targets, list, number, params.piece_shift);
    while piece.any_left() && !offered.is_empty() {
        let to = rows.beside(cell, piece.next_four());
        let mut reached = [offered; 4];
        unroll4!(arc => reached[arc] = rows.reached_if(to[arc] != NONE, to[arc]));
        unroll4!(arc => {
            let new = offered & !reached[arc];
            if to[arc] != NONE && !new.is_empty() {
                rows.arrive(to[arc], new);
                Bitmap(rows.changed_at(depth + 1)).insert(to[arc]);
            }
        });
    }
}

/// Pulls for `len` items from `start` on. Gives the work that this lane leaves to the next pull.
#[inline(always)]
unsafe fn pull_some(params: &BitParallel, depth: u32, start: u32, len: u32) -> u64 {
    let (rows, later, mut left) = (&params.rows, params.backward.later, 0);
    let open = |exists, word| !rows.closed.load_stale_if(exists, word, u32::MAX);
    for_each_cell(rows, later, (start, len), open, |cell, number, owner| {
        let mut marks = 0;
        if cell != NONE {
            let (has_changed, work) = pull(params, cell, number);
            left += work;
            marks = (has_changed as u64 | ((work == 0) as u64) << 32) * bit_of(cell) as u64;
        }
        // Other pieces, and other cells of the word, are marked at the same time.
        let marks = collect(owner, marks);
        if marks as u32 != 0 {
            (rows.changed_at(depth + 1)).fetch_or(word_of(cell), marks as u32);
        }
        if marks >> 32 != 0 {
            rows.closed.fetch_or(word_of(cell), (marks >> 32) as u32);
        }
    });
    left
}

/// Collects the searches that a cell lacks from its neighbours, until it lacks none. Gives whether it
/// gained any, and the work of trying again, which is zero if there is no need.
#[inline(always)]
unsafe fn pull(params: &BitParallel, cell: u32, number: u32) -> (bool, u64) {
    let (rows, lists) = (&params.rows, &params.backward.lists);
    let list = lists.offsets.span_if(true, cell >> rows.shift);
    let before = rows.reached_if(true, cell);
    let mut piece = Piece::new(lists.targets, list, number, params.piece_shift);
    let is_whole = piece.len == list.len;
    let mut missing = rows.running(cell) & !before;
    while piece.any_left() && !missing.is_empty() {
        let from = rows.beside(cell, piece.next_four());
        let mut seen = [missing; 4];
        unroll4!(arc => seen[arc] = Searches::load_if(from[arc] != NONE, rows.seen, from[arc]));
        unroll4!(arc => missing = missing & !seen[arc]);
    }
    let new = rows.running(cell) & !before & !missing;
    if !new.is_empty() && is_whole {
        rows.reached.store(cell, Quad((before | new).0));
    } else {
        rows.arrive(cell, new);
    }
    let is_open = piece.len != 0 && !missing.is_empty();
    (
        !new.is_empty(),
        is_open as u64 * (piece.len as u64 + WORK_PER_CELL),
    )
}
