//! A device that runs the kernels' source on the host, for tests. Its streams do their work at
//! once, and any misuse is a panic.

use super::runtime::device::{Device, Handle, Launch, Limits, Mapping, Resource, Split};
use crate::support::host_memory;
use crate::{Error, Result};
use bfs_kernels::Entry;
use bfs_kernels::emulator::{self, Grid, Memory};
use bytemuck::cast_slice;
use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The card to emulate.
#[derive(Clone, Copy, Debug)]
pub struct EmulatorSettings {
    /// Chooses the order in which threads run.
    pub seed: u64,
    /// Each holds one block of the largest size, or several smaller ones.
    pub multiprocessors: u32,
    /// The largest block: a multiple of 32.
    pub block_threads: u32,
    /// The shared memory of one multiprocessor.
    pub shared_bytes: u32,
    /// The size of device memory.
    pub memory_bytes: u64,
    /// Each allocation takes a multiple of this, as a driver's do.
    pub page_bytes: u64,
    /// How much host memory may be page-locked.
    pub lockable_bytes: u64,
    /// The unit of a range that joins device and host memory, if there can be one.
    pub split_granule: Option<u64>,
}

impl Default for EmulatorSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            multiprocessors: 3,
            block_threads: 64,
            shared_bytes: 48 << 10,
            memory_bytes: 1 << 30,
            page_bytes: 1,
            lockable_bytes: u64::MAX,
            split_granule: Some(256),
        }
    }
}

/// What an emulated device holds, and what it has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EmulatorUsage {
    /// Allocations, mappings, streams and events that have not been released.
    pub live_resources: u64,
    /// Device memory in use.
    pub live_bytes: u64,
    /// The most that `live_bytes` has been.
    pub peak_bytes: u64,
    /// Page-locked host memory in use.
    pub locked_bytes: u64,
    /// Device allocations so far, freed or not.
    pub allocations: u64,
    /// Kernel launches so far.
    pub launches: u64,
}

#[derive(Debug, Default)]
struct State {
    usage: EmulatorUsage,
    /// The live streams and events, each event with the time at which it was recorded.
    handles: HashMap<usize, Option<Instant>>,
    last_handle: usize,
}

/// An emulated GPU.
#[derive(Debug)]
pub struct Emulator {
    settings: EmulatorSettings,
    memory: Memory,
    state: Mutex<State>,
}

impl Emulator {
    /// An idle card with all its memory free.
    pub fn new(settings: EmulatorSettings) -> Self {
        Self {
            settings,
            memory: Memory::default(),
            state: Mutex::default(),
        }
    }

    /// The counts at this moment.
    pub fn usage(&self) -> EmulatorUsage {
        self.state().usage
    }

    /// The address of a copy of `words` that stands for an application's own device memory. It is
    /// not counted, and lasts as long as the emulator.
    pub fn place(&self, words: &[u32]) -> u64 {
        let bytes = size_of_val(words) as u64;
        let address = self.memory.allocate(bytes).expect("no host memory");
        // SAFETY: the allocation is new, and holds `bytes`.
        unsafe { self.copy_in(Handle(0), address, cast_slice(words)) }.expect("it cannot fail");
        address
    }

    /// The `len` words at a device address.
    pub fn fetch(&self, address: u64, len: usize) -> Vec<u32> {
        let mut words = vec![0u32; len];
        let from = self.memory.host_pointer(address, 4 * len as u64);
        // SAFETY: `host_pointer` has checked the range.
        unsafe { from.copy_to(words.as_mut_ptr().cast(), 4 * len) };
        words
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The address of a new resource, which has these sizes on the device and on the host.
    fn take(&self, near_bytes: u64, far_bytes: u64) -> Result<u64> {
        let usage = &mut self.state().usage;
        if far_bytes > self.settings.lockable_bytes - usage.locked_bytes {
            return Err(host_memory::refused(far_bytes));
        }
        let needed = near_bytes.next_multiple_of(self.settings.page_bytes);
        let free = self.settings.memory_bytes - usage.live_bytes;
        let address = (needed <= free).then(|| self.memory.allocate(near_bytes + far_bytes));
        let Some(Some(address)) = address else {
            return Err(Error::OutOfDeviceMemory { needed, free });
        };
        usage.live_resources += 1;
        usage.allocations += u64::from(near_bytes != 0);
        usage.locked_bytes += far_bytes;
        usage.live_bytes += needed;
        usage.peak_bytes = usage.peak_bytes.max(usage.live_bytes);
        Ok(address)
    }

    fn mapping_at(&self, device_address: u64, bytes: u64) -> Mapping {
        let host = NonNull::new(self.memory.host_pointer(device_address, 0));
        Mapping {
            host: host.expect("allocations are not null"),
            device_address,
            bytes,
        }
    }

    fn create_handle(&self) -> Handle {
        let mut state = self.state();
        state.usage.live_resources += 1;
        state.last_handle += 1;
        let handle = state.last_handle;
        state.handles.insert(handle, None);
        Handle(handle)
    }

    /// Panics unless `stream` is live or the default stream.
    fn check_stream(&self, stream: Handle) {
        let live = stream.0 == 0 || self.state().handles.contains_key(&stream.0);
        assert!(live, "a dead stream");
    }

    /// The host's copy of the device memory that `stream` is about to use.
    fn reach(&self, stream: Handle, address: u64, bytes: u64) -> *mut u8 {
        self.check_stream(stream);
        match bytes {
            0 => NonNull::dangling().as_ptr(),
            _ => self.memory.host_pointer(address, bytes),
        }
    }
}

impl Device for Emulator {
    fn limits(&self) -> Limits {
        Limits {
            multiprocessors: self.settings.multiprocessors,
            block_threads: self.settings.block_threads,
            block_shared_bytes: self.settings.shared_bytes,
        }
    }

    fn wait_until_idle(&self) -> Result<()> {
        Ok(())
    }

    fn free_bytes(&self) -> Result<u64> {
        Ok(self.settings.memory_bytes - self.usage().live_bytes)
    }

    fn allocate(&self, bytes: u64) -> Result<u64> {
        assert!(bytes > 0, "an empty allocation");
        self.take(bytes, 0)
    }

    unsafe fn release(&self, resource: Resource) {
        let mut state = self.state();
        let (near_bytes, far_bytes) = match resource {
            Resource::Memory(address) => (self.memory.free(address), 0),
            Resource::Mapped(mapping) => (0, self.memory.free(mapping.device_address)),
            Resource::Split(split) => {
                self.memory.free(split.address());
                (split.near_bytes, split.far.bytes)
            }
            Resource::Stream(handle) | Resource::Event(handle) => {
                state.handles.remove(&handle.0).expect("a dead handle");
                (0, 0)
            }
        };
        state.usage.live_resources -= 1;
        state.usage.locked_bytes -= far_bytes;
        state.usage.live_bytes -= near_bytes.next_multiple_of(self.settings.page_bytes);
    }

    fn allocate_mapped(&self, bytes: u64) -> Result<Mapping> {
        assert!(bytes > 0, "an empty allocation");
        Ok(self.mapping_at(self.take(0, bytes)?, bytes))
    }

    fn split_granule(&self) -> Option<u64> {
        self.settings.split_granule
    }

    fn allocate_split(&self, near_bytes: u64, far_bytes: u64) -> Result<Split> {
        let granule = self.split_granule().expect("a card that can split");
        let is_whole = |bytes: u64| bytes > 0 && bytes.is_multiple_of(granule);
        assert!(
            is_whole(near_bytes) && is_whole(far_bytes),
            "a broken granule"
        );
        let far = self.mapping_at(self.take(near_bytes, far_bytes)? + near_bytes, far_bytes);
        Ok(Split { near_bytes, far })
    }

    fn create_stream(&self) -> Result<Handle> {
        Ok(self.create_handle())
    }

    unsafe fn synchronize(&self, stream: Handle) -> Result<()> {
        self.check_stream(stream);
        Ok(())
    }

    fn create_event(&self) -> Result<Handle> {
        Ok(self.create_handle())
    }

    unsafe fn record(&self, stream: Handle, event: Handle) -> Result<()> {
        self.check_stream(stream);
        let mut state = self.state();
        *state.handles.get_mut(&event.0).expect("a dead event") = Some(Instant::now());
        Ok(())
    }

    unsafe fn wait(&self, event: Handle) -> Result<()> {
        assert!(self.state().handles.contains_key(&event.0), "a dead event");
        Ok(())
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let state = self.state();
        let time = |event: Handle| state.handles[&event.0].expect("an unrecorded event");
        Ok(time(end) - time(start))
    }

    unsafe fn copy_in(&self, stream: Handle, to: u64, from: &[u8]) -> Result<()> {
        let to = self.reach(stream, to, from.len() as u64);
        // SAFETY: `reach` has checked the range.
        unsafe { to.copy_from(from.as_ptr(), from.len()) };
        Ok(())
    }

    unsafe fn copy_out(&self, stream: Handle, to: &mut [u8], from: u64) -> Result<()> {
        let from = self.reach(stream, from, to.len() as u64);
        // SAFETY: `reach` has checked the range.
        unsafe { from.copy_to(to.as_mut_ptr(), to.len()) };
        Ok(())
    }

    unsafe fn copy_within(&self, stream: Handle, to: u64, from: u64, bytes: u64) -> Result<()> {
        assert!(to.abs_diff(from) >= bytes, "a copy overlaps itself");
        let [to, from] = [to, from].map(|address| self.reach(stream, address, bytes));
        // SAFETY: `reach` has checked both sides.
        unsafe { to.copy_from(from, bytes as usize) };
        Ok(())
    }

    unsafe fn fill(&self, stream: Handle, to: u64, byte: u8, bytes: u64) -> Result<()> {
        let to = self.reach(stream, to, bytes);
        // SAFETY: `reach` has checked the range.
        unsafe { to.write_bytes(byte, bytes as usize) };
        Ok(())
    }

    /// The emulator's kernels are compiled with the crate.
    fn compile_all(&self) -> Result<()> {
        Ok(())
    }

    fn resident_blocks(&self, _: Entry, threads: u32, shared_bytes: u32) -> Result<u32> {
        let by_threads = self.settings.block_threads / threads;
        let by_shared = self.settings.shared_bytes.checked_div(shared_bytes);
        Ok(by_threads.min(by_shared.unwrap_or(u32::MAX)))
    }

    unsafe fn granted_multiprocessors(&self, _: Handle) -> Result<u32> {
        Ok(self.settings.multiprocessors)
    }

    unsafe fn launch(
        &self,
        stream: Handle,
        kernel: Entry,
        shape: Launch,
        params: *const u8,
    ) -> Result<()> {
        self.check_stream(stream);
        let launches = {
            let usage = &mut self.state().usage;
            usage.launches += 1;
            usage.launches
        };
        let resident = self.resident_blocks(kernel, shape.threads, shape.shared_bytes)?;
        let grid = Grid {
            blocks: shape.blocks,
            threads: shape.threads,
            shared_bytes: shape.shared_bytes,
            resident_blocks: resident * self.settings.multiprocessors,
            cooperative: shape.cooperative,
            seed: self.settings.seed.rotate_left(32) ^ launches,
        };
        // SAFETY: the caller passes this kernel's parameters.
        unsafe { emulator::launch(&self.memory, kernel, grid, params) };
        Ok(())
    }
}
