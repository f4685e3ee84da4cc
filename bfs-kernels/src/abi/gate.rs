//! A graph less the vertices and arcs that a question avoids.

use crate::Array;

/// What a search in one direction may not pass.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// A bitmap of the closed vertices. It is absent if nothing at all is closed.
    pub closed: Array<u32>,
    /// A bitmap of both ends of the closed arcs. No other arc is looked up.
    pub arc_ends: Array<u32>,
    /// The closed arcs as `[tail, head]`, ascending.
    pub arcs: Array<u64>,
    /// If not zero, the search follows arcs from head to tail.
    pub is_reversed: u64,
}

impl Gate {
    pub const OPEN: Self = Self {
        closed: Array::ABSENT,
        arc_ends: Array::ABSENT,
        arcs: Array::ABSENT,
        is_reversed: 0,
    };

    /// The same closures, for a search the other way.
    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self {
            is_reversed: self.is_reversed ^ 1,
            ..self
        }
    }
}

/// Lists or a grid, behind a gate.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Gated<G> {
    pub graph: G,
    pub gate: Gate,
}

/// Adds `vertices` to a bitmap.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MarkVertices {
    pub vertices: Array<u32>,
    pub bitmap: Array<u32>,
}

/// Writes a grid's `mask`, less the `closed` cells, to `open`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlockCells {
    pub mask: Array<u32>,
    pub closed: Array<u32>,
    pub open: Array<u32>,
}
