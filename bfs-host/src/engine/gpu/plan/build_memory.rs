//! The device memory that building lists on the GPU takes, step by step.
//!
//! Reversing them takes about 8 bytes a vertex, which is less than the searcher that every memory
//! plan leaves room for.

use bfs_kernels::build::{KEY_DIGITS, TILE, scan_room};

/// A block of the sort gets at least this many keys, so that its counts are small beside them.
const MIN_SHARE_KEYS: u64 = 4096;
/// More blocks than any card holds at once.
const MAX_SHARES: u64 = 1024;
/// For the few words that kernels report in, and for empty allocations, which take a byte.
const REPORT_BYTES: u64 = 32;

/// The most blocks that sort `keys`.
pub(crate) fn sort_shares(keys: u64) -> u64 {
    keys.div_ceil(MIN_SHARE_KEYS).clamp(1, MAX_SHARES)
}

/// The counts that sorting `keys` needs, and so does dropping their repeats.
pub(crate) fn sort_counts(keys: u64) -> u64 {
    (sort_shares(keys) * u64::from(KEY_DIGITS)).max(keys.div_ceil(TILE) + 1)
}

/// Two copies of the keys, and the counts.
pub(crate) fn sort_bytes(keys: u64) -> u64 {
    let counts = sort_counts(keys);
    8 * (2 * keys + counts + scan_room(counts)) + REPORT_BYTES
}

/// How many ids the next round of numbering sorts, together with the `known` ones. The second
/// term keeps the total work within a few times that of one sort.
pub(crate) fn round_ids(least: u32, known: u64) -> u64 {
    u64::from(least.max(1)).max(known)
}

/// The ids in order, and the table that finds them.
pub(crate) fn id_bytes(vertices: u64) -> u64 {
    12 * vertices + 12
}

/// From edges that take `edge_bytes` to their lists. `arcs` includes repeats and self-loops.
pub(crate) fn lists_peak_bytes(vertices: u64, arcs: u64, edge_bytes: u64) -> u64 {
    let joining = edge_bytes + 8 * arcs;
    let cutting = 12 * arcs + 8 * (vertices + 1);
    sort_bytes(arcs).max(joining.max(cutting) + REPORT_BYTES)
}

/// The most that building takes from two columns of 64-bit ids in host memory.
pub(crate) fn columns_peak_bytes(vertices: u64, edges: u64, arcs: u64, least_round: u32) -> u64 {
    let sorted = (2 * round_ids(least_round, vertices)).min(2 * edges);
    let numbering = 16 * edges + sort_bytes(sorted);
    numbering.max(id_bytes(vertices) + lists_peak_bytes(vertices, arcs, 16 * edges))
}
