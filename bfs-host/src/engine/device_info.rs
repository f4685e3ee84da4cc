//! What the driver says about a GPU.

/// One GPU, as listed by [`Engine::devices`](crate::Engine::devices).
///
/// ```
/// for (number, device) in bfs_host::Engine::devices().unwrap_or_default().iter().enumerate() {
///     println!("{number}: {}, {} MiB free", device.name(), device.free_bytes() >> 20);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub(crate) name: String,
    pub(crate) compute_capability: (u32, u32),
    pub(crate) multiprocessors: u32,
    pub(crate) total_bytes: u64,
    pub(crate) free_bytes: u64,
    pub(crate) driver_version: (u32, u32),
}

impl DeviceInfo {
    /// The product name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The major and minor compute capability, such as `(9, 0)`.
    pub fn compute_capability(&self) -> (u32, u32) {
        self.compute_capability
    }

    /// The number of streaming multiprocessors.
    pub fn multiprocessors(&self) -> u32 {
        self.multiprocessors
    }

    /// The size of its memory.
    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    /// The memory that was free when the list was made.
    pub fn free_bytes(&self) -> u64 {
        self.free_bytes
    }

    /// The newest CUDA version that the driver supports, such as `(13, 0)`.
    pub fn driver_version(&self) -> (u32, u32) {
        self.driver_version
    }
}
