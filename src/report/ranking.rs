//! The rows of `betweenness`, and its summary of the highest.

use super::summary::Report;
use super::units::{Count, rounded};
use crate::args::BetweennessArgs;
use crate::input::Scope;
use crate::output::{Column, Names, TableFile, Value, json};
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Graph, Scores};
use itertools::Itertools;

const SHOWN: usize = 10;

pub struct Ranking {
    columns: &'static [Column],
    /// Each row's vertex, or the two ends of its edge.
    ends: Vec<u32>,
    pub scores: Vec<f64>,
    source_count: u32,
    is_estimate: bool,
    is_share: bool,
}

impl Ranking {
    pub fn columns(edges: bool) -> &'static [Column] {
        const SCORE: Column = Column::Real("betweenness");
        match edges {
            true => &[Column::Id("source"), Column::Id("target"), SCORE],
            false => &[Column::Id("vertex"), SCORE],
        }
    }

    /// What is blocked or avoided has no row.
    pub fn new(args: &BetweennessArgs, scope: &Scope, graph: &Graph, all: Scores) -> Result<Self> {
        let (source_count, is_estimate) = (all.source_count(), all.is_estimate());
        let (mut of_vertices, ends, of_edges) = all.into_parts();
        let (mut ends, mut scores) = (ends.into_flattened(), of_edges);
        if !args.edges {
            ends = scope.all_sources(graph)?;
            // The vertices ascend, so no score is overwritten before it has moved.
            (0..ends.len()).for_each(|row| of_vertices[row] = of_vertices[ends[row] as usize]);
            of_vertices.truncate(ends.len());
            scores = of_vertices;
        }
        Ok(Self {
            columns: Self::columns(args.edges),
            ends,
            scores,
            source_count,
            is_estimate,
            is_share: args.has_sources(),
        })
    }

    /// Fills the table, and prints the summary.
    pub fn deliver(&self, table: Option<TableFile>, ids: &Ids, report: &Report) -> Result<()> {
        let (columns, width) = (self.columns, self.columns.len() - 1);
        let ends = |row: usize| &self.ends[row * width..][..width];
        // A vertex's row is the end of this.
        let values = |row: usize| {
            let [from, to] = [0, width - 1].map(|end| Value::Id(ends(row)[end]));
            [from, to, Value::Real(self.scores[row])]
        };
        let (rows, skipped) = (self.scores.len(), 2 - width);
        if let Some(table) = table {
            table.fill(ids, |table| {
                table.rows(rows, |row, sink| sink(&values(row)[skipped..]))
            })?;
        }

        let kind = match (self.is_estimate, self.is_share) {
            (true, _) => " at random, so each score is an estimate",
            (_, true) => ", so each score is their share of the whole",
            _ => "",
        };
        let count = Count(self.source_count.into());
        let mut lines = vec![("sources", format!("{count}{kind}"))];
        let mut highest = Vec::new();
        // Of rows with equal scores, the earlier comes first.
        let by_score =
            |a: &usize, b: &usize| self.scores[*b].total_cmp(&self.scores[*a]).then(a.cmp(b));
        let link = if report.directed { " -> " } else { " -- " };
        for row in (0..rows).k_smallest_by(SHOWN, by_score) {
            let name = Names(ids, ends(row)).iter().join(link);
            let score = match self.scores[row] {
                tiny @ 1e-300..1e-4 => format!("{tiny:.2e}"),
                score => rounded(score),
            };
            let label = if highest.is_empty() { "highest" } else { "" };
            lines.push((label, format!("{score:<8} {name}")));
            let values = &values(row)[skipped..];
            highest.push(serde_json::to_value(json::Row::new(columns, values, ids))?);
        }
        let keys = serde_json::json!({
            "source_count": self.source_count,
            "estimate": self.is_estimate,
            "highest": highest,
        });
        report.print(keys, &lines)
    }
}
