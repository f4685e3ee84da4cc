//! A graph less the vertices and arcs that a question avoids.

use crate::Array;

/// What a search in one direction may not pass.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AvoidBits {
    /// A bitmap of the vertices. It is absent if nothing at all is avoided.
    pub vertices: Array<u32>,
    /// A bitmap of both ends of the arcs. No other arc is looked up.
    pub arc_ends: Array<u32>,
    /// The arcs as `[tail, head]`, ascending.
    pub arcs: Array<u64>,
    /// If not zero, the search follows arcs from head to tail.
    pub is_reversed: u64,
}

impl AvoidBits {
    pub const NOTHING: Self = Self {
        vertices: Array::ABSENT,
        arc_ends: Array::ABSENT,
        arcs: Array::ABSENT,
        is_reversed: 0,
    };

    /// The same, for a search the other way.
    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self {
            is_reversed: self.is_reversed ^ 1,
            ..self
        }
    }
}

/// Lists or a grid, less what is avoided.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Avoiding<G> {
    pub graph: G,
    pub avoided: AvoidBits,
}

/// Adds `vertices` to a bitmap.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MarkVertices {
    pub vertices: Array<u32>,
    pub bitmap: Array<u32>,
}

/// Writes a grid's `mask`, less the `avoided` cells, to `open`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlockCells {
    pub mask: Array<u32>,
    pub avoided: Array<u32>,
    pub open: Array<u32>,
}
