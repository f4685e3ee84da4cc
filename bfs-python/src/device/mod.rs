//! Arrays on a GPU, which come and go by DLPack.

mod export;
mod import;

pub use export::DeviceArray;
pub use import::DeviceVector;
