//! Packed lists, in which one word stands for all arcs to a few consecutive vertices.

use crate::{Array, Csr};

/// Some of the [`Pack::WINDOW`] vertices from a multiple of that number on.
#[derive(Clone, Copy)]
pub struct Pack(pub u32);

impl Pack {
    pub const WINDOW: u32 = 8;
    /// No pack crosses a multiple of this many arcs, however often a list repeats a target.
    const LONGEST: u64 = 1024;

    /// The pack of one vertex. Those of one window combine by `|`.
    #[inline(always)]
    pub const fn of(vertex: u32) -> Self {
        Self((vertex / Self::WINDOW) << Self::WINDOW | 1 << (vertex % Self::WINDOW))
    }

    #[inline(always)]
    pub const fn window(self) -> u32 {
        self.0 >> Self::WINDOW
    }

    /// A bit for each vertex of the window.
    #[inline(always)]
    pub const fn members(self) -> u32 {
        self.0 % (1 << Self::WINDOW)
    }

    /// Whether arc number `arc` joins the pack of the arc before, if they are in one list.
    #[inline(always)]
    pub const fn continues(arc: u64, previous_target: u32, target: u32) -> bool {
        arc % Self::LONGEST != 0 && previous_target / Self::WINDOW == target / Self::WINDOW
    }
}

/// Finds the arcs that start a pack. The arrays start at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FindPacks {
    pub lists: Csr,
    /// Optional, with room for one arc more: receives a bitmap of those arcs.
    pub starts: Array<u32>,
    /// Receives how many each word of that bitmap has or, without one, their total.
    pub counts: Array<u64>,
}

/// Writes the packed lists.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WritePacks {
    pub lists: Csr,
    pub starts: Array<u32>,
    /// How many packs start before each word of `starts`.
    pub ranks: Array<u64>,
    pub offsets: Array<u32>,
    pub packs: Array<u32>,
}
