//! A first row that may be no edge, but names or counts. Only the whole file can tell.

use super::layout::Layout;
use super::preamble::header_in_doubt;
use super::sample::{Row, values};
use crate::io::columns::MANY_ROWS;
use crate::io::ids::Id;
use crate::io::rows::{IdRows, is_labelled_count};
use crate::io::text::{is_number, unsigned};
use crate::io::warning::Warnings;
use crate::io::{Parsed, Quoted, Remedy, WarningKind};

pub(super) struct FirstRow {
    pub line: u64,
    text: Vec<u8>,
    ends: [Vec<u8>; 2],
    /// How many of the ends no other row of the sample has.
    new_ids: u64,
    /// It may be names, unless another edge has one of so many of its ends. 0 if it cannot be.
    witnesses: usize,
    /// The numbers of vertices and edges that it would give.
    counts: Option<[u64; 2]>,
    /// Whether it is so unlike the rows below that it is not read with them.
    pub stands_out: bool,
}

impl FirstRow {
    /// The format may rule out that it counts.
    pub fn of(row: &Row, below: &[&Row], layout: &Layout, may_count: bool) -> Parsed<Self> {
        let (columns, others) = (layout.columns.ends, Vec::from_iter(row.others(below)));
        let ends = columns.map(|at| row.field(at));
        let is_id = |id| (others.iter()).any(|own| columns.map(|at| own.field(at)).contains(&id));
        let counts = match Option::<Vec<_>>::from_iter(row.filled().map(unsigned)).as_deref() {
            _ if !may_count || columns != [0, 1] => None,
            // Matrix Market's size line.
            Some(&[n, columns, m]) if n == columns => Some([n, m]),
            Some(&([n, m] | [n, m, _])) => Some([n, m]),
            _ => None,
        };
        let filled = row.filled().count();
        let differs = |other: &&Row| other.width != row.width && other.filled().count() != filled;
        let are_names = (others.iter()).all(|row| !row.leading().any(is_number));
        let is_unlike = are_names || below.len() > 1 && below.iter().all(differs);
        let stands_out = counts.is_some() && is_unlike;
        if !stands_out && filled > *layout.widths.end() {
            let fault = layout.misfit(row.text, row.width).on_line(row.line);
            return Err(fault.advise(Remedy::Header(true), "skips this one"));
        }
        // pandas calls unnamed columns 0, 1, 2 and so on. That may also be an edge and its weight.
        let (is_csv, is_long) = (!layout.separator.matches(b' '), below.len() >= MANY_ROWS);
        let is_like = |at| match values(below, at) {
            own if is_long => !is_csv && own.iter().any(|id| unsigned(id).is_some()),
            own => own.are_numbers(),
        };
        let may_be_edge = row.width == 2 || row.fields == [b"0", b"1", b"2"] && (0..3).all(is_like);
        if layout.header.is_none() && row.numbers_its_columns() && !may_be_edge {
            return Err(header_in_doubt(row.line, row.text, "may be column numbers"));
        }
        let is_numbered = row.numbers_its_columns() && (is_csv || is_long);
        let are_words = !ends.into_iter().any(is_number) || is_labelled_count(ends);
        // Above ids from 1, only the 0 of pandas' `0,1` is new. So it may be at the root of a tree.
        let is_tree = !is_long || values(below, 1).are_distinct();
        let witnesses = &ends[..2 - usize::from(is_numbered && is_csv && !is_tree)];
        let are_new = !witnesses.iter().copied().any(is_id);
        let may_be_names = layout.header.is_none() && are_new && (are_words || is_numbered);
        Ok(Self {
            line: row.line,
            text: row.text.to_vec(),
            ends: ends.map(<[u8]>::to_vec),
            new_ids: ends.into_iter().filter(|id| !is_id(id)).count() as u64,
            witnesses: if may_be_names { witnesses.len() } else { 0 },
            counts,
            stands_out,
        })
    }

    /// Fails unless the rows of `table` leave one reading.
    pub fn settle(self, table: &mut IdRows, warnings: &mut Warnings) -> Parsed<()> {
        let (line, text) = (self.line, Quoted(&self.text));
        let doubt = match (self.stands_out, self.counts_all(table)?) {
            (true, true) => {
                let cause = format!("line {line}: {text} counts the graph below, and is skipped");
                let warning = warnings.add(WarningKind::Header, cause);
                warning.advise(Remedy::Header(true), "confirms that");
                return Ok(());
            }
            (true, false) => "is unlike the rows below it",
            (false, true) => "may be an edge, or the numbers of vertices and edges",
            _ if self.witnesses == 0 || self.recurs(table.number()?) => return Ok(()),
            _ => "may be an edge or a header, as its first id does not recur",
        };
        Err(header_in_doubt(line, &self.text, doubt))
    }

    fn counts_all(&self, table: &mut IdRows) -> Parsed<bool> {
        let own = u64::from(!self.stands_out);
        let rows = table.count().saturating_sub(own);
        let fits = |&[n, m]: &[u64; 2]| [n, m, m << 1, m.wrapping_add(1)].contains(&rows);
        let Some([n, m]) = self.counts.filter(fits) else {
            return Ok(false);
        };
        let vertices = u64::from(table.number()?.ids.len()).saturating_sub(own * self.new_ids);
        // Any number of vertices may be isolated. The rarer readings must fit more closely: a last
        // row `0 0`, the counts in the other order, and each edge listed both ways.
        let is_close = |n: u64| rows > 2 && (vertices..=vertices + vertices / 8).contains(&n);
        Ok(m == rows && rows > 1 && n >= vertices
            || m == rows.wrapping_sub(1) && (is_close(n) || is_close(n.saturating_add(1)))
            || n == rows && is_close(m)
            || m.saturating_mul(2) == rows && is_close(n))
    }

    fn recurs(&self, table: &IdRows) -> bool {
        let ends = self.ends.each_ref().map(|id| table.ids.find(Id::spelt(id)));
        let recurs = |end| table.joins(end, |other| !ends.contains(&Some(other)));
        (ends[..self.witnesses].iter()).any(|end| end.is_none_or(recurs))
    }
}
