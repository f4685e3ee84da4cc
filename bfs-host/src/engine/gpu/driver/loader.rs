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

/// A function of the driver, looked up once.
pub struct Symbol<F> {
    name: &'static str,
    function: OnceLock<Result<F, Status>>,
}

impl<F: Copy> Symbol<F> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            function: OnceLock::new(),
        }
    }

    /// `F` must be the function's pointer type.
    #[inline]
    pub unsafe fn get(&self) -> Result<F, Status> {
        *self.function.get_or_init(|| {
            let library = library().map_err(|_| Status::STUB_LIBRARY)?;
            // SAFETY: the caller vouches for the type, and the library outlives the pointer.
            let symbol = unsafe { library.get::<F>(self.name.as_bytes()) };
            symbol.map(|f| *f).map_err(|_| Status::SYMBOL_NOT_FOUND)
        })
    }
}
