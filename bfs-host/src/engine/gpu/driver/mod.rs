//! The CUDA driver: the only module that talks to `cust`.
//!
//! Every function of `cust` that calls the driver reads the status as `CUresult`, a closed enum from
//! CUDA 11.4. The drivers that we need have newer codes, and one of those is undefined behaviour
//! there. So this module takes `cust`'s flags, and its bindings through [`calls`], which reads the
//! status as an integer. Where a type of `cust` would not fit in any case, the code says why.

mod calls;
mod card;
mod context;
mod discovery;
mod errors;
mod grant;
mod kernels;
#[cfg(load_driver)]
mod loader;
mod machine_code;
mod ptx;
mod spare_stages;
mod split;
mod status;

#[cfg(feature = "internals")]
pub use discovery::device_count;
pub use discovery::{devices, is_running, open};
