//! A graph together with the ids of its vertices.

use super::ids::{Gatherer, Id, Numbering};
use super::{Fault, Format, Ids, Parsed, Warning, WarningKind};
use crate::api::on_card::OnCard;
use crate::{DeviceGraph, Direction, Error, Graph, Result};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Below the lengths that the interner keeps as marks.
const MAX_ID_BYTES: usize = 1 << 31;

/// A graph with the ids that its file gave the vertices. Clones share the same memory.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// Empty only while the graph is on the card, and nothing has asked for it.
    graph: Arc<OnceLock<Graph<'static>>>,
    on_card: Option<OnCard>,
    pub(super) ids: Ids,
    pub(super) format: Option<Format>,
    pub(super) warnings: Vec<Warning>,
    messages: Vec<String>,
    kinds: Vec<WarningKind>,
    pub(super) has_weights: bool,
}

impl Dataset {
    pub(super) fn new(graph: Graph<'static>, ids: Ids) -> Self {
        Self::of(graph.into(), None, ids)
    }

    pub(super) fn on_card(graph: OnCard, ids: Ids) -> Self {
        Self::of(OnceLock::new(), Some(graph), ids)
    }

    fn of(graph: OnceLock<Graph<'static>>, on_card: Option<OnCard>, ids: Ids) -> Self {
        Self {
            graph: Arc::new(graph),
            on_card,
            ids,
            format: None,
            warnings: Vec::new(),
            messages: Vec::new(),
            kinds: Vec::new(),
            has_weights: false,
        }
    }

    /// Builds a graph from pairs of ids, which are taken exactly as spelt and numbered as a file's
    /// are. Self-loops and repeats are dropped, but their ids remain vertices.
    ///
    /// ```
    /// use bfs_host::{Direction, io::Dataset};
    ///
    /// let dataset = Dataset::from_edges([("Bo", "Ada"), ("Bo", "Cy")], Direction::Directed)?;
    /// assert_eq!(dataset.graph().out_degree(dataset.ids().vertex("Bo")?), 2);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an id is empty or longer than 2 GiB, a count is past its limit, or memory runs out.
    pub fn from_edges(
        edges: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
        direction: Direction,
    ) -> Result<Self> {
        let number = || {
            let numbering = Numbering::default();
            let mut gatherer = Gatherer::new(&numbering);
            for (edge, (from, to)) in edges.into_iter().enumerate() {
                gatherer.push(end_of(edge, from.as_ref())?, end_of(edge, to.as_ref())?)?;
            }
            let pending = gatherer.finish()?;
            numbering.finish(pending)
        };
        let (ids, edges) = number().map_err(|fault| fault.in_file(Path::new("the edges")))?;
        let graph = Graph::from_source(ids.len(), edges, direction)?;
        Ok(Self::new(graph, ids))
    }

    /// The graph in host memory, with vertices numbered from 0 in the order of their ids.
    ///
    /// # Panics
    ///
    /// Only if it is [on a GPU](Self::on_gpu), and [`try_graph`](Self::try_graph) fails.
    pub fn graph(&self) -> &Graph<'static> {
        self.try_graph().expect("the lists come from the GPU")
    }

    /// As [`graph`](Self::graph). If a GPU built it, the first call copies its lists to the host,
    /// where they are in no particular order.
    ///
    /// # Errors
    ///
    /// If host memory runs out for that copy, or the driver fails.
    pub fn try_graph(&self) -> Result<&Graph<'static>> {
        if let (None, Some(on_card)) = (self.graph.get(), &self.on_card) {
            let graph = on_card.download()?;
            self.graph.get_or_init(|| graph);
        }
        Ok(self.graph.wait())
    }

    /// The graph, ready to be searched, if a GPU that [`Reader::build_on`](super::Reader::build_on)
    /// offered has built it.
    pub fn on_gpu(&self) -> Option<&DeviceGraph> {
        self.on_card.as_ref().map(|on_card| &on_card.graph)
    }

    /// As [`Graph::hub`], but lists that are on a GPU stay there.
    ///
    /// # Errors
    ///
    /// As [`try_graph`](Self::try_graph).
    pub fn hub(&self) -> Result<Option<u32>> {
        (self.on_card.as_ref()).map_or_else(|| Ok(self.graph().hub()), OnCard::hub)
    }

    /// Translates between ids and vertex numbers.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The format that the file was read in. `None` if the graph did not come from a file.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Each place where the file bends its format, and notes on how it was read. Show these to the
    /// user.
    pub fn warnings(&self) -> &[String] {
        &self.messages
    }

    /// The kind of each of the [`warnings`](Self::warnings), in the same order.
    pub fn warning_kinds(&self) -> &[WarningKind] {
        &self.kinds
    }

    /// The same warnings with their remedies, for a program that has its own names for those.
    pub fn typed_warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether the file gave its edges weights, which the graph does not keep.
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    /// Puts `warnings` before those that there are.
    pub(super) fn with_warnings(mut self, warnings: Vec<Warning>) -> Self {
        self.warnings.splice(..0, warnings);
        self.messages = self.warnings.iter().map(Warning::to_string).collect();
        self.kinds = self.warnings.iter().map(Warning::kind).collect();
        self
    }
}

fn end_of(edge: usize, id: &str) -> Parsed<Id<'_>> {
    let flaw = match id.len() {
        0 => "an empty id",
        1..=MAX_ID_BYTES => return Ok(Id::spelt(id.as_bytes())),
        _ => "an id longer than 2 GiB",
    };
    let reason = format!("edge {edge}, counted from 0, has {flaw}");
    Err(Fault(Error::invalid_graph(reason)))
}

impl From<Graph<'static>> for Dataset {
    /// The ids are the vertex numbers, or on a grid the cells' coordinates.
    fn from(graph: Graph<'static>) -> Self {
        let ids = match graph.grid() {
            Some(grid) => Ids::cells(grid.clone()),
            None => Ids::consecutive(0, graph.vertex_count()),
        };
        Self::new(graph, ids)
    }
}
