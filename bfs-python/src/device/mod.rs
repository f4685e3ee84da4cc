//! Arrays on a GPU, which come and go by DLPack.

mod driver;
mod export;
mod import;
mod pool;

pub use export::DeviceArray;
pub use import::BorrowedCsr;
pub use pool::Pool;
