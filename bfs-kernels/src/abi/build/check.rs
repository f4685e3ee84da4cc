//! Finds faults in CSR of unknown contents. No value read here is used as an index.

use crate::{Array, Offsets};

/// Lowers `first_fault[0]` to the first vertex whose list ends before it starts, or has 2^32
/// entries or more.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CheckOffsets {
    pub offsets: Offsets,
    pub vertex_count: u64,
    pub first_fault: Array<u64>,
}

/// Raises `highest_fault[0]` to one more than the highest target, if that is not a vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CheckTargets {
    pub targets: Array<u32>,
    pub vertex_count: u64,
    pub highest_fault: Array<u64>,
}
