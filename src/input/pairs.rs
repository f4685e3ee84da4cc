//! Files of two ids a row: the pairs to search, and the edges to avoid.

use super::absent::Absent;
use super::list::ListFile;
use crate::args::ReadArgs;
use crate::report::units::{Count, counted};
use crate::terminal;
use anyhow::{Result, ensure};
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Direction, Graph, UNREACHED};
use rayon::prelude::*;
use std::path::Path;

pub struct PairFile<'a> {
    file: ListFile<'a>,
    skips_absent: bool,
}

impl<'a> PairFile<'a> {
    pub fn new(path: &'a Path, flags: &'a ReadArgs, skips_absent: bool) -> Result<Self> {
        let file = ListFile::new(path, flags)?;
        Ok(Self { file, skips_absent })
    }

    /// The pairs in the order given, repeats kept. There is at least one.
    pub fn pairs(&self, ids: &Ids) -> Result<Vec<[u32; 2]>> {
        let (mut pairs, absent) = self.read(ids)?;
        let count = pairs.len();
        ensure!(count > 0, "{} lists no pairs", self.file.name);
        pairs.retain(|pair| !pair.contains(&UNREACHED));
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
        let (graph, ids) = (dataset.try_graph()?, dataset.ids());
        let (mut edges, absent) = self.read(ids)?;
        absent.settle("id", self.skips_absent, true)?;
        if edges.is_empty() {
            terminal::note(format_args!("{} lists no edges to avoid", self.file.name));
        }
        // The graph has dropped its self-loops.
        edges.retain(|edge| !edge.contains(&UNREACHED) && edge[0] != edge[1]);
        edges.par_sort_unstable();

        let hint = match graph.direction() {
            Direction::Directed => ", which is directed",
            _ => "",
        };
        let mut absent = Absent::default();
        for edge in lacking(graph, &edges) {
            let [from, to] = edge.map(|end| ids.name(end).to_string());
            let cause = format_args!("there is no edge from {from:?} to {to:?} in the graph{hint}");
            absent.record(format!("{from:?} to {to:?}"), &self.file.name, cause);
        }
        absent.settle("edge", self.skips_absent, true)?;
        Ok(edges)
    }

    fn read(&self, ids: &Ids) -> Result<(Vec<[u32; 2]>, Absent)> {
        let mut absent = Absent::default();
        Ok((self.file.read(ids, &mut absent)?, absent))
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
