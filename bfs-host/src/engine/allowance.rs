//! The memory that an upload may use.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// For the graph, one searcher and its batch.
    pub device_bytes: u64,
    /// Whether lists that do not fit there may stay in page-locked host memory.
    pub uses_host: bool,
}
