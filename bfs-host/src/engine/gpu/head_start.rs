//! A part of `Engine::warm_up`, for a program that has time to spare until its graph is loaded.

use crate::engine::gpu::Gpu;
use bfs_kernels::{Entry, Kernel, WARP_SIZE, build, index, search};

/// What building, uploading and searching adjacency lists may use, the likeliest first.
const LIKELY: [Entry; 20] = [
    search::SearchLists::ENTRY,
    index::Survey::ENTRY,
    index::Classify::ENTRY,
    index::SortLists::ENTRY,
    index::CopyBeginnings::ENTRY,
    build::SumTiles::ENTRY,
    build::ScanTiles::ENTRY,
    build::KeepLowBits::ENTRY,
    build::GatherIds::ENTRY,
    build::JoinEnds::ENTRY,
    build::CountKeyDigits::ENTRY,
    build::PlaceKeys::ENTRY,
    build::CountDistinct::ENTRY,
    build::PackDistinct::ENTRY,
    build::FindStarts::ENTRY,
    build::CountInArcs::ENTRY,
    build::ScatterInArcs::ENTRY,
    index::FindPacks::ENTRY,
    index::WritePacks::ENTRY,
    index::BuildBalls::ENTRY,
];

impl Gpu {
    /// Compiles likely kernels, one at a time, while `has_time`. A failure is left for the call that
    /// needs the kernel to meet again and report.
    pub fn compile_while(&self, has_time: impl Fn() -> bool) {
        let mut kernels = LIKELY.into_iter().take_while(|_| has_time());
        kernels.all(|kernel| self.device.resident_blocks(kernel, WARP_SIZE, 0).is_ok());
    }
}
