//! A first row that may be no edge, but names or counts. Only the whole file can tell.

use super::Separator;
use super::layout::Layout;
use super::preamble::header_in_doubt;
use super::sample::{MAX_PREAMBLE_ROWS, Row, values};
use crate::io::columns::{MANY_ROWS, SAMPLE_ROWS};
use crate::io::ids::Id;
use crate::io::rows::{IdRows, is_labelled_count};
use crate::io::text::{is_number, is_word, unsigned};
use crate::io::warning::Warnings;
use crate::io::{Parsed, Quoted, Remedy, WarningKind};

pub(super) struct FirstRow {
    pub line: u64,
    text: Vec<u8>,
    /// Its ends that the rest of the sample lacks.
    own_ids: Vec<Vec<u8>>,
    /// Its fields, if they are two or three integers.
    counts: Vec<u64>,
    may_be_names: bool,
    /// Whether the last row may be a mark such as `0 0`, which counts leave out.
    may_end_in_mark: bool,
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
        let (ends, width) = (layout.columns.ends, *layout.widths.end());
        let others = || row.others(below);
        let recurs = |id: &[u8]| others().any(|row| ends.iter().any(|&end| row.field(end) == id));
        let mut own_ids = Vec::from(ends.map(|end| row.field(end).to_vec()));
        own_ids.retain(|id| !recurs(id));
        let is_new = own_ids.len() == 2 && others().next().is_some();
        own_ids.dedup();

        let counts: Option<Vec<_>> = row.filled().map(unsigned).collect();
        let counts = counts.filter(|all| may_count && ends == [0, 1] && matches!(all.len(), 2 | 3));
        let filled = row.filled().count();
        let differs = |other: &&Row| other.width != row.width && other.filled().count() != filled;
        let has_own_width = below.len() > 1 && below.iter().all(differs);
        let stands_out = counts.is_some()
            && (has_own_width || is_new && !others().any(|row| row.leading().any(is_number)));
        if !stands_out && filled > width {
            let fault = layout.misfit(row.text, row.width).on_line(row.line);
            return Err(layout.or_lists(fault.advise(Remedy::Header(true), "skips this one")));
        }
        let heads_weights = layout.weights.is_some_and(|at| is_word(row.field(at)));
        let heads_weights = heads_weights && ends.iter().all(|&end| is_word(row.field(end)));
        // pandas calls unnamed columns 0, 1 and so on, and its row numbers `index`.
        let is_unlike = |at| {
            let later = values(below, at);
            let has_integers = later.iter().any(|value| unsigned(value).is_some());
            // A few weights that were typed may have one whole number among them.
            let is_telling = below.len() >= MANY_ROWS || !later.are_numbers();
            later.kind().is_some() && !has_integers && is_telling
        };
        let is_csv = layout.separator != Separator::SPACES;
        // An edge `0,1,2` that starts a long table is rarer than that header.
        let is_unlikely = row.width > 3 || is_csv && below.len() >= MANY_ROWS;
        let are_numbered =
            row.width > 2 && row.numbers_its_columns() && (is_unlikely || (0..3).any(is_unlike))
                || [&b"index"[..], b"Unnamed: 0"]
                    .into_iter()
                    .any(|index| row.filled().take(3).eq([index, b"0", b"1"]));
        if may_name && (heads_weights || are_numbered) {
            let doubt = match heads_weights {
                true => "may be an edge, or a header with a word above numbers",
                false => "may be an edge, or the numbers of the columns",
            };
            return Err(header_in_doubt(row.line, row.text, doubt));
        }
        let is_numbered = is_csv && row.numbers_its_columns();
        let are_words =
            !own_ids.iter().any(|id| is_number(id)) || row.pair().is_some_and(is_labelled_count);
        Ok(Some(Self {
            line: row.line,
            text: row.text.to_vec(),
            own_ids,
            counts: counts.unwrap_or_default(),
            may_be_names: may_name && is_new && (is_numbered || are_words),
            may_end_in_mark: data.len() + MAX_PREAMBLE_ROWS > SAMPLE_ROWS
                || below
                    .last()
                    .is_some_and(|last| last.field(0) == last.field(1)),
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
            _ if !self.may_be_names || self.recurs(table.number()?) => return Ok(()),
            _ => "may be an edge or a header, as its ids do not recur",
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
            u64::from(table.number()?.ids.len()).saturating_sub(own * self.own_ids.len() as u64);
        // Any number of vertices may be isolated. The rarer readings must fit more closely: the
        // counts in the other order, and each edge listed both ways.
        let is_close = |n: u64| rows > 2 && (vertices..=vertices + vertices / 8).contains(&n);
        Ok(m == rows && rows > 1 && n >= vertices
            || m.saturating_add(1) == rows
                && self.may_end_in_mark
                && (is_close(n) || is_close(n.saturating_add(1)))
            || n == rows && is_close(m)
            || m.saturating_mul(2) == rows && is_close(n))
    }

    /// Whether another edge has one of its ends.
    fn recurs(&self, table: &IdRows) -> bool {
        let vertex = |id: &Vec<u8>| table.ids.find(Id::spelt(id));
        let own = Vec::from_iter(self.own_ids.iter().filter_map(vertex));
        own.is_empty() || table.recurs(&own, 0..table.ids.len())
    }
}
