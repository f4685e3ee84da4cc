//! Page-locked buffers that are kept for the next copy or searcher, as locking even the smallest can
//! take a millisecond.

use crate::engine::gpu::runtime::device::Mapping;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// No stage of a copy is larger.
const LARGEST_BYTES: u64 = 8 << 20;
/// A smaller buffer counts as this much, as the driver locks memory in large blocks.
const SMALLEST_BYTES: u64 = 2 << 20;
/// Enough for the buffers of one build and of one searcher.
const MOST_BYTES: u64 = 48 << 20;

/// The oldest first.
#[derive(Debug, Default)]
pub struct SpareStages(Mutex<VecDeque<Mapping>>);

impl SpareStages {
    pub fn take(&self, bytes: u64) -> Option<Mapping> {
        let mut spare = self.lock();
        let place = spare.iter().rposition(|stage| stage.bytes == bytes)?;
        spare.remove(place)
    }

    /// Takes over a mapping that no work uses, and gives those that are to be freed.
    pub fn put(&self, mapping: Mapping) -> Vec<Mapping> {
        if mapping.bytes > LARGEST_BYTES {
            return vec![mapping];
        }
        let (mut spare, mut surplus) = (self.lock(), Vec::new());
        spare.push_back(mapping);
        let counted = |stage: &Mapping| stage.bytes.max(SMALLEST_BYTES);
        while spare.iter().map(counted).sum::<u64>() > MOST_BYTES {
            surplus.extend(spare.pop_front());
        }
        surplus
    }

    pub fn take_all(&self) -> Vec<Mapping> {
        self.lock().drain(..).collect()
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Mapping>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_buffers_are_not_kept_and_the_oldest_go_first() {
        let (spare, stage) = (SpareStages::default(), 8 << 20);
        let put = |device_address, bytes| {
            let host = std::ptr::NonNull::dangling();
            let surplus = spare.put(Mapping {
                host,
                device_address,
                bytes,
            });
            Vec::from_iter(surplus.iter().map(|mapping| mapping.device_address))
        };
        assert_eq!(put(1, 2 * stage), [1]);
        assert!((10..16).all(|address| put(address, stage).is_empty()));
        assert_eq!(put(16, 128), [10]);
        assert!(spare.take(2 << 20).is_none());
        assert_eq!(spare.take(stage).unwrap().device_address, 15);
        assert_eq!(spare.take_all().len(), 5);
    }
}
