//! What the host needs to launch a kernel.

/// How the host finds a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name of the `.entry` in the PTX.
    pub name: &'static str,
    /// Runs one thread of the kernel, given a pointer to its parameters.
    #[cfg(feature = "emulator")]
    pub emulate: unsafe fn(*const u8),
}

/// The `#[repr(C)]` parameters of one kernel, which it takes by value.
pub trait Kernel: Copy {
    const ENTRY: Entry;
}
