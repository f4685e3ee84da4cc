//! An immutable array that is borrowed, owned or memory-mapped, and cheap to clone.

use crate::Result;
use crate::support::host_memory;
use bytemuck::Pod;
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Storage<'a, T> {
    Borrowed(&'a [T]),
    /// A vector, or a part of a mapped file. It gives the same slice every time.
    Shared(Arc<dyn AsRef<[T]> + Send + Sync>),
}

impl<T: Pod + Send + Sync> Storage<'_, T> {
    pub fn shared(owner: impl AsRef<[T]> + Send + Sync + 'static) -> Self {
        Self::Shared(Arc::new(owner))
    }

    /// The same contents with no lifetime. Only borrowed storage is copied.
    pub fn detach(&self) -> Result<Storage<'static, T>> {
        Ok(match self {
            Self::Borrowed(slice) => Storage::shared(host_memory::copied(slice)?),
            Self::Shared(owner) => Storage::Shared(Arc::clone(owner)),
        })
    }
}

impl<T> Deref for Storage<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed(slice) => slice,
            Self::Shared(owner) => (**owner).as_ref(),
        }
    }
}
