//! A first row that may be no edge, but names or counts. Only the whole file can tell.

use super::Separator;
use super::layout::Layout;
use super::preamble::header_in_doubt;
use super::sample::{Row, values};
use crate::io::columns::MANY_ROWS;
use crate::io::ids::Id;
use crate::io::rows::{IdRows, is_labelled_count};
use crate::io::text::{is_number, is_word, unsigned};
use crate::io::warning::Warnings;
use crate::io::{Parsed, Quoted, Remedy, WarningKind};

pub(super) struct FirstRow {
    pub line: u64,
    text: Vec<u8>,
    ends: [Vec<u8>; 2],
    /// How many of the ends no other row of the sample has.
    new_ids: usize,
    /// It may be names, unless another edge has one of so many of its ends.
    witnesses: Option<usize>,
    /// Its fields, if they are two or three integers.
    counts: Vec<u64>,
    /// Whether it is so unlike the rows below that it is not read with them.
    pub stands_out: bool,
}

impl FirstRow {
    /// The format may rule out that it counts, and a comment that it names the columns.
    pub fn of(
        data: &[&Row],
        layout: &Layout,
        may_count: bool,
        may_name: bool,
    ) -> Parsed<Option<Self>> {
        let Some((row, below)) = data.split_first().filter(|_| data.len() > 1) else {
            return Ok(None);
        };
        let (columns, others) = (layout.columns.ends, Vec::from_iter(row.others(below)));
        let [sources, targets] = columns.map(|at| values(&others, at));
        let ends = columns.map(|at| row.field(at));
        let is_new = ends.map(|id| !sources.iter().chain(targets.iter()).any(|own| own == id));

        let counts: Option<Vec<_>> = row.filled().map(unsigned).collect();
        let counts =
            counts.filter(|all| may_count && columns == [0, 1] && matches!(all.len(), 2 | 3));
        let filled = row.filled().count();
        let differs = |other: &&Row| other.width != row.width && other.filled().count() != filled;
        let are_names =
            !others.is_empty() && !others.iter().any(|row| row.leading().any(is_number));
        let stands_out =
            counts.is_some() && (are_names || below.len() > 1 && below.iter().all(differs));
        if !stands_out && filled > *layout.widths.end() {
            let fault = layout.misfit(row.text, row.width).on_line(row.line);
            return Err(layout.or_lists(fault.advise(Remedy::Header(true), "skips this one")));
        }
        // pandas calls unnamed columns 0, 1, 2 and so on. That may also be an edge and its weight.
        let (is_csv, is_long) = (
            layout.separator != Separator::SPACES,
            below.len() >= MANY_ROWS,
        );
        let is_like = |at| match values(below, at) {
            later if is_long => !is_csv && later.iter().any(|value| unsigned(value).is_some()),
            later => later.are_numbers(),
        };
        let may_be_edge =
            row.width == 2 || row.width == 3 && row.field(0) == b"0" && (0..3).all(is_like);
        let is_numbered = row.numbers_its_columns();
        let heads_weights = layout.weights.is_some_and(|at| is_word(row.field(at)));
        if may_name
            && (is_numbered && !may_be_edge || heads_weights && ends.into_iter().all(is_word))
        {
            let doubt =
                "may be an edge, or a header that numbers the columns or has a word above numbers";
            return Err(header_in_doubt(row.line, row.text, doubt));
        }
        let are_words = !ends.into_iter().any(is_number) || is_labelled_count(ends);
        // Above ids from 1, only the 0 of `0,1` is new. So it may be at the root of a tree.
        let witnesses =
            2 - usize::from(is_numbered && is_csv && is_long && !targets.are_distinct());
        let may_be_names = may_name
            && !others.is_empty()
            && !is_new[..witnesses].contains(&false)
            && (are_words || is_numbered && (is_csv || is_long));
        Ok(Some(Self {
            line: row.line,
            text: row.text.to_vec(),
            ends: ends.map(<[u8]>::to_vec),
            new_ids: is_new.into_iter().map(usize::from).sum(),
            witnesses: may_be_names.then_some(witnesses),
            counts: counts.unwrap_or_default(),
            stands_out,
        }))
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
            _ if self.recurs(table)? => return Ok(()),
            _ => "may be an edge or a header, as its first id does not recur",
        };
        Err(header_in_doubt(line, &self.text, doubt))
    }

    fn counts_all(&self, table: &mut IdRows) -> Parsed<bool> {
        let own = u64::from(!self.stands_out);
        let rows = table.count().saturating_sub(own);
        // The first form is Matrix Market's size line.
        let (n, m) = match self.counts[..] {
            [n, columns, m] if n == columns => (n, m),
            [n, m, ..] => (n, m),
            _ => return Ok(false),
        };
        if ![m, n, m.saturating_mul(2), m.saturating_add(1)].contains(&rows) {
            return Ok(false);
        }
        let vertices =
            u64::from(table.number()?.ids.len()).saturating_sub(own * self.new_ids as u64);
        // Any number of vertices may be isolated. The rarer readings must fit more closely: a last
        // row `0 0`, the counts in the other order, and each edge listed both ways.
        let is_close = |n: u64| rows > 2 && (vertices..=vertices + vertices / 8).contains(&n);
        Ok(m == rows && rows > 1 && n >= vertices
            || m == rows.wrapping_sub(1) && (is_close(n) || is_close(n.saturating_add(1)))
            || n == rows && is_close(m)
            || m.saturating_mul(2) == rows && is_close(n))
    }

    fn recurs(&self, table: &mut IdRows) -> Parsed<bool> {
        let Some(witnesses) = self.witnesses else {
            return Ok(true);
        };
        let table = table.number()?;
        let ends = self.ends.each_ref().map(|id| table.ids.find(Id::spelt(id)));
        let recurs = |end| table.joins(end, |other| !ends.contains(&Some(other)));
        Ok(ends[..witnesses].iter().any(|end| end.is_none_or(recurs)))
    }
}
