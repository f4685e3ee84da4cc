//! Typed access to global and shared memory, on top of the raw accesses in `arch`.

use crate::abi::region::Region;
use crate::device::arch::{self, Atomic, Word};
use crate::{Array, Quad};
use core::marker::PhantomData;
use core::mem::{size_of, MaybeUninit};

/// `field!(array, name)` is that field of the first struct in an [`Array`], as an array of one.
macro_rules! field {
    ($array:expr, $name:ident) => {
        $array.project(|whole| core::ptr::addr_of!((*whole).$name))
    };
}

impl<T> Array<T> {
    /// For `field!`. Rust 1.63 has no `offset_of!`, but this too becomes a constant.
    #[inline(always)]
    pub(crate) fn project<F>(&self, place: impl Fn(*const T) -> *const F) -> Array<F> {
        let whole = MaybeUninit::<T>::uninit();
        let offset = place(whole.as_ptr()) as u64 - whole.as_ptr() as u64;
        Array::new(self.address + offset, 1)
    }
}

impl<T: Word> Array<T> {
    /// The address of an element, which must exist if it is `wanted`.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn address_of(&self, wanted: bool, index: impl Into<u64>) -> u64 {
        let index = index.into();
        check_index(wanted, index, self.len);
        self.address
            .wrapping_add(index.wrapping_mul(size_of::<T>() as u64))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load(&self, index: impl Into<u64>) -> T {
        T::load(self.address_of(true, index))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load_if(&self, wanted: bool, index: impl Into<u64>, otherwise: T) -> T {
        T::load_if(wanted, self.address_of(wanted, index), otherwise)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn stream_if(&self, wanted: bool, index: impl Into<u64>, otherwise: T) -> T {
        T::stream_if(wanted, self.address_of(wanted, index), otherwise)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn store(&self, index: impl Into<u64>, value: T) {
        T::store(self.address_of(true, index), value)
    }
}

impl Array<u32> {
    /// Stores those of four values, from a multiple of four on, whose bit is set in `chosen` and
    /// whose element exists.
    #[inline(always)]
    pub(crate) unsafe fn store_some(&self, first: u32, chosen: u32, values: [u32; 4]) {
        let existing = (self.len as u32).saturating_sub(first).min(4);
        let chosen = chosen & ((1 << existing) - 1);
        if chosen == 0xf {
            self.cast::<Quad>().store(first / 4, Quad(values));
        } else {
            unroll4!(i => if chosen >> i & 1 != 0 {
                self.store(first + i as u32, values[i])
            });
        }
    }
}

impl<T: Atomic> Array<T> {
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load_relaxed_if(
        &self,
        wanted: bool,
        index: impl Into<u64>,
        otherwise: T,
    ) -> T {
        T::load_relaxed_if(wanted, self.address_of(wanted, index), otherwise)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load_stale_if(
        &self,
        wanted: bool,
        index: impl Into<u64>,
        otherwise: T,
    ) -> T {
        T::load_stale_if(wanted, self.address_of(wanted, index), otherwise)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn store_relaxed(&self, index: impl Into<u64>, value: T) {
        T::store_relaxed(self.address_of(true, index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_add(&self, index: impl Into<u64>, value: T) -> T {
        T::fetch_add(self.address_of(true, index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_or(&self, index: impl Into<u64>, value: T) -> T {
        T::fetch_or(self.address_of(true, index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_min(&self, index: impl Into<u64>, value: T) -> T {
        T::fetch_min(self.address_of(true, index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_max(&self, index: impl Into<u64>, value: T) -> T {
        T::fetch_max(self.address_of(true, index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn compare_exchange(&self, index: impl Into<u64>, expected: T, new: T) -> T {
        T::compare_exchange(self.address_of(true, index), expected, new)
    }
}

/// An array in the block's shared memory. It starts out with arbitrary contents.
#[derive(Clone, Copy)]
pub(crate) struct Shared<T> {
    address: u32,
    len: u32,
    element: PhantomData<T>,
}

impl<T: Word> Shared<T> {
    #[inline(always)]
    pub(crate) unsafe fn of(region: Region<T>) -> Self {
        Self::at(region.offset, region.len)
    }

    /// `len` elements, starting `offset` bytes into the shared memory given at launch.
    #[inline(always)]
    pub(crate) unsafe fn at(offset: u32, len: u32) -> Self {
        Self {
            address: arch::shared_base() + offset,
            len,
            element: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    /// The `len` elements from `start` on.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn slice(&self, start: u32, len: u32) -> Self {
        check_index(true, (start + len - 1) as u64, self.len as u64);
        Self {
            address: self.address_of(start),
            len,
            element: PhantomData,
        }
    }

    #[inline(always)]
    #[track_caller]
    fn address_of(&self, index: u32) -> u32 {
        check_index(true, index as u64, self.len as u64);
        self.address + index * size_of::<T>() as u32
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load(&self, index: u32) -> T {
        T::load_shared(self.address_of(index))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn store(&self, index: u32, value: T) {
        T::store_shared(self.address_of(index), value)
    }
}

impl<T: Atomic> Shared<T> {
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn load_relaxed(&self, index: u32) -> T {
        T::load_relaxed_shared(self.address_of(index))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_add(&self, index: u32, value: T) -> T {
        T::fetch_add_shared(self.address_of(index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_or(&self, index: u32, value: T) -> T {
        T::fetch_or_shared(self.address_of(index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn fetch_min(&self, index: u32, value: T) -> T {
        T::fetch_min_shared(self.address_of(index), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn swap(&self, index: u32, value: T) -> T {
        T::swap_shared(self.address_of(index), value)
    }
}

/// The emulator's bounds check, which costs the GPU nothing.
#[inline(always)]
#[track_caller]
fn check_index(wanted: bool, index: u64, len: u64) {
    if cfg!(not(target_os = "cuda")) {
        assert!(
            !wanted || index < len,
            "index {index} is out of bounds for {len} elements"
        );
    }
}
