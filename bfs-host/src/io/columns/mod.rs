//! Picks the columns that hold ids, by one rule for text and Parquet.
//!
//! The caller's choice comes first, then what the names say. Otherwise the ends are the first two
//! columns, if no later one could take the place of either.

mod choice;
mod direction;
mod ends;
mod kinds;
mod listed;
mod names;
mod pairs;
mod rivals;
mod values;

pub(super) use choice::Choice;
pub(super) use direction::{DirectionColumn, Leads, arrow};
pub(super) use kinds::Kinds;
pub(super) use listed::{names_vertices, narrow};
pub(super) use names::{has_kin, is_column_name, may_number_rows};
pub(super) use pairs::{Naming, named_pairs};
pub(super) use values::{Kind, MANY_ROWS, MIN_ROWS, Values};

use super::{Format, Load, Parsed, Quoted, Remedy, WarningKind};

/// How many rows decide the columns.
pub(super) const SAMPLE_ROWS: usize = 200;
/// How many rows tell unnamed ends from other columns. In fewer, sorted sources seem a mere category.
pub(super) const COMPARED_ROWS: usize = 10_000;
/// Those after the first [`SAMPLE_ROWS`] end with the row that passes this many bytes.
pub(super) const COMPARED_BYTES: usize = 1 << 18;
/// Columns past this are found only by their usual names.
pub(super) const MAX_COMPARED_COLUMNS: usize = 64;

/// The columns that are read.
#[derive(Default)]
pub(super) struct Columns {
    /// The source's and the target's. A list of single ids has the same one twice.
    pub ends: [usize; 2],
    pub direction: Option<DirectionColumn>,
    pub kinds: Option<Kinds>,
}

/// What is known of a table before its rows are read.
pub(super) struct Outline<'a> {
    /// Empty if there is no header.
    pub names: &'a [Vec<u8>],
    pub width: usize,
    /// The columns that may hold an id, in the order in which the table's author saw them.
    pub candidates: Vec<usize>,
    /// Names something beside those that may be an end too, such as an index.
    pub set_apart: Option<String>,
    /// Fetches the values of a column in [`SAMPLE_ROWS`] or [`COMPARED_ROWS`] rows.
    pub fetch: &'a dyn Fn(usize, usize) -> Values,
}

impl Outline<'_> {
    pub fn columns(&self, load: &mut Load) -> Parsed<Columns> {
        let options = load.options;
        let mut columns = Columns::default();
        if let Some(known) = load.known.filter(|_| load.is_single) {
            columns.ends = [self.listed(known)?; 2];
            return Ok(columns);
        }
        let ends = match &options.columns {
            Some(choice) => choice.resolve(self.names, self.width)?,
            None if load.format == Format::Wel && self.names.is_empty() => [0, 1],
            None => self.ends_by_default()?,
        };
        if options.columns.is_none() && ends != [0, 1] && !load.is_list() {
            let note = format!("edges go from {}", self.describe(ends, "to"));
            (load.warnings.add(WarningKind::Note, note))
                .advise(Remedy::Columns(None), "chooses others");
        }
        let is_unnamed = |at: usize| self.name(at).is_empty() && at > ends[0].max(ends[1]);
        let is_weight = |&at: &usize| names::is_weight(self.name(at)) || is_unnamed(at);
        let mut weights = self.beside(ends).filter(is_weight);
        load.has_weights |= weights.any(|at| self.values(at).are_numbers());
        columns.direction = self.direction(ends, load);
        columns.kinds = self.kinds(ends, options.prefix_ids);
        Ok(Columns { ends, ..columns })
    }

    fn beside(&self, ends: [usize; 2]) -> impl Iterator<Item = usize> {
        (0..self.width.min(MAX_COMPARED_COLUMNS)).filter(move |at| !ends.contains(at))
    }

    fn values(&self, column: usize) -> Values {
        (self.fetch)(column, SAMPLE_ROWS)
    }

    fn name(&self, column: usize) -> &[u8] {
        self.names.get(column).map_or(&[], Vec::as_slice)
    }

    fn describe(&self, pair: [usize; 2], joint: &str) -> String {
        let describe = |column: usize| match self.name(column) {
            [] => format!("column {}", column + 1),
            name => format!("column {} ({})", column + 1, Quoted(name)),
        };
        pair.map(describe).join(&format!(" {joint} "))
    }
}
