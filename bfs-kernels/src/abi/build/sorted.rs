//! What is made of sorted keys: the distinct ones, and where each group of them starts.

use crate::{Array, Offsets};

/// Sorted keys, of which the first of each value is kept.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Distinct {
    pub keys: Array<u64>,
    /// If not zero, a key is an arc with this many bits for each end, and self-loops are dropped.
    pub end_bits: u64,
}

/// Writes to `counts` how many keys each tile keeps.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountDistinct {
    pub distinct: Distinct,
    pub counts: Array<u64>,
}

/// Copies the keys that each tile keeps, in order, to where `starts` says in `packed`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PackDistinct {
    pub distinct: Distinct,
    pub starts: Array<u64>,
    pub packed: Array<u64>,
}

/// Keys that ascend once `base` is taken from them. The bits from `shift` on are then a key's group.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Groups {
    pub keys: Array<u64>,
    pub base: u64,
    pub shift: u64,
    /// For each group, and for one past the last, the number of keys before it.
    pub starts: Offsets,
}

impl Groups {
    /// Stands for keys that are consecutive from `base`, and need no memory.
    pub const fn consecutive(base: u64) -> Self {
        Self {
            keys: Array::ABSENT,
            base,
            shift: 0,
            starts: Offsets {
                narrow: Array::ABSENT,
                wide: Array::ABSENT,
            },
        }
    }
}

/// Fills the starts.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FindStarts(pub Groups);
