//! The CUDA driver: the only module that talks to `cust`.
//!
//! It uses `cust`'s bindings and none of its owning types. Those replace the thread's context,
//! and read every status as a closed enum that newer drivers have outgrown.

mod calls;
mod card;
mod context;
mod discovery;
mod kernels;
#[cfg(load_driver)]
mod loader;
mod ptx;
mod status;

pub use discovery::{devices, open};
