//! A radix sort for the short runs of keys that the CSR builder sorts in cache.

/// From this length on, a radix sort beats comparisons ...
const MIN_RADIX_LEN: usize = 128;
/// ... and from this one, saving a pass is worth larger tables.
const MIN_WIDE_DIGIT_LEN: usize = 1024;

/// Returns `keys` in order, either in place or at the start of `spare`, which is at least as long.
pub(super) fn sort<'a>(keys: &'a mut [u32], spare: &'a mut [u32]) -> &'a [u32] {
    if keys.is_sorted() {
        keys
    } else if keys.len() < MIN_RADIX_LEN || u32::try_from(keys.len()).is_err() {
        keys.sort_unstable();
        keys
    } else if keys.len() < MIN_WIDE_DIGIT_LEN {
        sort_by_digits::<4, { 1 << 8 }>(keys, spare)
    } else {
        sort_by_digits::<3, { 1 << 11 }>(keys, spare)
    }
}

fn sort_by_digits<'a, const DIGITS: usize, const RADIX: usize>(
    keys: &'a mut [u32],
    spare: &'a mut [u32],
) -> &'a [u32] {
    let digit = |key: u32, place: usize| (key >> (place as u32 * RADIX.ilog2())) as usize % RADIX;
    let mut cursors = [[0u32; RADIX]; DIGITS];
    for &key in &*keys {
        for (place, counts) in cursors.iter_mut().enumerate() {
            counts[digit(key, place)] += 1;
        }
    }
    let mut totals = [0; DIGITS];
    for value in 0..RADIX {
        for (counts, total) in cursors.iter_mut().zip(&mut totals) {
            *total += std::mem::replace(&mut counts[value], *total);
        }
    }

    let (mut to, mut from) = (&mut spare[..keys.len()], keys);
    for (place, cursors) in cursors.iter_mut().enumerate() {
        let placed = from.iter().map(|&key| {
            let cursor = &mut cursors[digit(key, place)];
            (std::mem::replace(cursor, *cursor + 1) as usize, key)
        });
        scatter(placed, to);
        (from, to) = (to, from);
    }
    from
}

/// Puts each key in its slot. Taking several slots before filling any is up to twice as fast, since
/// the load of a cursor may wait until the processor knows where earlier stores go.
#[inline]
pub(super) fn scatter(mut placed: impl ExactSizeIterator<Item = (usize, u32)>, to: &mut [u32]) {
    const BATCH: usize = 4;
    while placed.len() >= BATCH {
        let batch: [_; BATCH] = std::array::from_fn(|_| placed.next().unwrap_or_default());
        batch.into_iter().for_each(|(slot, key)| to[slot] = key);
    }
    placed.for_each(|(slot, key)| to[slot] = key);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::hash::mix;

    #[test]
    fn keys_of_any_width_are_sorted_at_every_length() {
        for len in [0, 1, 127, 128, 1023, 1024, 5000] {
            for shift in [0, 9, 28] {
                let mut keys: Vec<_> = (0..len).map(|at| mix(at) as u32 >> shift).collect();
                let mut expected = keys.clone();
                expected.sort_unstable();
                assert_eq!(sort(&mut keys, &mut [0; 5000]), expected);
            }
        }
    }
}
