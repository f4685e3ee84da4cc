//! Page-locked buffers that are kept for the next copy, as locking one takes longer than filling it.

use crate::engine::gpu::runtime::device::Mapping;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The stages of large copies have these sizes, and are powers of two.
const STAGE_BYTES: std::ops::RangeInclusive<u64> = 1 << 20..=8 << 20;
/// Enough for the stages of one build and of one searcher.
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
        if !(mapping.bytes.is_power_of_two() && STAGE_BYTES.contains(&mapping.bytes)) {
            return vec![mapping];
        }
        let (mut spare, mut surplus) = (self.lock(), Vec::new());
        spare.push_back(mapping);
        while spare.iter().map(|stage| stage.bytes).sum::<u64>() > MOST_BYTES {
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
    fn only_stages_are_kept_and_the_oldest_go_first() {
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
        assert_eq!(
            [put(1, 4096), put(2, 3 << 20), put(3, 2 * stage)],
            [[1], [2], [3]]
        );
        assert!((10..16).all(|address| put(address, stage).is_empty()));
        assert_eq!(put(16, 1 << 20), [10]);
        assert!(spare.take(2 << 20).is_none());
        assert_eq!(spare.take(stage).unwrap().device_address, 15);
        assert_eq!(spare.take_all().len(), 5);
    }
}
