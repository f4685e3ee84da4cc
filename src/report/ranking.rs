//! The rows of `betweenness`, and its summary of the highest.

use super::summary::Report;
use super::units::{Count, rounded};
use crate::args::BetweennessArgs;
use crate::input::Scope;
use crate::memory;
use crate::output::{Column, TableFile, Value, json};
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Graph, Scores};

const SHOWN: usize = 10;

pub struct Ranking {
    columns: &'static [Column],
    /// Each row's edge, or its vertex twice.
    ends: Vec<[u32; 2]>,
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
        let (of_vertices, mut ends, mut scores) = all.into_parts();
        if !args.edges {
            let (vertices, most) = (scope.all_sources(graph)?, graph.vertex_count());
            ends = memory::collect(most, vertices.iter().map(|&vertex| [vertex; 2]))?;
            scores = memory::collect(most, vertices.iter().map(|&it| of_vertices[it as usize]))?;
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
        let (columns, skipped) = (self.columns, 3 - self.columns.len());
        let values = |row: usize| {
            let [from, to] = self.ends[row].map(Value::Id);
            [from, to, Value::Real(self.scores[row])]
        };
        if let Some(table) = table {
            table.fill(ids, |table| {
                table.rows(self.ends.len(), |row, sink| sink(&values(row)[skipped..]))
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
        for row in self.highest() {
            let names = self.ends[row].map(|vertex| ids.name(vertex).to_string());
            let name = names[skipped..].join(if report.directed { " -> " } else { " -- " });
            let score = match self.scores[row] {
                tiny @ 1e-300..1e-4 => format!("{tiny:.2e}"),
                score => rounded(score),
            };
            let label = if highest.is_empty() { "highest" } else { "" };
            lines.push((label, format!("{score:<8} {name}")));
            highest.push(serde_json::to_value(json::Row {
                columns,
                values: &values(row)[skipped..],
                ids,
                integer_ids: false,
            })?);
        }
        let keys = serde_json::json!({
            "source_count": self.source_count,
            "estimate": self.is_estimate,
            "highest": highest,
        });
        report.print(keys, &lines)
    }

    /// Of rows with equal scores, the earlier comes first.
    fn highest(&self) -> Vec<usize> {
        let mut highest = Vec::new();
        for (row, score) in self.scores.iter().enumerate() {
            let place = highest.partition_point(|&other| self.scores[other] >= *score);
            highest.insert(place, row);
            highest.truncate(SHOWN);
        }
        highest
    }
}
