//! What the engine needs of a GPU. The CUDA driver implements it, and so does the emulator.

use crate::Result;
use bfs_kernels::Entry;
use std::fmt::Debug;
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::Duration;

/// The limits of a card that decide how kernels are launched.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub multiprocessors: u32,
    /// The largest block to launch. Every kernel has few enough registers for it.
    pub block_threads: u32,
    /// The most dynamic shared memory that one block can have.
    pub block_shared_bytes: u32,
}

/// The shape of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub blocks: u32,
    /// A multiple of the warp size.
    pub threads: u32,
    pub shared_bytes: u32,
    /// All blocks run at once, so that they may wait for each other.
    pub cooperative: bool,
}

/// A driver's stream or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub usize);

/// Page-locked host memory, which kernels can reach too.
#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    pub host: NonNull<u8>,
    pub device_address: u64,
    pub bytes: u64,
}

// SAFETY: it is only a pair of addresses, which are good on any thread.
unsafe impl Send for Mapping {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping {}

/// Device memory, and page-locked host memory at the addresses that follow it.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub near_bytes: u64,
    pub far: Mapping,
}

impl Split {
    pub fn address(&self) -> u64 {
        self.far.device_address - self.near_bytes
    }
}

/// What a device has given out, and takes back.
#[derive(Clone, Copy, Debug)]
pub enum Resource {
    Memory(u64),
    Mapped(Mapping),
    Split(Split),
    Stream(Handle),
    Event(Handle),
}

/// Keeps its device alive, and releases its resource when it is dropped.
#[derive(Debug)]
pub struct Owned(Arc<dyn Device>, Resource);

impl Owned {
    /// `resource` has just come from `device`, and has no other owner.
    pub(super) fn new(device: &Arc<dyn Device>, resource: Resource) -> Self {
        Self(Arc::clone(device), resource)
    }

    pub(super) fn device(&self) -> &Arc<dyn Device> {
        &self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this is the resource's only owner.
        unsafe { self.0.release(self.1) }
    }
}

/// One GPU. Any thread may call any method, and none changes the caller's current context.
///
/// Handles and addresses given to the `unsafe` methods must be live and this device's, and stay
/// so until the stream has finished with them.
pub trait Device: Debug + Send + Sync {
    fn limits(&self) -> Limits;
    fn free_bytes(&self) -> Result<u64>;
    /// Waits for the work on every stream, the application's own included.
    fn wait_until_idle(&self) -> Result<()>;
    /// Work in flight may still be using it. This never fails or panics.
    unsafe fn release(&self, resource: Resource);

    /// Uninitialised memory, aligned to 256 bytes. `bytes` is not zero.
    fn allocate(&self, bytes: u64) -> Result<u64>;
    /// Uninitialised host memory, aligned to 256 bytes. `bytes` is not zero.
    fn allocate_mapped(&self, bytes: u64) -> Result<Mapping>;
    /// What both parts of a [`Split`] are multiples of, or `None` if the system cannot make one.
    fn split_granule(&self) -> Option<u64>;
    /// Uninitialised memory. Both sizes are positive multiples of the granule.
    fn allocate_split(&self, near_bytes: u64, far_bytes: u64) -> Result<Split>;

    /// A stream that does not wait for the default stream.
    fn create_stream(&self) -> Result<Handle>;
    unsafe fn synchronize(&self, stream: Handle) -> Result<()>;

    fn create_event(&self) -> Result<Handle>;
    unsafe fn record(&self, stream: Handle, event: Handle) -> Result<()>;
    /// Waits on the host until the stream has passed `event`.
    unsafe fn wait(&self, event: Handle) -> Result<()>;
    /// The time between two events that have both been passed.
    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration>;

    unsafe fn copy_in(&self, stream: Handle, to: u64, from: &[u8]) -> Result<()>;
    unsafe fn copy_out(&self, stream: Handle, to: &mut [u8], from: u64) -> Result<()>;
    unsafe fn copy_within(&self, stream: Handle, to: u64, from: u64, bytes: u64) -> Result<()>;
    unsafe fn fill(&self, stream: Handle, to: u64, byte: u8, bytes: u64) -> Result<()>;

    /// Compiles the kernels that have not been used yet.
    fn compile_all(&self) -> Result<()>;
    /// How many such blocks one multiprocessor holds at once. Compiles the kernel if need be.
    fn resident_blocks(&self, kernel: Entry, threads: u32, shared_bytes: u32) -> Result<u32>;
    /// How many multiprocessors a cooperative launch may fill. Finding out may use the stream.
    unsafe fn granted_multiprocessors(&self, stream: Handle) -> Result<u32>;
    /// `params` points at the kernel's parameter struct, and is read before this returns.
    unsafe fn launch(
        &self,
        stream: Handle,
        kernel: Entry,
        shape: Launch,
        params: *const u8,
    ) -> Result<()>;
}
