//! What the driver says about a GPU.

use getset::CopyGetters;

/// One GPU, as listed by [`Engine::devices`](crate::Engine::devices).
///
/// ```
/// for (number, device) in bfs_host::Engine::devices().unwrap_or_default().iter().enumerate() {
///     println!("{number}: {}, {} MiB free", device.name(), device.free_bytes() >> 20);
/// }
/// ```
#[derive(Clone, Debug, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct DeviceInfo {
    #[getset(skip)]
    pub(crate) name: String,
    /// The major and minor compute capability, such as `(9, 0)`.
    pub(crate) compute_capability: (u32, u32),
    /// The number of streaming multiprocessors.
    pub(crate) multiprocessors: u32,
    /// The size of its memory.
    pub(crate) total_bytes: u64,
    /// The memory that was free when the list was made.
    pub(crate) free_bytes: u64,
    /// The newest CUDA version that the driver supports, such as `(13, 0)`.
    pub(crate) driver_version: (u32, u32),
}

impl DeviceInfo {
    /// The product name.
    pub fn name(&self) -> &str {
        &self.name
    }
}
