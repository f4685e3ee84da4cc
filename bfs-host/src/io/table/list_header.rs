//! Finds the header of a list of single ids. The graph's own ids tell it from the data.

use super::Separator;
use super::preamble::{Preamble, is_above_numbers};
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample};
use crate::io::text::is_missing;
use crate::io::{columns, is_result_header};
use crate::{IdType, Ids};

impl Row<'_> {
    /// Whether the row starts with two of the `known` ids.
    pub fn is_pair_of(&self, known: Option<&Ids>) -> bool {
        known.is_some_and(|ids| ids.has(self.field(0)) && ids.has(self.field(1)))
    }

    /// Whether this is the header of a file that gpubfs writes.
    pub fn is_our_header(&self) -> bool {
        is_result_header((self.fields.iter()).map(|name| str::from_utf8(name).unwrap_or("")))
    }
}

impl<'s> Preamble<'s> {
    /// The header stands above every row of the `known` ids.
    pub fn of_list(sample: &'s Sample<'s>, known: &Ids, stated: Option<bool>) -> Self {
        let plain = sample.plain();
        let is_listed = |row: &Row| known.has(row.text) || row.filled().any(|id| known.has(id));
        let mut top = (plain.iter().take(MAX_PREAMBLE_ROWS)).take_while(|row| !is_listed(row));
        let named = top.find(|row| row.filled().any(columns::names_vertices));
        let is_header = |row: &&&Row| {
            let is_above_ids =
                is_word(row.field(0)) && plain.len() > 1 && known.id_type() != IdType::Text;
            let looks_so = match row.field(0) {
                // pandas writes `,0` above a series that has no name.
                [] => row.width > 1 && (row.text == b",0" || !is_listed(row)),
                name => {
                    !is_missing(name)
                        && (is_above_ids || is_above_numbers(row, &plain[1..]))
                        && !is_listed(row)
                }
            };
            stated.unwrap_or(looks_so)
        };
        let header = match plain.first() {
            _ if stated == Some(false) => None,
            Some(first) if first.is_our_header() => Some(*first),
            first => named.or(first.filter(is_header)).copied(),
        };
        let last_line = header.map_or(sample.directive_lines, |row| row.last_line);
        Self { header, last_line }
    }
}

/// `x3` may as well be a mistyped number. `V1` is R's name for a column.
fn is_word(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name);
    let may_be_typo =
        name.contains(char::is_numeric) && name.matches(char::is_alphabetic).count() < 3;
    name.starts_with(char::is_alphabetic) && (!may_be_typo || name == "V1")
}

/// Whether a list of single ids has a header of several names. If not, each line is one id.
pub(super) fn has_columns(sample: &Sample, known: &Ids, stated: Option<bool>) -> bool {
    let is_table = |row| sample.separator != Separator::SPACES || sample.fits_width(row);
    let are_cells = known.id_type() == IdType::Cell && sample.most(|row| known.has(row.text));
    let header = Preamble::of_list(sample, known, stated).header;
    !are_cells && header.is_some_and(|row| row.width > 1 && is_table(row))
}
