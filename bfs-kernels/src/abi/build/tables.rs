//! A hash set of neighbours for each vertex, laid end to end.

use crate::{Array, Offsets};

/// The sets, each with a slot for every insertion that it will get, and some to spare.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    /// The running total of insertions, by vertex.
    pub insertions: Offsets,
    /// Keys, or `NONE`, which they all are at first.
    pub slots: Array<u32>,
    /// There is a spare slot for every `1 << spare_shift` insertions.
    pub spare_shift: u64,
}

impl Tables {
    /// How many slots go with a number of insertions.
    #[inline(always)]
    pub const fn slots_for(insertions: u64, spare_shift: u64) -> u64 {
        insertions + (insertions >> spare_shift)
    }
}

/// Writes to `counts` the number of keys in each tile of `slots`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountKeys {
    pub slots: Array<u32>,
    pub counts: Array<u64>,
}

/// Copies the keys of each tile of `slots`, in order, to where `starts` says in `keys`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PackKeys {
    pub slots: Array<u32>,
    pub starts: Array<u64>,
    pub keys: Array<u32>,
}
