//! Edge lists: one edge a row, between spaces, tabs, commas, semicolons or bars.
//!
//! A [`Sample`] of the first rows decides the separator, the [`Preamble`] and the [`TableLayout`].
//! The rows are then read block by block, on all cores.

mod comments;
mod count_row;
mod fields;
mod layout;
pub(super) mod lists;
mod preamble;
mod rows;
mod sample;
mod shapes;

use std::sync::Arc;

use super::fault::{Fault, Parsed};
use super::ids::{BlockEdges, Id, Numbering, PendingEdges};
use super::load::Load;
use super::source::Source;
use super::text::{Blocks, Lines, is_number, unsigned, words};
use super::{Dataset, Format, WarningKind};
use crate::Direction;
use comments::{Mark, Reading};
use count_row::CountRow;
use fields::Separator;
use layout::TableLayout;
use preamble::Preamble;
use rows::Doubts;
use sample::Sample;

pub(super) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let options = load.options;
    let mut blocks = Blocks::new(source);
    let text = blocks.look_ahead(sample::is_enough)?;
    let declared_edges = snap_edge_count(text);
    let known = options.pairs_of.as_ref();
    let sample = Sample::take(text, options.format, load.suggested, known);
    let starts_with_pair = (sample.plain().first()).is_some_and(|row| row.is_pair_of(known));
    let preamble = Preamble::find(
        &sample,
        options.header.or(starts_with_pair.then_some(false)),
        options.columns.as_ref(),
        &mut load.warnings,
    );
    let data = sample.plain_below(preamble.last_line);
    let layout = TableLayout::infer(&sample, &preamble, &data, load)?;
    let first_row = data.first().map_or(0, |row| row.line);
    load.doubt_direction(shapes::undirected_remark(text, first_row));
    load.refuse_warnings()?;
    load.format = match layout.separator {
        Separator::TAB | Separator::Spaces if matches!(load.format, Format::El | Format::Wel) => {
            load.format
        }
        Separator::TAB if load.suggested != Some(Format::Snap) => Format::Tsv,
        Separator::TAB | Separator::Spaces => Format::Snap,
        Separator::Byte(_) => Format::Csv,
    };

    // The possible row of counts is held back, so nothing above it may need reading.
    let is_comment = |row: &sample::Row| {
        let ends = [row.field(0), row.field(1)];
        match layout.comments.judge(row.mark, row.width, ends) {
            Reading::Comment => true,
            // Words above numbers.
            Reading::DoubtfulComment => layout.comments.integer_ids && !is_number(ends[1]),
            Reading::DoubtfulEdge | Reading::Edge => false,
        }
    };
    let may_count = preamble.header.is_none()
        && options.header.is_none()
        && known.is_none()
        && options.comments != Some(false)
        && layout.columns == [0, 1];
    let count_row = CountRow::of(&data).filter(|counts| {
        may_count
            && (sample.rows.iter())
                .all(|row| row.mark == Mark::None || row.line > counts.line || is_comment(row))
    });
    let last_skipped = count_row
        .as_ref()
        .map_or(preamble.last_line.max(sample.directive_lines), |row| {
            row.line
        });
    while blocks.lines_done() < last_skipped && blocks.next_line()?.is_some() {}

    let (numbering, numeric_ids) = (options.numbering(), layout.comments.integer_ids);
    let (mut edges, doubts) = read_rows(blocks, layout, &numbering, |block, from, to| {
        match numbering.keeps_order {
            true => block.push_in_order(from, to),
            false => block.push(from, to),
        }
        Ok(())
    })?;
    if let Some(row) = count_row.filter(|row| !row.is_count(&edges, &mut load.warnings)) {
        let mut block = BlockEdges::default();
        block.push(Id::Unsigned(row.ends[0]), Id::Unsigned(row.ends[1]));
        edges.append(numbering.admit(block)?)?;
    }
    let found = edges.count();
    if found == 0 && known.is_none() {
        return Err(Fault::new(
            "the file holds no edges: expected rows of two ids",
        ));
    }
    doubts.report(found, numeric_ids, &mut load.warnings);
    if let Some(declared) = declared_edges.filter(|&declared| declared > found) {
        load.warnings.add(WarningKind::Format, format!(
            "a comment declares {declared} edges, but there are {found}: the file may be truncated"
        ));
    }
    load.build_numbered(numbering, edges, Direction::Directed)
}

/// Reads the rest of `blocks` as two ids a line, with no header. `push` adds each edge to its block.
pub(super) fn read_plain(
    mut blocks: Blocks,
    numbering: &Numbering,
    push: impl Fn(&mut BlockEdges, Id, Id) -> Parsed<()> + Sync,
) -> Parsed<PendingEdges> {
    let first_rows = blocks.look_ahead(sample::is_enough)?;
    let sample = Sample::take(first_rows, None, None, None);
    // An id between spaces may hold any other separator.
    let separator = match sample.separator {
        Separator::TAB => Separator::Spaces,
        other if sample.most(|row| row.starts_with_numbers()) => other,
        _ => Separator::Spaces,
    };
    Ok(read_rows(blocks, TableLayout::plain(separator), numbering, push)?.0)
}

fn read_rows(
    mut blocks: Blocks,
    layout: TableLayout,
    numbering: &Numbering,
    push: impl Fn(&mut BlockEdges, Id, Id) -> Parsed<()> + Sync,
) -> Parsed<(PendingEdges, Doubts)> {
    let layout = Arc::new(layout);
    let cutter = Arc::clone(&layout);
    blocks.cut_with(move |text| cutter.last_record_end(text));
    let (mut edges, mut doubts) = (PendingEdges::default(), Doubts::default());
    blocks.parse(
        |lines| {
            let mut block = BlockEdges::default();
            let doubts = rows::read(&layout, lines, |from, to| push(&mut block, from, to))?;
            Ok((numbering.admit(block)?, doubts))
        },
        |(more_edges, more_doubts), lines_before| {
            doubts.append(more_doubts, lines_before);
            edges.append(more_edges)
        },
    )?;
    Ok((edges, doubts))
}

/// The count in SNAP's comment `# Nodes: 7115 Edges: 103689`.
fn snap_edge_count(text: &[u8]) -> Option<u64> {
    let mut comments = Lines::new(text).take_while(|line| line.starts_with(b"#"));
    comments.find_map(|line| match words(line).take(6).collect::<Vec<_>>()[..] {
        [b"#", b"Nodes:", _, b"Edges:", count] => unsigned(count),
        _ => None,
    })
}
