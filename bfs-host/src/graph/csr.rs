//! Adjacency lists in compressed sparse row form.

use super::Storage;
use crate::support::host_memory;
use crate::{Error, Result};
use bytemuck::Pod;
use std::borrow::Cow;

mod sealed {
    pub trait Sealed: bytemuck::Pod + Send + Sync {
        const HIGHEST: u64;
        fn widen(self) -> u64;
        /// `offset` is at most `HIGHEST`.
        fn narrow(offset: u64) -> Self;
    }
}

/// A type for the offsets given to [`Graph::from_csr`](crate::Graph::from_csr): `u32`, `u64` or
/// `usize`.
pub trait Offset: sealed::Sealed {}

macro_rules! offset_types {
    ($($type:ty),*) => {$(
        impl Offset for $type {}
        impl sealed::Sealed for $type {
            const HIGHEST: u64 = <$type>::MAX as u64;
            #[inline]
            fn widen(self) -> u64 {
                self as u64
            }
            #[inline]
            fn narrow(offset: u64) -> Self {
                offset as Self
            }
        }
    )*};
}
offset_types!(u32, u64, usize);

/// Where each vertex's list starts, and then where the last one ends.
#[derive(Clone)]
pub(crate) enum Offsets<'a> {
    Narrow(Storage<'a, u32>),
    Wide(Storage<'a, u64>),
}

impl<'a> Offsets<'a> {
    pub fn borrowed<O: Pod>(offsets: &'a [O]) -> Self {
        if size_of::<O>() == size_of::<u32>() {
            Self::Narrow(Storage::Borrowed(bytemuck::cast_slice(offsets)))
        } else {
            Self::Wide(Storage::Borrowed(bytemuck::cast_slice(offsets)))
        }
    }

    pub fn owned<O: Offset>(offsets: Vec<O>) -> Self {
        if size_of::<O>() == size_of::<u32>() {
            Self::Narrow(Storage::shared(bytemuck::cast_vec(offsets)))
        } else {
            Self::Wide(Storage::shared(bytemuck::cast_vec(offsets)))
        }
    }

    /// The offsets as `O`, copied only if they have another width.
    pub fn to_type<O: Offset>(&self) -> Result<Cow<'_, [O]>> {
        let arcs = self.get(self.len() - 1);
        match self {
            Self::Narrow(offsets) if size_of::<O>() == size_of::<u32>() => {
                Ok(bytemuck::cast_slice(offsets).into())
            }
            Self::Wide(offsets) if size_of::<O>() == size_of::<u64>() => {
                Ok(bytemuck::cast_slice(offsets).into())
            }
            _ if arcs > O::HIGHEST => Err(Error::TooLarge {
                what: "arcs for offsets of this type",
                count: arcs,
                limit: O::HIGHEST,
            }),
            _ => {
                let offsets = (0..self.len()).map(|index| O::narrow(self.get(index)));
                Ok(host_memory::collect(self.len(), offsets)?.into())
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(offsets) => offsets.len(),
            Self::Wide(offsets) => offsets.len(),
        }
    }

    pub fn get(&self, index: usize) -> u64 {
        match self {
            Self::Narrow(offsets) => offsets[index].into(),
            Self::Wide(offsets) => offsets[index],
        }
    }
}

/// Valid lists: offsets rise from 0 to the number of targets, and every target is a vertex.
#[derive(Clone)]
pub(crate) struct Csr<'a> {
    pub offsets: Offsets<'a>,
    pub targets: Storage<'a, u32>,
    /// Every list is ascending, with no repeat and no self-loop.
    pub canonical: bool,
}

impl Csr<'_> {
    pub fn vertex_count(&self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    pub fn list(&self, vertex: u32) -> &[u32] {
        let [start, end] = [0, 1].map(|next| self.offsets.get(vertex as usize + next) as usize);
        &self.targets[start..end]
    }

    /// The same lists with no lifetime. Only what is borrowed is copied.
    pub fn detach(&self) -> Result<Csr<'static>> {
        Ok(Csr {
            offsets: match &self.offsets {
                Offsets::Narrow(offsets) => Offsets::Narrow(offsets.detach()?),
                Offsets::Wide(offsets) => Offsets::Wide(offsets.detach()?),
            },
            targets: self.targets.detach()?,
            canonical: self.canonical,
        })
    }
}

/// A view of CSR whose offset type is known at compile time, for inner loops.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'a, O> {
    pub offsets: &'a [O],
    pub targets: &'a [u32],
}

impl<'a, O: Offset> Lists<'a, O> {
    #[inline]
    pub fn start(self, vertex: u32) -> usize {
        self.offsets[vertex as usize].widen() as usize
    }

    #[inline]
    pub fn list(self, vertex: u32) -> &'a [u32] {
        &self.targets[self.start(vertex)..self.start(vertex + 1)]
    }
}
