//! Copies of labels that are smaller than the whole array.

use crate::Array;

/// Writes each depth plus one, or 0 if it is `NONE`, to whichever of the narrow arrays is present.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NarrowDepths {
    pub depths: Array<u32>,
    pub bytes: Array<u8>,
    pub halves: Array<u16>,
}

/// Writes the label of each of `vertices` to `gathered`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GatherLabels {
    pub vertices: Array<u32>,
    pub labels: Array<u32>,
    pub gathered: Array<u32>,
}
