//! One range of addresses that starts in device memory and ends in page-locked host memory.
//!
//! `cust` predates host memory in such a range, and its enums cannot name it.

use super::calls::{self, Access, Location, Properties};
use super::context::Entered;
use super::status::Status;
use crate::engine::gpu::runtime::device::{Mapping, Split};
use cust::sys::{CUdevice, CUmemAllocationGranularity_flags as Granularity};
use std::ptr::NonNull;

/// `CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID`.
const NEAREST_HOST_NODE: i32 = 134;

/// The part that failed.
pub enum Refusal {
    Near(Status),
    /// Whatever the cause, plain page-locked memory may still be had.
    Far,
}

/// Where the two parts of a card's ranges lie.
#[derive(Clone, Copy)]
pub struct Places {
    near: Location,
    far: Location,
}

impl Places {
    pub fn of(device: CUdevice) -> Result<Self, Status> {
        let mut node = 0;
        // SAFETY: the pointer is to a local.
        unsafe { calls::cuDeviceGetAttribute(&mut node, NEAREST_HOST_NODE, device) }.ok()?;
        Ok(Self {
            near: Location::device(device),
            // A host that has no nodes gives -1.
            far: Location::host_node(node.max(0)),
        })
    }

    /// What both parts are multiples of. Only making a range shows whether the system allows one.
    pub fn granule(self, entered: &Entered<'_>) -> Option<u64> {
        let mut granule = 1;
        for place in [self.near, self.far] {
            let (mut bytes, least) = (0, Granularity::CU_MEM_ALLOC_GRANULARITY_MINIMUM);
            let memory = Properties::at(place);
            // SAFETY: the pointers are to locals.
            let status =
                unsafe { calls::cuMemGetAllocationGranularity(&mut bytes, &memory, least) };
            status.ok().ok()?;
            granule = granule.max(bytes as u64);
        }
        let trial = self.allocate(entered, granule, granule).ok()?;
        // SAFETY: the range is new, and nothing has used it.
        unsafe { free(trial) };
        Some(granule)
    }

    /// Both sizes are positive multiples of the granule.
    pub fn allocate(
        self,
        _: &Entered<'_>,
        near_bytes: u64,
        far_bytes: u64,
    ) -> Result<Split, Refusal> {
        let (mut address, bytes) = (0, (near_bytes + far_bytes) as usize);
        // SAFETY: the pointer is to a local. Each part is mapped once into the new range, which
        // nobody else has, and a failure undoes what came before it.
        unsafe {
            let reserved = calls::cuMemAddressReserve(&mut address, bytes, 0, 0, 0);
            reserved.ok().map_err(|_| Refusal::Far)?;
            let far_address = address + near_bytes;
            map(address, near_bytes, self.near, &[self.near])
                .map_err(Refusal::Near)
                .and_then(|()| {
                    map(far_address, far_bytes, self.far, &[self.near, self.far])
                        .inspect_err(|_| _ = calls::cuMemUnmap(address, near_bytes as usize))
                        .map_err(|_| Refusal::Far)
                })
                .inspect_err(|_| _ = calls::cuMemAddressFree(address, bytes))?;
            Ok(Split {
                near_bytes,
                far: Mapping {
                    // A part that starts above zero is not null.
                    host: NonNull::new_unchecked(far_address as *mut u8),
                    device_address: far_address,
                    bytes: far_bytes,
                },
            })
        }
    }
}

/// Puts new memory from `place` at reserved addresses that have none, for `users` to read and write.
unsafe fn map(address: u64, bytes: u64, place: Location, users: &[Location]) -> Result<(), Status> {
    let (mut memory, bytes) = (0, bytes as usize);
    let access: Vec<_> = users.iter().copied().map(Access::full).collect();
    // SAFETY: the pointers are to locals, and the caller vouches for the addresses. The mapping
    // keeps the memory alive without its handle.
    unsafe {
        calls::cuMemCreate(&mut memory, bytes, &Properties::at(place), 0).ok()?;
        let mapped = calls::cuMemMap(address, bytes, 0, memory, 0);
        let _ = calls::cuMemRelease(memory);
        mapped.ok()?;
        calls::cuMemSetAccess(address, bytes, access.as_ptr(), access.len())
            .ok()
            .inspect_err(|_| _ = calls::cuMemUnmap(address, bytes))
    }
}

/// Releases a range from [`Places::allocate`], which nothing may be using.
pub unsafe fn free(split: Split) {
    let [near_bytes, far_bytes] = [split.near_bytes, split.far.bytes].map(|bytes| bytes as usize);
    // SAFETY: these are the range's two mappings, and the caller gives it up.
    unsafe {
        let _ = calls::cuMemUnmap(split.address(), near_bytes);
        let _ = calls::cuMemUnmap(split.far.device_address, far_bytes);
        let _ = calls::cuMemAddressFree(split.address(), near_bytes + far_bytes);
    }
}
