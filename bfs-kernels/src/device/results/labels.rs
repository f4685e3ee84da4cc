//! Copies of labels that are smaller than the whole array.

use crate::abi::results::{GatherLabels, NarrowDepths};
use crate::device::primitives::grid;

impl NarrowDepths {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for vertex in grid::indexes(self.depths.len) {
            let code = self.depths.load(vertex).wrapping_add(1);
            if self.bytes.is_present() {
                self.bytes.store(vertex, code as u8);
            } else {
                self.halves.store(vertex, code as u16);
            }
        }
    }
}

impl GatherLabels {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.vertices.len) {
            let label = self.labels.load(self.vertices.load(index));
            self.gathered.store(index, label);
        }
    }
}
