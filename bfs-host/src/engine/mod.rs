//! The engines, the traits that they implement, and the types in those traits. An engine knows only
//! dense `u32` vertices.

pub mod allowance;
pub mod backend;
pub mod betweenness;
pub mod cancel;
pub mod cpu;
pub mod device_info;
pub mod device_memory;
pub mod direction;
pub mod edges;
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub mod gpu;
pub mod memory_plan;
#[cfg(feature = "internals")]
#[allow(missing_docs)]
pub mod partition;
pub mod scouts;
pub mod strategy;
