//! Tables of ids in text: one row a line, between spaces, tabs, commas, semicolons or bars.
//!
//! A [`Sample`] of the first rows decides the separator, the [`Preamble`] and the [`Layout`]. The
//! rows are then read block by block, on all cores, and each must fit that layout.

pub(super) mod adjacency;
mod comments;
mod declarations;
mod fields;
mod first_row;
mod layout;
mod list_header;
mod preamble;
mod row_names;
mod rows;
mod sample;
mod separator;
mod shapes;
mod splitting;

use memchr::memmem::find;

use super::columns::{COMPARED_BYTES, Columns, SAMPLE_ROWS};
use super::ids::{Id, Numbering, PendingEdges};
use super::rows::{Claims, IdRows, IdRule};
use super::text::{Blocks, Lines};
use super::{Format, Load, Parsed, Source};
use comments::{CommentRule, Mark};
use declarations::Declarations;
use first_row::FirstRow;
use layout::{ANY_WIDTH, Layout};
use preamble::Preamble;
use sample::{Row, Sample};
pub use separator::Separator;

pub(super) fn read(source: Source, load: &mut Load) -> Parsed<IdRows> {
    let (options, is_list) = (load.options, load.is_list());
    let mut blocks = Blocks::new(source);
    let text = blocks.look_ahead(holds_sample)?;
    let mut sample = splitting::sample(text, load)?;
    let preamble = match load.known.filter(|_| load.is_single) {
        Some(known) => {
            if !list_header::has_columns(&sample, known, options.header) {
                sample = Sample::new(text, Separator::LINE);
            }
            Preamble::of_list(&sample, known, options.header)
        }
        None => Preamble::find(&sample, load)?,
    };
    preamble.warn_of_titles(&sample, &mut load.warnings);
    let Preamble { header, last_line } = preamble;
    let data = sample.plain_below(last_line);
    let top = (header.filter(|row| row.mark == Mark::None)).or(data.first().copied());
    let declared = Declarations::above(text, top.map_or(u64::MAX, |row| row.line), load)?;
    let mut layout = Layout::infer(&sample, header, &data, load)?;
    let has_weight = |row: &&Row| row.has_dictionary() && find(row.text, b"'weight':").is_some();
    load.has_weights |= data.iter().any(has_weight);
    if let Some(direction) = &mut layout.columns.direction {
        direction.is_undirected = declared.is_undirected;
    }
    let claims = Claims {
        is_undirected: declared.is_undirected && layout.columns.direction.is_none(),
        kinds: layout.columns.kinds.take(),
        header_line: header.map(|row| row.line),
        first_line: data.first().map_or(0, |row| row.line),
        id_type: None,
        is_defused: layout.is_ours,
        has_numbers: layout.has_numbers,
    };
    let ends = layout.columns.ends;
    let ids = (data.iter()).flat_map(|row| ends.map(|end| (row.line, row.field(end))));
    layout.ids.refuse_zeroed_digits(ids)?;
    load.refuse_warnings()?;
    let is_gap = matches!(load.format, Format::El | Format::Wel);
    load.format = match layout.separator {
        Separator::TAB | Separator::SPACES if is_gap => load.format,
        Separator::TAB if load.suggested != Some(Format::Snap) => Format::Tsv,
        Separator::TAB | Separator::SPACES => Format::Snap,
        _ => Format::Csv,
    };

    let is_settled = options.header.is_some() || header.is_some_and(|row| row.mark != Mark::Spaced);
    let first_row = match &data[..] {
        [row, below @ ..] if !is_settled && !is_list && row.others(below).next().is_some() => {
            Some(FirstRow::of(row, below, &layout, !is_gap)?)
        }
        _ => None,
    };
    let counts = first_row.as_ref().filter(|row| row.stands_out);
    let last_skipped = counts.map_or(last_line, |row| row.line);
    while blocks.lines_done() < last_skipped && blocks.next_line()?.is_some() {}

    let numbering = Numbering::of_table(load);
    let (edges, tally) = rows::read(blocks, &layout, &numbering)?;
    let mut table = IdRows::new(numbering, edges, tally, claims)?;
    let repeats = &table.tally.repeated_headers;
    let is_id = |name: &Vec<u8>| table.ids.find(Id::Text(name)).is_some();
    let are_ids = options.header.is_none() && layout.header.iter().flatten().all(is_id);
    if let Some((line, text)) = repeats.first.as_ref().filter(|_| are_ids) {
        let doubt = "repeats the header, but its names are also ids";
        return Err(preamble::header_in_doubt(*line, text, doubt));
    }
    repeats.warn("repeats the header, and is skipped", &mut load.warnings);
    if !options.partial && !is_list {
        declared.refuse_fewer_edges(table.count())?;
    }
    if let Some(row) = first_row {
        row.settle(&mut table, &mut load.warnings)?;
    }
    Ok(table)
}

/// Reads the rest of `blocks` as two ids a line, with no header.
pub(super) fn read_plain(
    mut blocks: Blocks,
    numbering: &Numbering,
    only_integers: bool,
) -> Parsed<PendingEdges> {
    let text = blocks.look_ahead(holds_sample)?;
    // An id between spaces may hold any other separator.
    let separator = (Separator::MARKS.into_iter())
        .find(|&mark| Sample::new(text, mark).most(|row| row.starts_with_numbers()))
        .unwrap_or(Separator::SPACES);
    let layout = Layout {
        separator,
        columns: Columns {
            ends: [0, 1],
            ..Columns::default()
        },
        widths: ANY_WIDTH,
        comments: CommentRule::Stated(true),
        ids: IdRule::as_spelt(only_integers),
        header: None,
        weights: None,
        is_ours: false,
        has_numbers: false,
    };
    Ok(rows::read(blocks, &layout, numbering)?.0)
}

/// Whether `text` holds a whole sample.
fn holds_sample(text: &[u8]) -> bool {
    let mut lines = Lines::new(text);
    let filled = std::iter::from_fn(|| {
        lines.pass_blanks();
        lines.next()
    });
    let mut rows = filled.filter(|line| Mark::of(line, Separator::SPACES) != Mark::Spaced);
    text.len() > COMPARED_BYTES && rows.nth(SAMPLE_ROWS).is_some()
}
