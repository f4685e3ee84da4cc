//! Files of two ids a row: the pairs to search, and the edges to avoid.

use super::absent::Absent;
use super::graph::{pass_on, watched};
use crate::args::ReadArgs;
use crate::output::is_standard_stream;
use crate::progress::Indicator;
use crate::report::units::{Count, counted};
use crate::terminal;
use anyhow::{Context, Result, ensure};
use bfs_host::internals::{self, IdPairs};
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Direction, Graph};
use rayon::prelude::*;
use std::io;
use std::path::Path;

/// Stands for the vertex of an id that the graph lacks.
const ABSENT: u32 = u32::MAX;

/// It is read after the graph, whose ids settle its layout.
pub struct PairFile<'a> {
    path: &'a Path,
    name: String,
    flags: &'a ReadArgs,
    skips_absent: bool,
}

impl<'a> PairFile<'a> {
    /// Checks that the file exists, so that a wrong name wastes no time.
    pub fn new(path: &'a Path, flags: &'a ReadArgs, skips_absent: bool) -> Result<Self> {
        let mut name = "standard input".to_owned();
        if !is_standard_stream(path) {
            name = path.display().to_string();
            (path.metadata()).with_context(|| format!("cannot read {name}"))?;
        }
        Ok(Self {
            path,
            name,
            flags,
            skips_absent,
        })
    }

    /// The pairs in the order given, repeats kept. There is at least one.
    pub fn pairs(&self, ids: &Ids) -> Result<Vec<[u32; 2]>> {
        let (mut pairs, absent) = self.read(ids)?;
        let count = pairs.len();
        ensure!(count > 0, "{} lists no pairs", self.name);
        pairs.retain(|pair| !pair.contains(&ABSENT));
        absent.settle("id", self.skips_absent, !pairs.is_empty())?;
        if pairs.len() < count {
            let skipped = Count((count - pairs.len()) as u64);
            let all = counted(count as u64, "pair", "pairs");
            terminal::note(format_args!("that skips {skipped} of {all}"));
        }
        Ok(pairs)
    }

    /// The edges, in no order. One that the graph lacks is absent, as an id may be.
    pub fn edges(&self, dataset: &Dataset) -> Result<Vec<[u32; 2]>> {
        let (graph, ids) = (dataset.graph(), dataset.ids());
        let (mut edges, absent) = self.read(ids)?;
        absent.settle("id", self.skips_absent, true)?;
        if edges.is_empty() {
            terminal::note(format_args!("{} lists no edges to avoid", self.name));
        }
        // The graph has dropped its self-loops.
        edges.retain(|edge| !edge.contains(&ABSENT) && edge[0] != edge[1]);
        edges.par_sort_unstable();

        let hint = match graph.direction() {
            Direction::Directed => ", which is directed",
            _ => "",
        };
        let mut absent = Absent::default();
        for edge in lacking(graph, &edges) {
            let [from, to] = edge.map(|end| ids.name(end).to_string());
            let cause = format_args!("there is no edge from {from:?} to {to:?} in the graph{hint}");
            absent.record(format!("{from:?} to {to:?}"), &self.name, cause);
        }
        absent.settle("edge", self.skips_absent, true)?;
        Ok(edges)
    }

    /// Every row, with [`ABSENT`] for the ids that are.
    fn read(&self, ids: &Ids) -> Result<(Vec<[u32; 2]>, Absent)> {
        let name = &self.name;
        let progress = Indicator::bytes(&format!("reading {name}"), None);
        let reader = watched(self.flags.list_reader(), &progress);
        let table = IdPairs::read(
            reader,
            ids,
            name.as_ref(),
            |reader| match is_standard_stream(self.path) {
                true => reader.read(io::stdin()),
                false => reader.open(self.path),
            },
        )?;
        drop(progress);
        for (kind, message) in &table.warnings {
            pass_on(*kind, &format!("{name}: {message}"));
        }

        let spelt = |number: u32| table.ids.name(number).to_string();
        let mut vertices: Vec<u32> = internals::zeroed(table.ids.len() as usize)?;
        (vertices.par_iter_mut().enumerate()).for_each(|(number, vertex)| {
            *vertex = ids.vertex(&spelt(number as u32)).unwrap_or(ABSENT);
        });
        let (mut pairs, mut absent) = (Vec::new(), Absent::default());
        internals::reserve(&mut pairs, table.rows.iter().map(Vec::len).sum())?;
        for (row, numbers) in (1_u64..).zip(table.rows.iter().flatten()) {
            let pair = numbers.map(|number| vertices[number as usize]);
            let is_word = |number| !spelt(number).starts_with(|first: char| first.is_ascii_digit());
            let hint = match row == 1 && pair == [ABSENT; 2] && is_word(numbers[0]) {
                true => "; a header must name its columns source and target",
                false => "",
            };
            for end in [0, 1].into_iter().filter(|&end| pair[end] == ABSENT) {
                let id = spelt(numbers[end]);
                if let Err(cause) = ids.vertex(&id) {
                    let place = format_args!("{name}, pair {row}");
                    absent.record(format!("{id:?}"), place, format_args!("{cause}{hint}"));
                }
            }
            pairs.push(pair);
        }
        Ok((pairs, absent))
    }
}

/// Those of the sorted `edges` that are not the graph's.
fn lacking(graph: &Graph<'_>, edges: &[[u32; 2]]) -> impl Iterator<Item = [u32; 2]> {
    edges.chunk_by(|a, b| a[0] == b[0]).flat_map(|edges| {
        let mut neighbors: Vec<_> = graph.neighbors(edges[0][0]).collect();
        neighbors.sort_unstable();
        (edges.iter().copied()).filter(move |[_, to]| neighbors.binary_search(to).is_err())
    })
}
