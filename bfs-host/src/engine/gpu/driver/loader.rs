//! Loads the driver on first use, so that a program also starts where there is none.

use super::status::Status;
use libloading::Library;
use std::sync::OnceLock;

const LIBRARY_NAME: &str = if cfg!(windows) {
    "nvcuda.dll"
} else {
    "libcuda.so.1"
};

/// The driver's library, which is never unloaded, or why it could not be loaded.
pub fn library() -> Result<&'static Library, &'static str> {
    static LIBRARY: OnceLock<Result<Library, String>> = OnceLock::new();
    LIBRARY
        // SAFETY: the driver's initialisers are sound on any thread, at any time.
        .get_or_init(|| unsafe { Library::new(LIBRARY_NAME) }.map_err(|error| error.to_string()))
        .as_ref()
        .map_err(String::as_str)
}

/// The driver's function of this `name`, whose pointer type must be `F`.
pub unsafe fn function<F: Copy>(name: &str) -> Result<F, Status> {
    let library = library().map_err(|_| Status::STUB_LIBRARY)?;
    // SAFETY: the caller vouches for the type, and the library outlives the pointer.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol.map(|f| *f).map_err(|_| Status::SYMBOL_NOT_FOUND)
}
