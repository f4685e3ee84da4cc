//! Owned device resources: streams, events and buffers. Each keeps its device alive.

use super::device::{Device, Handle, Launch, Mapping, Owned, Resource};
use crate::Result;
use crate::support::host_memory;
use bfs_kernels::{Array, Kernel};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

/// An array in device memory. The device finishes its work before the memory is released.
#[derive(Debug)]
pub struct Buffer<T> {
    owned: Owned,
    array: Array<T>,
}

impl<T: Copy> Buffer<T> {
    /// `len` uninitialised elements.
    pub fn new(device: &Arc<dyn Device>, len: u64) -> Result<Self> {
        let address = device.allocate(len.saturating_mul(size_of::<T>() as u64).max(1))?;
        Ok(Self {
            owned: Owned::new(device, Resource::Memory(address)),
            array: Array::new(address, len),
        })
    }

    pub fn array(&self) -> Array<T> {
        self.array
    }
}

impl Buffer<u32> {
    /// A copy on the host, once all work on the device has finished.
    pub fn to_vec(&self) -> Result<Vec<u32>> {
        let mut words = host_memory::zeroed(self.array.len as usize)?;
        // SAFETY: `self` keeps the array alive, and the read waits.
        unsafe { self.stream_when_idle()?.read(&mut words, self.array)? };
        Ok(words)
    }

    /// The same on the device.
    pub fn try_clone(&self) -> Result<Self> {
        let stream = self.stream_when_idle()?;
        let copy = Self::new(stream.device(), self.array.len)?;
        // SAFETY: the arrays are equally long, and both live until the copy has been waited for.
        unsafe { stream.copy(copy.array, self.array)? };
        stream.synchronize().map(|()| copy)
    }

    fn stream_when_idle(&self) -> Result<Stream> {
        self.owned.device().wait_until_idle()?;
        Stream::new(self.owned.device())
    }
}

/// A zeroed array in page-locked host memory, which kernels can read and write too.
#[derive(Debug)]
pub struct Mapped<T> {
    _owned: Owned,
    mapping: Mapping,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Mapped<T> {
    pub fn new(device: &Arc<dyn Device>, len: usize) -> Result<Self> {
        let bytes = len * size_of::<T>();
        let mapping = device.allocate_mapped(bytes.max(1) as u64)?;
        // SAFETY: the mapping is new and holds `bytes` bytes.
        unsafe { mapping.host.write_bytes(0, bytes) };
        Ok(Self {
            _owned: Owned::new(device, Resource::Mapped(mapping)),
            mapping,
            len,
            element: PhantomData,
        })
    }

    /// For kernels. Whoever launches one must not hold a slice until it has finished.
    pub fn array(&self) -> Array<T> {
        Array::new(self.mapping.device_address, self.len as u64)
    }

    pub fn as_slice(&self) -> &[T] {
        // SAFETY: the mapping holds `len` aligned elements, and any bytes are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.mapping.host.as_ptr().cast(), self.len) }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as in `as_slice`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.mapping.host.as_ptr().cast(), self.len) }
    }
}

/// A point in a stream's work.
#[derive(Debug)]
pub struct Event {
    owned: Owned,
    handle: Handle,
}

impl Event {
    pub fn new(device: &Arc<dyn Device>) -> Result<Self> {
        let handle = device.create_event()?;
        let owned = Owned::new(device, Resource::Event(handle));
        Ok(Self { owned, handle })
    }

    /// Waits until the stream has passed the point last recorded, if any.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: this event owns its handle.
        unsafe { self.owned.device().wait(self.handle) }
    }

    /// The time from `start` to this event, once both have been passed.
    pub fn since(&self, start: &Self) -> Result<Duration> {
        // SAFETY: both events own their handles.
        unsafe { self.owned.device().elapsed(start.handle, self.handle) }
    }
}

/// An ordered queue of device work.
///
/// Its `unsafe` methods need every array to be live memory of this device until the work is done.
#[derive(Debug)]
pub struct Stream {
    device: Arc<dyn Device>,
    handle: Handle,
    /// `None` for a caller's stream.
    _owned: Option<Owned>,
}

impl Stream {
    pub fn new(device: &Arc<dyn Device>) -> Result<Self> {
        let handle = device.create_stream()?;
        Ok(Self {
            device: Arc::clone(device),
            handle,
            _owned: Some(Owned::new(device, Resource::Stream(handle))),
        })
    }

    /// Wraps a caller's stream, which must be this device's and outlive the result.
    pub unsafe fn borrow(device: &Arc<dyn Device>, handle: Handle) -> Self {
        Self {
            device: Arc::clone(device),
            handle,
            _owned: None,
        }
    }

    pub fn device(&self) -> &Arc<dyn Device> {
        &self.device
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the handle lives as long as `self`.
        unsafe { self.device.synchronize(self.handle) }
    }

    pub fn record(&self, event: &Event) -> Result<()> {
        // SAFETY: both handles live as long as their owners.
        unsafe { self.device.record(self.handle, event.handle) }
    }

    /// Copies `from` to the start of `to`, and waits for it.
    pub unsafe fn write<T: Pod>(&self, to: Array<T>, from: &[T]) -> Result<()> {
        // SAFETY: `from` outlives the copy, which is waited for.
        unsafe { self.start_write(to, from)? };
        self.synchronize()
    }

    /// As `write`, but `from` must stay unchanged until the stream has passed the copy.
    pub unsafe fn start_write<T: Pod>(&self, to: Array<T>, from: &[T]) -> Result<()> {
        let to = to.slice(0, from.len() as u64).address;
        // SAFETY: `to` has room for `from`, and the caller keeps both alive.
        unsafe { self.device.copy_in(self.handle, to, cast_slice(from)) }
    }

    /// Fills `to` from the start of `from`, and waits for it.
    pub unsafe fn read<T: Pod>(&self, to: &mut [T], from: Array<T>) -> Result<()> {
        // SAFETY: `to` outlives the copy, which is waited for.
        unsafe { self.start_read(to, from)? };
        self.synchronize()
    }

    /// As `read`, but `to` must be left alone until the stream has passed the copy.
    pub unsafe fn start_read<T: Pod>(&self, to: &mut [T], from: Array<T>) -> Result<()> {
        let from = from.slice(0, to.len() as u64).address;
        // SAFETY: `from` holds enough for `to`, and the caller keeps both alive.
        unsafe { self.device.copy_out(self.handle, cast_slice_mut(to), from) }
    }

    /// Copies `from` to the start of `to`.
    pub unsafe fn copy<T>(&self, to: Array<T>, from: Array<T>) -> Result<()> {
        let (to, bytes) = (to.slice(0, from.len).address, from.cast::<u8>().len);
        // SAFETY: `to` has room for `from`, and the caller keeps both alive.
        unsafe {
            self.device
                .copy_within(self.handle, to, from.address, bytes)
        }
    }

    /// Sets every byte of `array`.
    pub unsafe fn fill<T>(&self, array: Array<T>, byte: u8) -> Result<()> {
        let bytes = array.cast::<u8>().len;
        // SAFETY: the caller keeps the array alive.
        unsafe { self.device.fill(self.handle, array.address, byte, bytes) }
    }

    /// The launch that just fills the card with blocks of `threads`, for a grid-stride kernel.
    pub fn full_grid<K: Kernel>(&self, threads: u32, shared_bytes: u32) -> Result<Launch> {
        let (device, limits) = (&self.device, self.device.limits());
        let threads = threads.min(limits.block_threads);
        let resident = device.resident_blocks(K::ENTRY, threads, shared_bytes)?;
        Ok(Launch {
            blocks: resident * limits.multiprocessors,
            threads,
            shared_bytes,
            cooperative: false,
        })
    }

    /// The largest cooperative launch of such blocks that this process is allowed.
    pub fn cooperative_grid<K: Kernel>(&self, threads: u32, shared_bytes: u32) -> Result<Launch> {
        let full = self.full_grid::<K>(threads, shared_bytes)?;
        let resident = full.blocks / self.device.limits().multiprocessors;
        // SAFETY: the handle lives as long as this stream.
        let granted = unsafe { self.device.granted_multiprocessors(self.handle)? };
        Ok(Launch {
            blocks: resident * granted,
            cooperative: true,
            ..full
        })
    }

    /// Starts a kernel. `params` and `shape` must be as that kernel documents.
    pub unsafe fn launch<K: Kernel>(&self, params: &K, shape: Launch) -> Result<()> {
        let params = std::ptr::from_ref(params).cast();
        // SAFETY: `params` is this kernel's struct, and the caller vouches for its contents.
        unsafe { self.device.launch(self.handle, K::ENTRY, shape, params) }
    }
}
