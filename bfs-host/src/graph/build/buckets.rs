//! The CSR builder's work on buckets: arcs whose owners are a run of consecutive vertices.

use super::radix;
use crate::Result;
use crate::support::host_memory;
use crate::support::limits::check_degree;
use rayon::prelude::*;

/// A group of this many arcs is sorted in or near the first-level cache.
const GROUP_ARCS: usize = 8192;
/// Arcs that one thread moves at a time.
const MOVED_ARCS: usize = 1 << 16;

/// Leaves the bucket's sorted lists at the start of `targets`, and returns their total length.
///
/// Most lists are too short for a radix sort, so neighbouring ones are sorted together as a group.
/// An arc's key is its owner's place in the group, above its target.
pub(super) fn sort_bucket(
    targets: &mut [u32],
    owners: &[u16],
    degrees: &mut [u32],
    scratch: &mut Vec<u32>,
) -> Result<usize> {
    let group_bits = group_bits(targets, degrees.len());
    let mut cursors = vec![0; degrees.len().div_ceil(1 << group_bits)];
    for &owner in owners {
        cursors[usize::from(owner) >> group_bits] += 1;
    }
    let needed = targets.len() + cursors.iter().max().unwrap_or(&0);
    if scratch.len() < needed {
        *scratch = host_memory::zeroed(needed + needed / 4)?;
    }
    let (keys, spare) = scratch.split_at_mut(targets.len());
    exclusive_sum(&mut cursors);
    let placed = owners.iter().zip(&*targets).map(|(&owner, &target)| {
        let cursor = &mut cursors[usize::from(owner) >> group_bits];
        let key = (u64::from(owner) << (u32::BITS - group_bits)) as u32 | target;
        (std::mem::replace(cursor, *cursor + 1), key)
    });
    radix::scatter(placed, keys);

    let (mut start, mut kept) = (0, 0);
    let mut list_ends = vec![0; 1 << group_bits];
    for (degrees, end) in degrees.chunks_mut(1 << group_bits).zip(cursors) {
        let sorted = radix::sort(&mut keys[start..end], spare);
        copy_distinct(sorted, group_bits, &mut targets[kept..], &mut list_ends);
        let mut copied = 0;
        for (degree, list_end) in degrees.iter_mut().zip(&mut list_ends) {
            let distinct = std::mem::take(list_end).saturating_sub(copied);
            check_degree(distinct as u64)?;
            *degree = distinct as u32;
            copied += distinct;
        }
        (start, kept) = (end, kept + copied);
    }
    Ok(kept)
}

/// A group has 2^this lists: no more than a key has room for, nor than suits the cache.
fn group_bits(targets: &[u32], list_count: usize) -> u32 {
    if targets.is_sorted() {
        // As in a transposition. Each list on its own is then in order already.
        return 0;
    }
    let highest = targets.iter().fold(0, |bits, target| bits | target);
    let fitting = (GROUP_ARCS * list_count).div_ceil(targets.len());
    let bits = fitting.min(list_count).next_power_of_two().ilog2();
    bits.min(highest.leading_zeros())
}

/// Copies the targets of sorted `keys` without repeats, and notes where each list that has any ends.
fn copy_distinct(keys: &[u32], group_bits: u32, to: &mut [u32], list_ends: &mut [usize]) {
    let (mut count, mut previous) = (0, u64::MAX);
    for key in keys.iter().map(|&key| u64::from(key)) {
        to[count] = key as u32 & u32::MAX >> group_bits;
        count += usize::from(key != previous);
        list_ends[(key >> (u32::BITS - group_bits)) as usize] = count;
        previous = key;
    }
}

/// Joins the first `kept` targets of each bucket in place, and drops the rest.
pub(super) fn close_gaps(targets: &mut Vec<u32>, mut sizes: &[usize], mut kept: &[usize]) {
    let (mut read, mut written) = (0usize, 0usize);
    while let Some(&first) = kept.first() {
        // The buckets that fit in the gap so far overwrite none of each other, so they move at once.
        let mut room = read - written;
        let fits = |&&len: &&usize| room.checked_sub(len).map(|left| room = left).is_some();
        let count = kept.iter().take_while(fits).count().max(1);
        if count > 1 {
            let (done, rest) = targets.split_at_mut(read);
            let moves: Vec<_> = split(&mut done[written..], kept[..count].iter().copied())
                .zip(split(rest, sizes.iter().copied()))
                .collect();
            let pieces = moves.into_par_iter().flat_map(|(to, from)| {
                (to.par_chunks_mut(MOVED_ARCS)).zip(from.par_chunks(MOVED_ARCS))
            });
            pieces.for_each(|(to, from)| to.copy_from_slice(&from[..to.len()]));
        } else if read > written {
            targets.copy_within(read..read + first, written);
        }
        read += sizes[..count].iter().sum::<usize>();
        written += kept[..count].iter().sum::<usize>();
        (sizes, kept) = (&sizes[count..], &kept[count..]);
    }
    targets.truncate(written);
    targets.shrink_to_fit();
}

/// Replaces each count by the sum of those before it.
pub(super) fn exclusive_sum(counts: &mut [usize]) {
    let mut total = 0;
    for count in counts {
        total += std::mem::replace(count, total);
    }
}

/// Cuts consecutive pieces of the given lengths off `slice`.
pub(super) fn split<T>(
    mut slice: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &mut [T]> {
    lengths.map_while(move |length| slice.split_off_mut(..length))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::hash::mix;
    use std::collections::BTreeSet;

    #[test]
    fn lists_come_apart_whatever_room_the_targets_leave_in_a_key() {
        for highest in [1, 0xff, 0xff_ffff, 0x7fff_ffff, u32::MAX] {
            // Many lists are empty, and the last group is not full.
            let drawn = (0..40_000).map(mix);
            let drawn = drawn.map(|word| ((word >> 40) as u16 % 150 * 2, word as u32 & highest));
            let arcs: Vec<_> = drawn.chain([(0, 0), (255, highest)]).collect();
            let (owners, mut targets): (Vec<_>, Vec<_>) = arcs.iter().copied().unzip();
            let mut degrees = [0; 301];
            let kept = sort_bucket(&mut targets, &owners, &mut degrees, &mut Vec::new()).unwrap();

            let lists = (0..).zip(degrees);
            let owners = lists.flat_map(|(owner, degree)| vec![owner; degree as usize]);
            let expected = BTreeSet::from_iter(arcs);
            assert_eq!(kept, expected.len());
            assert!(owners.zip(targets).eq(expected), "{highest}");
        }
    }
}
