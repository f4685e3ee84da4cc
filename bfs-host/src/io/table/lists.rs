//! Rows that give a vertex and all its neighbours: adjacency lists, and Cytoscape's SIF.

use super::super::fault::{Fault, Parsed, Quoted};
use super::super::ids::{Gatherer, Id, Numbering, PendingEdges};
use super::super::load::Load;
use super::super::options::Options;
use super::super::source::Source;
use super::super::text::{Blocks, Lines, trim};
use super::super::{Dataset, Format, WarningKind};
use super::comments::begins_like_comment;
use super::fields::{Separator, Splitter};
use super::sample::{self, Sample};
use super::shapes;
use crate::Direction;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let options = load.options;
    let mut blocks = Blocks::new(source);
    let text = blocks.look_ahead(sample::is_enough)?;
    let sample = Sample::take(text, None, None, None);
    let rows = sample.plain();
    shapes::refuse_split_ids(&rows, 0)?;
    shapes::refuse_multiline_lists(&rows)?;
    if let Some(row) = rows.iter().find(|row| row.has_dictionary()) {
        let fault = Fault::expected("a vertex and its neighbours", Some(row.text));
        return Err((fault.on_line(row.line)).hint("--format snap reads it as an edge list"));
    }
    let first_line = rows.first().map_or(0, |row| row.line);
    load.doubt_direction(shapes::undirected_remark(text, first_line));
    if load.format == Format::Adjlist && !options.numeric_ids {
        (load.warnings).maybe(WarningKind::Format, shapes::lists_within_fields(&rows));
    }
    let may_be_header = rows.first().is_some_and(|row| row.has_usual_names());
    if may_be_header && options.header.is_none() {
        let message = format!(
            "line {first_line}: {} is read as a vertex and its neighbours; --header or \
             --no-header settles whether it is a header",
            Quoted(rows[0].text)
        );
        load.warnings.add(WarningKind::Header, message);
    }
    let lists = Lists {
        separator: sample.separator,
        has_relation: load.format == Format::Sif,
        has_colon: rows.iter().all(|row| row.field(0).ends_with(b":")),
        options,
    };
    let skipped = match options.header {
        Some(true) => first_line,
        _ => sample.directive_lines,
    };
    while blocks.lines_done() < skipped && blocks.next_line()?.is_some() {}

    let (numbering, mut edges) = (Numbering::default(), PendingEdges::default());
    blocks.parse(
        |lines| lists.read_block(lines, &numbering),
        |more, _| edges.append(more),
    )?;
    if edges.count() == 0 {
        return Err(Fault::new("the file holds no vertices"));
    }
    load.build_numbered(numbering, edges, Direction::Directed)
}

struct Lists<'a> {
    separator: Separator,
    /// Whether the second field names a relation, as in SIF.
    has_relation: bool,
    /// Whether a colon follows the first id, as in `1: 2 3`.
    has_colon: bool,
    options: &'a Options,
}

impl Lists<'_> {
    fn read_block(&self, lines: &mut Lines, numbering: &Numbering) -> Parsed<PendingEdges> {
        let (mut splitter, mut edges) = (Splitter::new(self.separator), Gatherer::new(numbering));
        while let Some(line) = lines.next() {
            if !(self.has_comments() && begins_like_comment(trim(line))) {
                (splitter.split(line).map_err(Fault::from))
                    .and_then(|_| self.read_row(&splitter, &mut edges))
                    .map_err(|fault| fault.on_line(lines.number()))?;
            }
        }
        edges.finish()
    }

    fn has_comments(&self) -> bool {
        self.options.comments != Some(false)
    }

    fn read_row(&self, row: &Splitter, edges: &mut Gatherer) -> Parsed<()> {
        let mut fields = (row.fields().filter(|field| !field.is_empty()))
            .take_while(|field| !(self.has_comments() && *field == b"#"))
            .peekable();
        let Some(vertex) = fields.next() else {
            return Ok(());
        };
        let vertex = vertex
            .strip_suffix(b":")
            .filter(|_| self.has_colon)
            .unwrap_or(vertex);
        if row.field(0).is_empty() || vertex.is_empty() {
            return Err(Fault::new("expected an id in column 1"));
        }
        if self.has_relation && fields.next().is_some() && fields.peek().is_none() {
            return Err(Fault::expected("a target after the relation", None)
                .hint("--format snap reads rows of two ids"));
        }
        // A self-loop gives the vertex a number, and no edge.
        let targets = [vertex].into_iter().chain(fields);
        let mut targets = targets.map(|target| self.options.checked_id(target));
        match self.options.checked_id(vertex)? {
            from @ Id::Text(_) => {
                let from = edges.number(from)?;
                targets.try_for_each(|to| edges.push_numbered([from, edges.number(to?)?]))
            }
            from => targets.try_for_each(|to| edges.push(from, to?)),
        }
    }
}
