//! What only a grid with diagonal moves needs: straight paths, and the moves that cut a corner.

use crate::support::host_memory;
use crate::{Grid, Result};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// Replaces a shortest `path` by the one between the same ends that changes the fewest coordinates.
/// `leads_on(from, to, depth)` says whether `from` is at `depth` and a search may go on to `to`.
///
/// This is A* from the last cell back through the levels, so in open country it looks at little
/// more than the path.
pub(crate) fn straighten(
    grid: &Grid,
    path: &mut [u32],
    leads_on: impl Fn(u32, u32, u32) -> bool,
) -> Result<()> {
    let &mut [source, _, .., target] = path else {
        return Ok(());
    };
    let apart = |a, b| {
        let [a, b] = [a, b].map(|vertex| grid.cell(vertex).unwrap_or_default());
        let axes = a.into_iter().zip(b);
        axes.map(|(a, b)| u64::from(a.abs_diff(b))).sum::<u64>()
    };
    // The cell that follows each settled one.
    let mut onward = HashMap::new();
    // By the least cost of a whole path, and then nearest to the source first.
    let mut open = BinaryHeap::from([Reverse((0, path.len() as u32 - 1, 0, target, target))]);
    while let Some(Reverse((_, depth, cost, cell, next))) = open.pop() {
        if onward.contains_key(&cell) {
            continue;
        }
        let room = onward.try_reserve(1).and(open.try_reserve(26));
        room.map_err(|_| host_memory::refused(24 * (onward.len() + open.len()) as u64))?;
        onward.insert(cell, next);
        if cell == source {
            break;
        }
        let Some(above) = depth.checked_sub(1) else {
            continue;
        };
        for from in grid.moves(cell) {
            if leads_on(from, cell, above) && !onward.contains_key(&from) {
                let cost = cost + apart(from, cell);
                let least = cost + apart(source, from).max(above.into());
                open.push(Reverse((least, above, cost, from, cell)));
            }
        }
    }
    for step in 1..path.len() {
        path[step] = onward[&path[step - 1]];
    }
    Ok(())
}

/// The diagonal moves that pass `vertex` without entering it, each once. Its being blocked would
/// forbid them.
pub(crate) fn moves_past(grid: &Grid, vertex: u32) -> impl Iterator<Item = [u32; 2]> {
    let middle = grid.cell(vertex).unwrap_or_default();
    let axes_moved = move |other| {
        let cell = grid.cell(other).unwrap_or_default();
        (0..3).fold(0, |axes, axis| {
            axes << 1 | u32::from(cell[axis] != middle[axis])
        })
    };
    grid.moves(vertex).flat_map(move |one| {
        let others = grid.moves(vertex).filter(move |&other| one < other);
        others
            .filter(move |&other| axes_moved(one) & axes_moved(other) == 0)
            .map(move |other| [one, other])
    })
}
