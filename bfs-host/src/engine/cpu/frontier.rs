//! The newest level of a search, as places in the queue.

use super::step::Findings;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Frontier {
    pub places: Range<usize>,
    /// The sum of its out-degrees.
    pub arcs: u64,
    /// The same places, in the order of the parts that found them rather than the order in which
    /// those finished. On a mesh, each thread then stays with the region that is in its cache.
    runs: Vec<Range<usize>>,
}

impl Frontier {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Moves on to the level that `parts` found, which ends the queue at `queue_len`.
    #[inline]
    pub fn advance(&mut self, parts: &[Findings], queue_len: usize) {
        self.places = self.places.end..queue_len;
        self.arcs = parts.iter().map(|part| part.arcs).sum();
        self.runs.clear();
        if parts.iter().map(|part| part.last_run.len()).sum::<usize>() == self.len() {
            self.runs
                .extend(parts.iter().map(|part| part.last_run.clone()));
        } else {
            self.runs.push(self.places.clone());
        }
    }

    /// The places of one of `part_count` equal shares.
    #[inline]
    pub fn share(&self, part: usize, part_count: usize) -> impl Iterator<Item = Range<usize>> {
        let wanted = equal_share(self.len(), part, part_count);
        let mut passed = 0;
        self.runs.iter().filter_map(move |run| {
            let [start, end] = [wanted.start, wanted.end]
                .map(|at| run.start + at.saturating_sub(passed).min(run.len()));
            passed += run.len();
            (start < end).then_some(start..end)
        })
    }
}

#[inline]
pub(super) fn equal_share(len: usize, part: usize, part_count: usize) -> Range<usize> {
    let bound = |part: usize| (len as u64 * part as u64 / part_count as u64) as usize;
    bound(part)..bound(part + 1)
}
