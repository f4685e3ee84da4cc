//! Arrays in device memory, as kernel parameters name them.

use core::marker::PhantomData;

/// Four words that one 16-byte access moves.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quad(pub [u32; 4]);

/// An array in device memory. Only the emulator checks indexes against its length.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Array<T> {
    pub address: u64,
    pub len: u64,
    element: PhantomData<T>,
}

impl<T> Array<T> {
    /// An optional array that was not supplied.
    pub const ABSENT: Self = Self::new(0, 0);

    #[inline(always)]
    pub const fn new(address: u64, len: u64) -> Self {
        Self {
            address,
            len,
            element: PhantomData,
        }
    }

    #[inline(always)]
    pub const fn is_present(&self) -> bool {
        self.address != 0
    }

    /// The `len` elements from `start` on.
    #[inline(always)]
    #[track_caller]
    pub fn slice(&self, start: u64, len: u64) -> Self {
        #[cfg(not(target_os = "cuda"))]
        assert!(
            start + len <= self.len,
            "slice {start}+{len} of {} elements",
            self.len
        );
        Self::new(self.address + start * core::mem::size_of::<T>() as u64, len)
    }

    /// The same bytes as whole elements of another type, for which they must be aligned.
    #[inline(always)]
    pub const fn cast<U>(&self) -> Array<U> {
        let bytes = self.len * core::mem::size_of::<T>() as u64;
        Array::new(self.address, bytes / core::mem::size_of::<U>() as u64)
    }
}
