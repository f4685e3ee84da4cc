//! Finds faults in CSR of unknown contents. No value read here is used as an index.

use super::shares::indexes;
use crate::abi::build::{CheckOffsets, CheckTargets};

impl CheckOffsets {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for vertex in indexes(self.vertex_count) {
            if vertex < self.vertex_count {
                let start = self.offsets.get(vertex as u32);
                let end = self.offsets.get(vertex as u32 + 1);
                if end < start || end - start > u32::MAX as u64 {
                    self.first_fault.fetch_min(0u32, vertex);
                    return;
                }
            }
        }
    }
}

impl CheckTargets {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (len, mut highest) = (self.targets.len, 0);
        for index in indexes(len) {
            highest = highest.max(self.targets.stream_if(index < len, index, 0) as u64);
        }
        if len > 0 && highest >= self.vertex_count {
            self.highest_fault.fetch_max(0u32, highest + 1);
        }
    }
}
