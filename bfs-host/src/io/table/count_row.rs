//! Tells a first row of counts, `vertices edges`, from an edge. Only the whole file can.

use std::collections::HashSet;

use super::super::WarningKind;
use super::super::fault::Quoted;
use super::super::ids::{Id, PendingEdges};
use super::super::warning::Warnings;
use super::sample::Row;

/// From this many edges on, both counts being right is no coincidence.
const MANY_EDGES: u64 = 20;

/// A first row of two or three integers.
pub(super) struct CountRow {
    pub line: u64,
    /// The edge that it is otherwise.
    pub ends: [u64; 2],
    text: String,
    numbers: Vec<u64>,
    /// It has more or fewer fields than every row below.
    stands_out: bool,
    /// Its numbers occur among the first ids.
    recurs: bool,
    /// The rows below ascend by source, and whether this one does too.
    sorted_below: bool,
    in_order: bool,
}

impl CountRow {
    pub fn of(rows: &[&Row]) -> Option<Self> {
        let (row, below) = rows.split_first()?;
        let number = |field| match Id::spelt(field) {
            Id::Unsigned(number) => Some(number),
            _ => None,
        };
        let numbers: Vec<u64> = row.filled().map(number).collect::<Option<_>>()?;
        let ends = [number(row.field(0))?, number(row.field(1))?];
        let ids = || {
            below
                .iter()
                .flat_map(|other| [0, 1].map(|column| other.field(column)))
        };
        let sources = || ids().step_by(2).map(Id::spelt);
        let sorted_below = sources().is_sorted();
        (numbers.len() <= 3).then(|| Self {
            line: row.line,
            ends,
            text: Quoted(row.text).to_string(),
            stands_out: below
                .iter()
                .all(|other| other.filled().count() != numbers.len()),
            recurs: ids().filter_map(number).any(|id| ends.contains(&id)),
            sorted_below,
            in_order: sorted_below && ids().next().and_then(number) >= Some(ends[0]),
            numbers,
        })
    }

    /// Whether the row counts `edges`, which are all those below it. Warns if it might.
    pub fn is_count(&self, edges: &PendingEdges, warnings: &mut Warnings) -> bool {
        let rows = edges.count();
        let readings = match self.numbers[..] {
            [first, second] => vec![(first, second), (second, first)],
            // Matrix Market's size line.
            [vertices, columns, entries] if vertices == columns => vec![(vertices, entries)],
            _ => return false,
        };
        let is_an_id = |count: u64| edges.small_ids().any(|id| u64::from(id) == count);
        let exact = (readings.iter()).any(|&(vertex_count, edge_count)| {
            rows > 1 && edge_count == rows && self.counts_vertices(vertex_count, edges)
        });
        let is_count = if exact {
            self.stands_out
                || !is_an_id(rows) && (!self.in_order || rows >= MANY_EDGES)
                || self.sorted_below && !self.in_order && rows > 2
        } else if rows > 2 && self.counts_loosely(readings[0], edges) {
            self.stands_out || rows >= MANY_EDGES && !is_an_id(readings[0].1)
        } else {
            return false;
        };
        let reading = if is_count {
            "fits the numbers of vertices and edges below it, and is skipped"
        } else {
            "is read as an edge, but could be the numbers of vertices and edges"
        };
        warnings.add(
            WarningKind::Header,
            format!(
                "line {}: {} {reading}; --header or --no-header settles it",
                self.line, self.text
            ),
        );
        is_count
    }

    /// Whether the counts fit if many vertices are isolated, or each edge is listed both ways.
    fn counts_loosely(&self, (vertex_count, edge_count): (u64, u64), edges: &PendingEdges) -> bool {
        let is_above_all =
            || edges.are_all_small() && edges.small_ids().all(|id| u64::from(id) < vertex_count);
        edge_count == edges.count() && is_above_all()
            || edge_count.checked_mul(2) == Some(edges.count())
                && self.counts_vertices(vertex_count, edges)
    }

    fn counts_vertices(&self, count: u64, edges: &PendingEdges) -> bool {
        if !edges.are_all_small() {
            return !self.recurs && count > 1 && count <= 2 * edges.count();
        }
        let highest = u64::from(edges.small_ids().max().unwrap_or(0));
        if count == highest || count == highest + 1 {
            return true;
        }
        let mut distinct = HashSet::new();
        let within_count = edges.small_ids().all(|id| {
            distinct.insert(id);
            distinct.len() as u64 <= count
        });
        // The last vertices may be isolated.
        let nearly_all = count > highest && count - highest <= count / 8;
        within_count && (distinct.len() as u64 == count || nearly_all)
    }
}
