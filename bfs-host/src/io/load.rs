//! One read of one file: what a parser is told, and how it turns its edges into a dataset.

use std::fs::File;
use std::path::Path;

use super::ids::{Chunks, Numbering, PendingEdges};
use super::warning::Warnings;
use super::{
    Advice, Content, Dataset, Fault, Format, Ids, Mapped, Options, Parsed, Remedy, Source,
    WarningKind,
};
use crate::api::on_card::OnCard;
use crate::graph::EdgeSource;
use crate::{Direction, Engine, Graph};

/// Where content on disk came from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub path: &'a Path,
    /// The file, if its bytes are the content and can be read in any order.
    pub file: Option<&'a File>,
    /// Asks the caller to promise that the file does not change.
    pub may_map: fn(&File) -> bool,
}

/// The state of one read.
pub(super) struct Load<'a> {
    pub options: &'a Options,
    /// The name of the file, or of the member of an archive.
    pub name: &'a Path,
    pub origin: Option<Origin<'a>>,
    /// The ids of a graph that has been read, if the file lists some and is no graph itself.
    pub known: Option<&'a Ids>,
    /// Whether it is such a list, with one id in each row.
    pub is_single: bool,
    pub format: Format,
    /// The format that the file's name suggests.
    pub suggested: Option<Format>,
    pub warnings: Warnings,
    /// Whether the file gives its edges weights.
    pub has_weights: bool,
}

impl<'a> Load<'a> {
    pub fn new(options: &'a Options, name: &'a Path, origin: Option<Origin<'a>>) -> Self {
        Self {
            options,
            name,
            has_weights: false,
            origin,
            known: None,
            is_single: false,
            format: Format::Snap,
            suggested: Format::suggested_by(name),
            warnings: Warnings::default(),
        }
    }

    /// The whole content, left in its file where it has one.
    pub fn content(&self, source: Source) -> Parsed<Content> {
        let expansion = source.expansion();
        Ok(match self.origin.and_then(|origin| origin.file) {
            Some(file) => Content::of_file(file.try_clone()?, expansion)?,
            None => Content::of_bytes(source.into_bytes()?, expansion),
        })
    }

    /// The whole content in memory.
    pub fn map(&self, source: Source) -> Parsed<Mapped> {
        let constant = |origin: Origin<'a>| origin.file.filter(|file| (origin.may_map)(file));
        match self.origin.and_then(constant) {
            // SAFETY: the caller of `open_mapped_if` has promised that the file does not change.
            Some(file) => unsafe { Mapped::file(file) },
            None => Mapped::copy_of(&self.content(source)?, 0..0),
        }
    }

    /// Fails if the caller is strict, and there is a warning that is no note.
    pub fn refuse_warnings(&self) -> Parsed<()> {
        let mut warnings = self.warnings.0.iter().filter(|_| self.options.strict);
        let Some(warning) = warnings.find(|warning| warning.kind() != WarningKind::Note) else {
            return Ok(());
        };
        let advise = |fault: Fault, advice: &Advice| fault.advise(advice.remedy, advice.effect);
        let fault = (warning.advice().iter()).fold(Fault::new(&warning.cause), advise);
        Err(fault.advise(Remedy::Strict, "makes this warning an error"))
    }

    pub fn is_list(&self) -> bool {
        self.known.is_some()
    }

    /// Builds the graph of edges between vertices. `direction` is the file's, which the caller may
    /// override.
    pub fn build(&self, ids: Ids, edges: Chunks, direction: Direction) -> Parsed<Dataset> {
        let (engine, direction) = self.builder(edges.unit_count(), direction);
        build_on(&engine, ids, edges, direction)
    }

    /// As [`Self::build`], for edges between ids.
    pub fn build_numbered(
        &self,
        numbering: Numbering,
        edges: PendingEdges,
        direction: Direction,
    ) -> Parsed<Dataset> {
        let (engine, direction) = self.builder(edges.count(), direction);
        if engine.gpu.is_some()
            && let Some((graph, ids)) =
                numbering.with_integers(&edges, |rows| OnCard::of_ids(&engine, rows, direction))?
        {
            return Ok(Dataset::on_card(graph, ids));
        }
        let (ids, edges) = numbering.finish(edges)?;
        build_on(&engine, ids, edges, direction)
    }

    fn builder(&self, edges: u64, direction: Direction) -> (Engine, Direction) {
        let engine = self.options.builder.as_ref().and_then(|offer| offer(edges));
        let direction = self.options.direction.unwrap_or(direction);
        (engine.unwrap_or_else(Engine::cpu), direction)
    }
}

fn build_on(engine: &Engine, ids: Ids, edges: Chunks, direction: Direction) -> Parsed<Dataset> {
    let Some(graph) = OnCard::of_vertices(engine, ids.len(), &edges, direction)? else {
        let graph = Graph::from_source(ids.len(), edges, direction)?;
        return Ok(Dataset::new(graph, ids));
    };
    Ok(Dataset::on_card(graph, ids))
}
