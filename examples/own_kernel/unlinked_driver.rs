//! This workspace links no `libcuda`, so that it builds with no CUDA toolkit. `bfs-host` supplies
//! the driver calls that it makes itself, and these are the others that `cust` makes here. An
//! application that links the driver, as `cust` does by default, needs none of this.

use cust::sys::{CUcontext, CUresult, CUstream};
use libloading::Library;
use std::ffi::{c_int, c_uint, c_void};
use std::sync::LazyLock;

static DRIVER: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: the driver's initialisers are sound on any thread, at any time.
    unsafe { Library::new("libcuda.so.1") }.expect("the engine has loaded the driver")
});

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> c_int {
            type Function = unsafe extern "C" fn($($type),*) -> c_int;
            // SAFETY: this is the function's signature, and the caller follows its rules.
            unsafe {
                match DRIVER.get::<Function>(stringify!($name).as_bytes()) {
                    Ok(function) => function($($argument),*),
                    Err(_) => CUresult::CUDA_ERROR_NOT_FOUND as c_int,
                }
            }
        }
    )*};
}

forward! {
    cuCtxSetCurrent(context: CUcontext);
    cuStreamCreateWithPriority(stream: *mut CUstream, flags: c_uint, priority: c_int);
    cuMemcpyHtoD_v2(to: u64, from: *const c_void, bytes: usize);
    cuMemcpyDtoH_v2(to: *mut c_void, from: u64, bytes: usize);
}
