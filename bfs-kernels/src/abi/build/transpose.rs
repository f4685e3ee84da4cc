//! Reverses every arc, by a counting sort on the targets.

use super::Arcs;
use crate::Array;

/// Adds to `degrees`, one for each vertex, the arcs that point at it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountInArcs {
    pub arcs: Arcs,
    pub degrees: Array<u64>,
}

/// Writes each arc's source to `sources`, at its target's cursor, which it advances.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ScatterInArcs {
    pub arcs: Arcs,
    pub cursors: Array<u64>,
    pub sources: Array<u32>,
}
