//! Every kernel's entry point, which joins its parameters in `abi` to its code in `device`.

use crate::abi::{batch, betweenness, build, index, partition, questions, results, search};
#[cfg(any(target_os = "cuda", feature = "emulator"))]
use crate::device;
use crate::{BlockCells, Csr, MarkVertices, Occupancy};

/// `kernel!(name(Params: SIZE) => body)` declares the kernel `name`, whose threads each call
/// `body(&params)`. Both compilers check that the parameters take `SIZE` bytes.
macro_rules! kernel {
    ($name:ident($params:ty: $size:expr) => $body:path) => {
        const _: () = assert!(core::mem::size_of::<$params>() == $size);

        impl $crate::Kernel for $params {
            const ENTRY: $crate::Entry = $crate::Entry {
                name: stringify!($name),
                #[cfg(feature = "emulator")]
                emulate: $name,
            };
        }

        // Not inline, so that it is compiled once, and not in each crate that names the entry.
        #[cfg(feature = "emulator")]
        #[inline(never)]
        unsafe fn $name(params: *const u8) {
            $body(&params.cast::<$params>().read_unaligned())
        }

        #[cfg(target_os = "cuda")]
        #[cuda_std::kernel]
        pub unsafe fn $name(params: $params) {
            $body(&params)
        }
    };
}

kernel!(search_lists(search::SearchLists: 880) => device::search::run_lists);
kernel!(search_avoiding_lists(search::SearchAvoiding<Csr>: 928) => device::search::run_avoiding_lists);
kernel!(search_grid(search::SearchAvoiding<Occupancy>: 896) => device::search::run_grid);
kernel!(mark_vertices(MarkVertices: 32) => MarkVertices::run);
kernel!(block_cells(BlockCells: 48) => BlockCells::run);
kernel!(walk_parents(search::WalkParents: 40) => device::search::report::walk_parents);

kernel!(narrow_depths(results::NarrowDepths: 48) => results::NarrowDepths::run);
kernel!(gather_labels(results::GatherLabels: 48) => results::GatherLabels::run);
kernel!(straighten_parents(results::StraightenParents: 136) => results::StraightenParents::run);
kernel!(count_digits(results::CountDigits: 96) => results::CountDigits::run);
kernel!(scan_digits(results::ScanDigits: 96) => results::ScanDigits::run);
kernel!(place_vertices(results::PlaceVertices: 112) => results::PlaceVertices::run);

kernel!(scout_lists(questions::SendScouts<Csr>: 328) => device::questions::scout::send);
kernel!(scout_grid(questions::SendScouts<Occupancy>: 296) => device::questions::scout::send);
kernel!(trace_list_paths(questions::TracePaths<Csr>: 240) => device::questions::paths::trace);
kernel!(trace_grid_paths(questions::TracePaths<Occupancy>: 224) => device::questions::paths::trace);
kernel!(find_lowest(questions::FindLowest: 32) => questions::FindLowest::run);
kernel!(plant_forest(questions::PlantForest: 48) => questions::PlantForest::run);
kernel!(join_list_trees(questions::JoinTrees<Csr>: 144) => device::questions::components::join_trees);
kernel!(join_grid_trees(questions::JoinTrees<Occupancy>: 128) => device::questions::components::join_trees);
kernel!(find_roots(questions::FindRoots: 96) => questions::FindRoots::run);
kernel!(number_components(questions::NumberComponents: 80) => questions::NumberComponents::run);

kernel!(survey_degrees(index::Survey: 80) => device::index::order::survey);
kernel!(classify_vertices(index::Classify: 96) => device::index::order::classify);
kernel!(sort_lists_by_class(index::SortLists: 112) => device::index::order::sort_lists);
kernel!(copy_beginnings(index::CopyBeginnings: 96) => device::index::order::copy_list_beginnings);
kernel!(find_packs(index::FindPacks: 80) => index::FindPacks::run);
kernel!(write_packs(index::WritePacks: 112) => index::WritePacks::run);
kernel!(build_balls(index::BuildBalls: 72) => index::BuildBalls::run);

kernel!(batch_list_pieces(batch::ListPieces: 72) => device::batch::pieces::list);
kernel!(batch_bit_parallel(batch::BitParallel: 296) => device::batch::levels::run);
kernel!(batch_lists_per_block(batch::ListsPerBlock: 216) => device::batch::per_block::search_lists);
kernel!(batch_grid_per_block(batch::GridPerBlock: 200) => device::batch::per_block::search_grid);
kernel!(batch_list_paths(batch::ListPaths: 56) => batch::ListPaths::run);

kernel!(list_moves(betweenness::ListMoves: 120) => betweenness::ListMoves::run);
kernel!(blank_arcs(betweenness::BlankArcs: 136) => betweenness::BlankArcs::run);
kernel!(merge_runs(betweenness::MergeRuns: 88) => betweenness::MergeRuns::run);
kernel!(count_edge_rows(betweenness::CountEdgeRows: 72) => betweenness::CountEdgeRows::run);
kernel!(write_edge_rows(betweenness::WriteEdgeRows: 304) => betweenness::WriteEdgeRows::run);
kernel!(find_centre(betweenness::FindCentre: 96) => betweenness::FindCentre::run);
kernel!(mark_sources(betweenness::MarkSources: 152) => betweenness::MarkSources::run);
kernel!(fold_trees(betweenness::FoldTrees: 136) => betweenness::FoldTrees::run);
kernel!(grow_clusters(betweenness::GrowClusters: 80) => betweenness::GrowClusters::run);
kernel!(count_core(betweenness::CountCore: 168) => betweenness::CountCore::run);
kernel!(number_core(betweenness::NumberCore: 248) => betweenness::NumberCore::run);
kernel!(copy_core_arcs(betweenness::CopyCoreArcs: 128) => betweenness::CopyCoreArcs::run);
kernel!(unfold_scores(betweenness::UnfoldScores: 168) => betweenness::UnfoldScores::run);
kernel!(cut_chunks(betweenness::CutChunks: 120) => betweenness::CutChunks::run);
kernel!(seed_lanes(betweenness::SeedLanes: 112) => betweenness::SeedLanes::run);
kernel!(sweep_forward(betweenness::SweepForward: 288) => betweenness::SweepForward::run);
kernel!(sweep_backward(betweenness::SweepBackward<false>: 312) => betweenness::SweepBackward::run);
kernel!(sweep_back_on_arcs(betweenness::SweepBackward<true>: 312) => betweenness::SweepBackward::run);
kernel!(write_heads(betweenness::WriteHeads: 72) => betweenness::WriteHeads::run);
kernel!(sweep_in_blocks(betweenness::SweepInBlocks: 336) => betweenness::SweepInBlocks::run);

kernel!(check_offsets(build::CheckOffsets: 56) => build::CheckOffsets::run);
kernel!(check_targets(build::CheckTargets: 40) => build::CheckTargets::run);
kernel!(sum_tiles(build::SumTiles: 32) => build::SumTiles::run);
kernel!(scan_tiles(build::ScanTiles: 32) => build::ScanTiles::run);
kernel!(keep_low_bits(build::KeepLowBits: 40) => build::KeepLowBits::run);
kernel!(gather_ids(build::GatherIds: 80) => build::GatherIds::run);
kernel!(join_ends(build::JoinEnds: 192) => build::JoinEnds::run);
kernel!(count_key_digits(build::CountKeyDigits: 56) => build::CountKeyDigits::run);
kernel!(place_keys(build::PlaceKeys: 72) => build::PlaceKeys::run);
kernel!(count_distinct(build::CountDistinct: 40) => build::CountDistinct::run);
kernel!(pack_distinct(build::PackDistinct: 56) => build::PackDistinct::run);
kernel!(find_starts(build::FindStarts: 64) => build::FindStarts::run);
kernel!(sum_asymmetry(build::SumAsymmetry: 88) => build::SumAsymmetry::run);
kernel!(count_in_arcs(build::CountInArcs: 80) => build::CountInArcs::run);
kernel!(scatter_in_arcs(build::ScatterInArcs: 96) => build::ScatterInArcs::run);

kernel!(pull_block(partition::PullBlock: 224) => partition::PullBlock::run);
kernel!(queue_frontier(partition::QueueFrontier: 136) => partition::QueueFrontier::run);
kernel!(push_block(partition::PushBlock: 168) => partition::PushBlock::run);
kernel!(read_set(partition::ReadSet: 48) => partition::ReadSet::run);
kernel!(claim_slots(partition::ClaimSlots: 184) => partition::ClaimSlots::run);
kernel!(count_members(partition::CountMembers: 40) => partition::CountMembers::run);
kernel!(write_set(partition::WriteSet: 72) => partition::WriteSet::run);
kernel!(gather_parents(partition::GatherParents: 88) => partition::GatherParents::run);
kernel!(scatter_parents(partition::ScatterParents: 72) => partition::ScatterParents::run);
kernel!(report_totals(partition::ReportTotals: 32) => partition::ReportTotals::run);
