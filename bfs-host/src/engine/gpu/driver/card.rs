//! A card as a [`Device`]. Every call, and every release, runs inside the card's context.

use super::context::Context;
use super::kernels::Kernels;
use super::spare_stages::SpareStages;
use super::split::{self, Places, Refusal};
use super::status::Status;
use super::{calls, grant, ptx};
use crate::engine::gpu::runtime::device::{
    Device, Handle, Launch, Limits, Mapping, Resource, Split,
};
use crate::support::host_memory;
use crate::{Error, Result};
use bfs_kernels::Entry;
use cust::event::EventFlags;
use cust::stream::StreamFlags;
use cust::sys::CU_MEMHOSTALLOC_DEVICEMAP;
use rayon::prelude::*;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::OnceLock;
use std::time::Duration;

#[derive(derive_more::Debug)]
pub struct Card {
    limits: Limits,
    total_bytes: u64,
    granted_multiprocessors: OnceLock<u32>,
    spare_stages: SpareStages,
    #[debug(skip)]
    kernels: Kernels,
    context: Context,
}

impl Card {
    pub fn new(context: Context, kernels: Kernels, limits: Limits, total_bytes: u64) -> Self {
        Self {
            limits,
            total_bytes,
            granted_multiprocessors: OnceLock::new(),
            spare_stages: SpareStages::default(),
            kernels,
            context,
        }
    }

    fn lacks<T>(&self, needed: u64) -> Result<T> {
        let free = self.free_bytes()?;
        Err(Error::OutOfDeviceMemory { needed, free })
    }

    #[inline]
    fn call(&self, operation: &'static str, call: impl FnOnce() -> Status) -> Result<()> {
        let _entered = self.context.enter()?;
        call().check(operation)
    }

    /// The same for a copy or a fill, which the driver never sees if it is empty.
    #[inline]
    fn transfer(&self, what: &'static str, bytes: u64, call: impl Fn() -> Status) -> Result<()> {
        self.call(what, || if bytes == 0 { Status::SUCCESS } else { call() })
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        if let Ok(entered) = self.context.enter() {
            self.kernels.unload(&entered);
            // SAFETY: the spare stages have no other owner, and no work is using them.
            unsafe { unlock(self.spare_stages.take_all()) };
        }
    }
}

/// Frees page-locked memory of the current context, which nothing may be using.
unsafe fn unlock(mappings: Vec<Mapping>) {
    for mapping in mappings {
        // SAFETY: the caller gives up the mapping.
        let _ = unsafe { calls::cuMemFreeHost(mapping.host.as_ptr().cast()) };
    }
}

/// The driver's pointer for a stream or an event.
fn raw<T>(handle: Handle) -> *mut T {
    handle.0 as *mut T
}

impl Device for Card {
    fn limits(&self) -> Limits {
        self.limits
    }

    fn free_bytes(&self) -> Result<u64> {
        self.context.free_bytes()
    }

    fn wait_until_idle(&self) -> Result<()> {
        // SAFETY: the context is current.
        self.call("wait for the device", || unsafe {
            calls::cuCtxSynchronize()
        })
    }

    /// Not `cust`'s `DeviceBuffer`, which frees itself in whatever context is current.
    fn allocate(&self, bytes: u64) -> Result<u64> {
        let _entered = self.context.enter()?;
        let mut address = 0;
        let status = match bytes > self.total_bytes {
            true => Status::OUT_OF_MEMORY,
            // SAFETY: the pointer is to a local.
            false => unsafe { calls::cuMemAlloc_v2(&mut address, bytes as usize) },
        };
        if status == Status::OUT_OF_MEMORY {
            return self.lacks(bytes);
        }
        status.check("allocate device memory")?;
        Ok(address)
    }

    /// A release fails only when the context is broken or gone, and its resources with it.
    unsafe fn release(&self, resource: Resource) {
        let Ok(entered) = self.context.enter() else {
            return;
        };
        // The driver keeps streams and events while work needs them, but does not promise that of memory.
        if !matches!(resource, Resource::Stream(_) | Resource::Event(_)) {
            entered.drain();
        }
        // SAFETY: the caller gives up the resource, and no work is using it or the spare stages.
        unsafe {
            match resource {
                Resource::Memory(address) => _ = calls::cuMemFree_v2(address),
                Resource::Mapped(mapping) => unlock(self.spare_stages.put(mapping)),
                Resource::Split(range) => split::free(range),
                Resource::Stream(stream) => _ = calls::cuStreamDestroy_v2(raw(stream)),
                Resource::Event(event) => _ = calls::cuEventDestroy_v2(raw(event)),
            }
        }
    }

    /// Not `cust`'s `LockedBuffer`, which gives no address for kernels.
    fn allocate_mapped(&self, bytes: u64) -> Result<Mapping> {
        let _entered = self.context.enter()?;
        if let Some(mapping) = self.spare_stages.take(bytes) {
            return Ok(mapping);
        }
        let (mut host, mut device_address) = (null_mut(), 0);
        // SAFETY: the pointer is to a local.
        let status =
            unsafe { calls::cuMemHostAlloc(&mut host, bytes as usize, CU_MEMHOSTALLOC_DEVICEMAP) };
        if status != Status::OUT_OF_MEMORY {
            status.check("allocate page-locked memory")?;
        }
        let start = NonNull::new(host.cast()).filter(|_| status == Status::SUCCESS);
        let start = start.ok_or_else(|| host_memory::not_locked(bytes))?;
        // SAFETY: `host` is a new mapped allocation, which nobody else has.
        unsafe {
            calls::cuMemHostGetDevicePointer_v2(&mut device_address, host, 0)
                .check("map page-locked memory")
                .inspect_err(|_| _ = calls::cuMemFreeHost(host))?;
        }
        Ok(Mapping {
            host: start,
            device_address,
            bytes,
        })
    }

    fn split_granule(&self) -> Option<u64> {
        let entered = self.context.enter().ok()?;
        Places::of(self.context.device()).ok()?.granule(&entered)
    }

    fn allocate_split(&self, near_bytes: u64, far_bytes: u64) -> Result<Split> {
        let entered = self.context.enter()?;
        let places = Places::of(self.context.device()).map_err(|_| Refusal::Far);
        match places.and_then(|places| places.allocate(&entered, near_bytes, far_bytes)) {
            Ok(split) => Ok(split),
            Err(Refusal::Near(Status::OUT_OF_MEMORY)) => self.lacks(near_bytes),
            Err(Refusal::Far) => Err(host_memory::not_locked(far_bytes)),
            Err(Refusal::Near(status)) => {
                Err(status.error("join device memory to page-locked memory", ""))
            }
        }
    }

    /// Not `cust`'s `Stream`, which strips `NON_BLOCKING`, and cannot wrap a caller's stream.
    fn create_stream(&self) -> Result<Handle> {
        let mut stream = null_mut();
        // SAFETY: the pointer is to a local.
        self.call("create a stream", || unsafe {
            calls::cuStreamCreate(&mut stream, StreamFlags::NON_BLOCKING.bits())
        })?;
        Ok(Handle(stream as usize))
    }

    unsafe fn synchronize(&self, stream: Handle) -> Result<()> {
        // SAFETY: the caller keeps the stream alive.
        self.call("finish a stream's work", || unsafe {
            calls::cuStreamSynchronize(raw(stream))
        })
    }

    /// Not `cust`'s `Event`, which can only be recorded on its `Stream`.
    fn create_event(&self) -> Result<Handle> {
        let mut event = null_mut();
        // SAFETY: the pointer is to a local.
        self.call("create an event", || unsafe {
            calls::cuEventCreate(&mut event, EventFlags::DEFAULT.bits())
        })?;
        Ok(Handle(event as usize))
    }

    unsafe fn record(&self, stream: Handle, event: Handle) -> Result<()> {
        // SAFETY: the caller keeps both alive.
        self.call("record an event", || unsafe {
            calls::cuEventRecord(raw(event), raw(stream))
        })
    }

    unsafe fn wait(&self, event: Handle) -> Result<()> {
        // SAFETY: the caller keeps the event alive.
        self.call("finish the work before an event", || unsafe {
            calls::cuEventSynchronize(raw(event))
        })
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let mut milliseconds = 0.0;
        // SAFETY: the caller keeps both events alive.
        self.call("time two events", || unsafe {
            calls::cuEventElapsedTime(&mut milliseconds, raw(start), raw(end))
        })?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }

    /// Not `cust`'s asynchronous copies and fills, which also need its `Stream`.
    unsafe fn copy_in(&self, stream: Handle, to: u64, from: &[u8]) -> Result<()> {
        // SAFETY: the caller keeps the stream and both ranges alive until the copy is done.
        self.transfer("copy to the device", from.len() as u64, || unsafe {
            calls::cuMemcpyHtoDAsync_v2(to, from.as_ptr().cast(), from.len(), raw(stream))
        })
    }

    unsafe fn copy_out(&self, stream: Handle, to: &mut [u8], from: u64) -> Result<()> {
        let (bytes, to) = (to.len(), to.as_mut_ptr());
        // SAFETY: as in `copy_in`.
        self.transfer("copy from the device", bytes as u64, || unsafe {
            calls::cuMemcpyDtoHAsync_v2(to.cast(), from, bytes, raw(stream))
        })
    }

    unsafe fn copy_within(&self, stream: Handle, to: u64, from: u64, bytes: u64) -> Result<()> {
        // SAFETY: as in `copy_in`.
        self.transfer("copy within the device", bytes, || unsafe {
            calls::cuMemcpyDtoDAsync_v2(to, from, bytes as usize, raw(stream))
        })
    }

    unsafe fn fill(&self, stream: Handle, to: u64, byte: u8, bytes: u64) -> Result<()> {
        // SAFETY: the caller keeps the stream and the range alive until it is filled.
        self.transfer("fill device memory", bytes, || unsafe {
            calls::cuMemsetD8Async(to, byte, bytes as usize, raw(stream))
        })
    }

    fn compile_all(&self) -> Result<()> {
        let names: Vec<_> = ptx::kernels(ptx::TEXT).collect();
        names.into_par_iter().try_for_each(|name| {
            let entered = self.context.enter()?;
            let nothing = |_| Status::SUCCESS;
            self.kernels
                .with_function(&entered, name, nothing)
                .map(drop)
        })
    }

    fn resident_blocks(&self, kernel: Entry, threads: u32, shared_bytes: u32) -> Result<u32> {
        let entered = self.context.enter()?;
        let (mut blocks, threads, bytes) = (0, threads as i32, shared_bytes as usize);
        let occupancy = calls::cuOccupancyMaxActiveBlocksPerMultiprocessor;
        // SAFETY: the function stays loaded as long as `self`, and the pointer is to a local.
        let measure = |function| unsafe { occupancy(&mut blocks, function, threads, bytes) };
        (self.kernels.with_function(&entered, kernel.name, measure)?)
            .check("measure a kernel's occupancy")?;
        Ok(blocks as u32)
    }

    unsafe fn granted_multiprocessors(&self, stream: Handle) -> Result<u32> {
        if let Some(&granted) = self.granted_multiprocessors.get() {
            return Ok(granted);
        }
        // SAFETY: the caller keeps the stream alive.
        let granted = unsafe { grant::granted_multiprocessors(self, stream)? };
        Ok(*self.granted_multiprocessors.get_or_init(|| granted))
    }

    /// Not `cust`'s `launch!`, which needs its `Stream`, and has no cooperative form.
    ///
    /// A cooperative grid starts only when all its blocks fit, whatever else the card is running,
    /// so two never hold a part of it each. No lock orders them here: chaining streams would stop
    /// small grids from overlapping, and let one caller's stalled stream hold up all the others.
    unsafe fn launch(
        &self,
        stream: Handle,
        kernel: Entry,
        shape: Launch,
        params: *const u8,
    ) -> Result<()> {
        let entered = self.context.enter()?;
        let (blocks, threads, shared) = (shape.blocks, shape.threads, shape.shared_bytes);
        let mut arguments: [*mut c_void; 1] = [params.cast_mut().cast()];
        let (stream, list) = (raw(stream), arguments.as_mut_ptr());
        // SAFETY: every kernel takes one struct, which the driver only reads. The caller vouches
        // for its contents, the shape and the stream.
        let launch = |function| unsafe {
            if shape.cooperative {
                calls::cuLaunchCooperativeKernel(
                    function, blocks, 1, 1, threads, 1, 1, shared, stream, list,
                )
            } else {
                let no_extra = null_mut();
                calls::cuLaunchKernel(
                    function, blocks, 1, 1, threads, 1, 1, shared, stream, list, no_extra,
                )
            }
        };
        match self.kernels.with_function(&entered, kernel.name, launch)? {
            Status::SUCCESS => Ok(()),
            status => Err(status.error("launch a kernel", kernel.name)),
        }
    }
}
