//! The driver's functions that are in use, each returning a [`Status`].
//!
//! The safety rules of each are those of the CUDA driver API.
#![allow(non_snake_case, clippy::too_many_arguments)]

use super::status::Status;
use cust::sys::{
    self, CUcontext, CUdevice, CUdevice_attribute, CUdeviceptr, CUevent, CUfunction,
    CUfunction_attribute, CUjit_option, CUmemAccessDesc, CUmemAllocationGranularity_flags,
    CUmemAllocationProp, CUmodule, CUresult, CUstream,
};
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::hint::black_box;
use std::mem::transmute;

/// The type that `cust` declares for an argument.
macro_rules! declared {
    ($passed:ty) => {
        $passed
    };
    ($passed:ty, $declared:ty) => {
        $declared
    };
}

/// Wraps `cust`'s binding of each function, which also checks the signature given here. Where the
/// driver is loaded and not linked, it also defines the symbol that the binding refers to.
macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty $(as $declared:ty)?),*);)*) => {
        $(
            #[inline]
            pub unsafe fn $name($($argument: $type),*) -> Status {
                type Declared = unsafe extern "C" fn($(declared!($type $(, $declared)?)),*) -> CUresult;
                type Actual = unsafe extern "C" fn($($type),*) -> Status;
                // SAFETY: the C function deals in `int` where the binding says `CUresult`.
                // `black_box` keeps the optimiser from assuming that enum's range. The caller
                // vouches for the arguments.
                unsafe { black_box(transmute::<Declared, Actual>(sys::$name))($($argument),*) }
            }
        )*

        #[cfg(load_driver)]
        mod forwarders {
            use super::super::loader;
            use super::*;
            use std::sync::OnceLock;

            $(
                // If a shared library exported it, other code could take it for the driver's own.
                #[cfg(target_os = "linux")]
                std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

                #[unsafe(no_mangle)]
                unsafe extern "C" fn $name($($argument: $type),*) -> Status {
                    type Function = unsafe extern "C" fn($($type),*) -> Status;
                    static FOUND: OnceLock<Result<Function, Status>> = OnceLock::new();
                    // SAFETY: this is the function's signature, and the caller follows its rules.
                    unsafe {
                        match *FOUND.get_or_init(|| loader::function(stringify!($name))) {
                            Ok(function) => function($($argument),*),
                            Err(status) => status,
                        }
                    }
                }
            )*
        }
    };
}

functions! {
    cuInit(flags: c_uint);
    cuDriverGetVersion(version: *mut c_int);
    cuGetErrorName(status: Status as CUresult, name: *mut *const c_char);
    cuGetErrorString(status: Status as CUresult, text: *mut *const c_char);

    cuDeviceGetCount(count: *mut c_int);
    cuDeviceGet(device: *mut CUdevice, number: c_int);
    cuDeviceGetName(name: *mut c_char, capacity: c_int, device: CUdevice);
    cuDeviceGetAttribute(value: *mut c_int, attribute: c_int as CUdevice_attribute, device: CUdevice);
    cuDeviceTotalMem_v2(bytes: *mut usize, device: CUdevice);

    cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice);
    cuDevicePrimaryCtxRelease_v2(device: CUdevice);
    cuCtxPushCurrent_v2(context: CUcontext);
    cuCtxPopCurrent_v2(context: *mut CUcontext);
    cuCtxSynchronize();

    cuMemGetInfo_v2(free: *mut usize, total: *mut usize);
    cuMemAlloc_v2(address: *mut CUdeviceptr, bytes: usize);
    cuMemFree_v2(address: CUdeviceptr);
    cuMemHostAlloc(host: *mut *mut c_void, bytes: usize, flags: c_uint);
    cuMemHostGetDevicePointer_v2(address: *mut CUdeviceptr, host: *mut c_void, flags: c_uint);
    cuMemFreeHost(host: *mut c_void);
    cuMemcpyHtoDAsync_v2(to: CUdeviceptr, from: *const c_void, bytes: usize, stream: CUstream);
    cuMemcpyDtoHAsync_v2(to: *mut c_void, from: CUdeviceptr, bytes: usize, stream: CUstream);
    cuMemcpyDtoDAsync_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream);
    cuMemsetD8Async(to: CUdeviceptr, byte: u8, bytes: usize, stream: CUstream);

    cuMemGetAllocationGranularity(
        bytes: *mut usize, properties: *const Properties as *const CUmemAllocationProp,
        option: CUmemAllocationGranularity_flags
    );
    cuMemAddressReserve(
        address: *mut CUdeviceptr, bytes: usize, alignment: usize, hint: CUdeviceptr, flags: u64
    );
    cuMemAddressFree(address: CUdeviceptr, bytes: usize);
    cuMemCreate(
        memory: *mut u64, bytes: usize, properties: *const Properties as *const CUmemAllocationProp,
        flags: u64
    );
    cuMemRelease(memory: u64);
    cuMemMap(address: CUdeviceptr, bytes: usize, offset: usize, memory: u64, flags: u64);
    cuMemUnmap(address: CUdeviceptr, bytes: usize);
    cuMemSetAccess(
        address: CUdeviceptr, bytes: usize, access: *const Access as *const CUmemAccessDesc,
        count: usize
    );

    cuStreamCreate(stream: *mut CUstream, flags: c_uint);
    cuStreamDestroy_v2(stream: CUstream);
    cuStreamSynchronize(stream: CUstream);
    cuEventCreate(event: *mut CUevent, flags: c_uint);
    cuEventDestroy_v2(event: CUevent);
    cuEventRecord(event: CUevent, stream: CUstream);
    cuEventSynchronize(event: CUevent);
    cuEventElapsedTime(milliseconds: *mut f32, start: CUevent, end: CUevent);

    cuModuleLoadDataEx(
        module: *mut CUmodule, image: *const c_void,
        option_count: c_uint, options: *mut CUjit_option, values: *mut *mut c_void
    );
    cuModuleUnload(module: CUmodule);
    cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char);
    cuFuncSetAttribute(function: CUfunction, attribute: CUfunction_attribute, value: c_int);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: *mut c_int, function: CUfunction, threads: c_int, shared_bytes: usize
    );
    cuLaunchKernel(
        function: CUfunction,
        blocks_x: c_uint, blocks_y: c_uint, blocks_z: c_uint,
        threads_x: c_uint, threads_y: c_uint, threads_z: c_uint,
        shared_bytes: c_uint, stream: CUstream, params: *mut *mut c_void, extra: *mut *mut c_void
    );
    cuLaunchCooperativeKernel(
        function: CUfunction,
        blocks_x: c_uint, blocks_y: c_uint, blocks_z: c_uint,
        threads_x: c_uint, threads_y: c_uint, threads_z: c_uint,
        shared_bytes: c_uint, stream: CUstream, params: *mut *mut c_void
    );
}

/// A `CUmemLocation`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Location {
    kind: c_int,
    id: c_int,
}

impl Location {
    pub fn device(id: CUdevice) -> Self {
        Self { kind: 1, id }
    }

    /// The memory of one of the host's NUMA nodes.
    pub fn host_node(id: c_int) -> Self {
        Self { kind: 3, id }
    }
}

/// A `CUmemAllocationProp`.
#[repr(C)]
pub struct Properties {
    kind: c_int,
    handle_types: c_int,
    location: Location,
    unused: [u64; 2],
}

impl Properties {
    /// Memory that stays at `location`, and is for this process only.
    pub fn at(location: Location) -> Self {
        Self {
            kind: 1,
            handle_types: 0,
            location,
            unused: [0; 2],
        }
    }
}

/// A `CUmemAccessDesc`.
#[repr(C)]
pub struct Access {
    location: Location,
    flags: c_int,
}

impl Access {
    /// Reading and writing from `location`.
    pub fn full(location: Location) -> Self {
        Self { location, flags: 3 }
    }
}

const _: () = assert!(size_of::<Properties>() == size_of::<CUmemAllocationProp>());
const _: () = assert!(size_of::<Access>() == size_of::<CUmemAccessDesc>());

/// The C string that the driver wrote into `buffer`.
pub fn text_in(buffer: &[u8]) -> String {
    let text = buffer.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}
