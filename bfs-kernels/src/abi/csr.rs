//! Adjacency lists in compressed sparse row form.

use crate::Array;

/// Where each vertex's list starts, and where the last one ends. Exactly one width is present.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Offsets {
    pub narrow: Array<u32>,
    pub wide: Array<u64>,
}

/// The lists of one direction. No list has 2^32 entries or more.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Csr {
    pub offsets: Offsets,
    pub targets: Array<u32>,
}
