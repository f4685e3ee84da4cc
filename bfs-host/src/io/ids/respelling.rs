//! Gives the vertices of numbered edges other ids.

use rayon::prelude::*;

use super::{Chunks, Id};
use crate::Ids;
use crate::ids::Interner;
use crate::io::Parsed;
use crate::support::host_memory;

/// For each vertex, whether it is a source and whether it is a target.
pub(in crate::io) fn sides(ids: &Ids, edges: &Chunks) -> Parsed<Vec<[bool; 2]>> {
    let mut sides: Vec<[bool; 2]> = host_memory::zeroed(ids.len() as usize)?;
    for &[from, to] in edges.iter().flatten() {
        sides[from as usize][0] = true;
        sides[to as usize][1] = true;
    }
    Ok(sides)
}

/// Replaces each end by what `vertex` makes of its side and its number.
pub(in crate::io) fn renumber(edges: &mut Chunks, vertex: impl Fn(usize, usize) -> u32 + Sync) {
    let pieces = (edges.par_iter_mut()).flat_map(|chunk| chunk.par_chunks_mut(1 << 14));
    pieces.for_each(|edges| {
        for edge in edges {
            *edge = [vertex(0, edge[0] as usize), vertex(1, edge[1] as usize)];
        }
    });
}

/// Renames each end to what `spell` makes of its side and its vertex, if anything. The new ids join
/// those that `interner` has.
pub(in crate::io) fn respell(
    ids: &Ids,
    edges: &mut Chunks,
    interner: Interner,
    spell: impl Fn(usize, u32) -> Option<String> + Sync,
) -> Parsed<Ids> {
    let sides = sides(ids, edges)?;
    let mut numbers: Vec<[u32; 2]> = host_memory::zeroed(sides.len())?;
    (numbers.par_iter_mut().zip(0..ids.len())).try_for_each(|(numbers, vertex)| {
        for side in (0..2).filter(|&side| sides[vertex as usize][side]) {
            let new = spell(side, vertex);
            let id = (new.as_ref()).map_or(ids.get(vertex), |new| Id::spelt(new.as_bytes()));
            numbers[side] = interner.intern_one(id)?;
        }
        Parsed::Ok(())
    })?;
    let (ids, vertices) = interner.into_sorted()?;
    renumber(edges, |side, end| vertices[numbers[end][side] as usize]);
    Ok(ids)
}
