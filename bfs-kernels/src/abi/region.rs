//! Lays arrays out in shared memory, so that one declaration gives the device their places and the
//! host their total size.

use core::marker::PhantomData;
use core::mem::{align_of, size_of};

/// Room for `len` elements, `offset` bytes into a block's shared memory.
#[derive(Clone, Copy)]
pub(crate) struct Region<T> {
    pub offset: u32,
    pub len: u32,
    element: PhantomData<T>,
}

impl<T> Region<T> {
    #[inline(always)]
    pub const fn first(len: u32) -> Self {
        Self {
            offset: 0,
            len,
            element: PhantomData,
        }
    }

    /// The region after this one, aligned for its elements.
    #[inline(always)]
    pub const fn then<U>(&self, len: u32) -> Region<U> {
        let slack = align_of::<U>() as u32 - 1;
        Region {
            offset: (self.end() + slack) & !slack,
            len,
            element: PhantomData,
        }
    }

    /// The same bytes as whole elements of another type, for which they must be aligned.
    #[inline(always)]
    #[cfg(any(target_os = "cuda", feature = "emulator"))]
    pub const fn cast<U>(&self) -> Region<U> {
        Region {
            offset: self.offset,
            len: self.len * size_of::<T>() as u32 / size_of::<U>() as u32,
            element: PhantomData,
        }
    }

    /// The bytes that this region and those before it take.
    #[inline(always)]
    pub const fn end(&self) -> u32 {
        self.offset + self.len * size_of::<T>() as u32
    }
}

#[cfg(test)]
mod tests;
