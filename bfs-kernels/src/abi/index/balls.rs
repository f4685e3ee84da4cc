//! Balls, which take a search of a sparse graph several levels on at once.
//!
//! A vertex's *ball* is all other vertices within some number of arcs, its radius: the largest for
//! which they fit one cache line. Those at exactly that distance are its *rim*. A vertex with more
//! arcs than that has no ball.

use crate::{Array, Csr, NONE, WARP_SIZE};

pub const BALL_SLOTS: u32 = WARP_SIZE;
pub const MAX_RADIUS: u32 = 16;
/// Fills the slots of a vertex that has no ball.
pub const NO_BALL: u32 = NONE - 1;

/// A vertex in a ball. A slot that holds none is `NONE`.
#[derive(Clone, Copy)]
pub struct Member(pub u32);

impl Member {
    const VERTEX_BITS: u32 = 27;
    const ON_RIM: u32 = 1 << 31;

    #[inline(always)]
    pub const fn new(vertex: u32, distance: u32, is_on_rim: bool) -> Self {
        Self(vertex | (distance - 1) << Self::VERTEX_BITS | (is_on_rim as u32 * Self::ON_RIM))
    }

    #[inline(always)]
    pub const fn vertex(self) -> u32 {
        self.0 % (1 << Self::VERTEX_BITS)
    }

    #[inline(always)]
    pub const fn distance(self) -> u32 {
        (self.0 >> Self::VERTEX_BITS) % MAX_RADIUS + 1
    }

    #[inline(always)]
    pub const fn is_on_rim(self) -> bool {
        self.0 & Self::ON_RIM != 0
    }
}

/// Writes the balls of the vertices from `first_vertex` on.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BuildBalls {
    pub lists: Csr,
    /// Receives [`BALL_SLOTS`] members for each.
    pub balls: Array<u32>,
    pub first_vertex: u32,
    /// From 1 to [`MAX_RADIUS`].
    pub radius: u32,
}
