//! What a format cannot hold. A file must read back with every vertex and every arc.

use std::path::Path;

use super::{Target, graphs};
use crate::io::Dataset;
use crate::io::formats::declared::check_isolated;
use crate::support::host_memory;
use crate::{Direction, Error, Graph, Result};

/// Fails if a part of the graph would be lost. The notes say how else it changes.
pub(super) fn check(dataset: &Dataset, target: Target, path: &Path) -> Result<Vec<String>> {
    let (graph, ids) = (dataset.try_graph()?, dataset.ids());
    let mut notes = Vec::new();
    let is_undirected = graph.direction() == Direction::Undirected;
    let entries = graph.arc_count() / if is_undirected { 2 } else { 1 };
    let fits_mtx = check_isolated(graph.vertex_count().into(), entries, "entries").is_ok();
    let refuse = |loss: &str| {
        let keepers = if fits_mtx { ".gbfs or .mtx" } else { ".gbfs" };
        Err(Error::invalid_argument(format!(
            "cannot write {}: {loss}; write {keepers}, which keeps every vertex",
            path.display()
        )))
    };
    if ids.declared_type().is_some() && ids.texts().next().is_none() {
        notes.push(
            "the ids' declared type is not stored, so they read back as those of a text file do"
                .into(),
        );
    }
    if dataset.has_weights {
        notes.push("the weights are not stored".into());
    }
    match target {
        Target::Gbfs => return Ok(notes),
        Target::Mtx if !fits_mtx => {
            return refuse("an .mtx file with so many isolated vertices could not be read back");
        }
        Target::El if graph.vertex_count() == 0 => {
            return refuse("an .el file with no edges could not be read back");
        }
        Target::El => {
            if let Some((first, count)) = isolated(graph)? {
                let first = ids.name(first).to_string();
                return refuse(&format!(
                    "an .el file cannot hold isolated vertices, and the graph has {count}, such as {first:?}"
                ));
            }
            if is_undirected {
                notes.push("an .el file cannot say that the graph is undirected, so each edge is written in both directions".into());
            }
        }
        Target::Mtx | Target::Sg => {}
    }
    if graph.grid().is_some() {
        notes.push("the grid's shape is lost: it becomes an ordinary graph, whose blocked cells are isolated vertices".into());
    }
    Ok(notes)
}

/// The first vertex that has no edge but to itself, and how many such there are.
fn isolated(graph: &Graph) -> Result<Option<(u32, usize)>> {
    let mut has_edge: Vec<bool> = host_memory::zeroed(graph.vertex_count() as usize)?;
    for (from, to) in graphs::arcs(graph).filter(|(from, to)| from != to) {
        (has_edge[from as usize], has_edge[to as usize]) = (true, true);
    }
    let mut lone = (0..).zip(has_edge).filter(|&(_, has)| !has);
    Ok(lone.next().map(|(first, _)| (first, 1 + lone.count())))
}
