//! What is noted while a table's rows are read.

use std::ops::Range;

use crate::io::columns::Leads;
use crate::io::warning::Sightings;

/// More gaps than this are how a file is laid out, and set no tables apart.
pub(super) const MAX_GAPS: usize = 16;

#[derive(Default)]
pub(in crate::io) struct Tally {
    pub incomplete: u64,
    /// Rows that lead both ways. Each has become two.
    pub two_way: u64,
    /// Whether any row leads backwards.
    pub is_turned: bool,
    pub repeated_headers: Sightings,
    /// The line of each arc that has a text id, or of each row that lists a single id, in runs.
    pub(super) lines: Vec<Range<u64>>,
    /// The first of the lines that are set apart: by empty ones or comments above them, or by a word
    /// in a column of numbers.
    pub(super) gaps: Vec<u64>,
}

impl Tally {
    /// Counts a row, and gives its arcs.
    #[inline(always)]
    pub fn arcs<T: Copy>(
        &mut self,
        [from, to]: [T; 2],
        leads: Leads,
    ) -> impl Iterator<Item = [T; 2]> + use<T> {
        self.two_way += u64::from(leads == Leads::BothWays);
        self.is_turned |= leads != Leads::Forward;
        let forward = (leads != Leads::Backward).then_some([from, to]);
        (forward.into_iter()).chain((leads != Leads::Forward).then_some([to, from]))
    }

    pub fn add_lines(&mut self, lines: Range<u64>) {
        match self.lines.last_mut() {
            Some(last) if last.end == lines.start => last.end = lines.end,
            _ => self.lines.push(lines),
        }
    }

    /// Notes that the line below the `skipped` ones is set apart.
    pub fn add_gap(&mut self, skipped: Range<u64>) {
        self.gaps.pop_if(|last| *last == skipped.start);
        if self.gaps.len() <= MAX_GAPS {
            self.gaps.push(skipped.end);
        }
    }

    /// Adds those of a block that starts `before` lines into the file.
    pub fn append(&mut self, later: Self, before: u64) {
        self.incomplete += later.incomplete;
        self.two_way += later.two_way;
        self.is_turned |= later.is_turned;
        self.repeated_headers.append(later.repeated_headers, before);
        (later.lines.iter()).for_each(|run| self.add_lines(before + run.start..before + run.end));
        (later.gaps.iter()).for_each(|line| self.add_gap(0..before + line));
    }
}
