//! Checks that every arc has its reverse, in a graph whose offsets and targets are valid.

use super::Arcs;
use crate::Array;

/// Adds to `sum[0]` a hash of each arc, less that of its reverse. The total is zero if every arc
/// occurs as often as its reverse, and otherwise only by chance, which a random `salt` makes remote.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SumAsymmetry {
    pub arcs: Arcs,
    pub salt: u64,
    pub sum: Array<u64>,
}
