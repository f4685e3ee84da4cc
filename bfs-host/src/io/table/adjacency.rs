//! Rows that give a vertex and all its neighbours: adjacency lists, and Cytoscape's SIF.

use super::comments::begins_like_comment;
use super::declarations::Declarations;
use super::fields::Splitter;
use super::preamble::header_in_doubt;
use super::sample::Row;
use super::{Separator, holds_sample, shapes, splitting};
use crate::io::ids::{Gatherer, Id, Numbering, PendingEdges};
use crate::io::rows::{Claims, IdRows, IdRule, Tally};
use crate::io::text::{Blocks, Lines, trim, unsigned};
use crate::io::{Fault, Format, Load, Parsed, Remedy, Source, columns};

pub(in crate::io) fn read(source: Source, load: &Load) -> Parsed<IdRows> {
    let options = load.options;
    let mut blocks = Blocks::new(source);
    let text = blocks.look_ahead(holds_sample)?;
    let sample = splitting::sample(text, load)?;
    let rows = sample.plain();
    shapes::refuse_networkx_forms(&rows)?;
    if let Some(row) = rows.iter().find(|row| row.has_dictionary()) {
        let fault = Fault::expected("a vertex and its neighbours", Some(row.text));
        return Err((fault.on_line(row.line)).or_edge_list("reads it as an edge list"));
    }
    let first_line = rows.first().map_or(0, |row| row.line);
    let claims = Claims {
        is_undirected: Declarations::above(text, first_line, load)?.is_undirected,
        ..Claims::default()
    };
    if load.format == Format::Adjlist && !options.exact_ids {
        refuse_lists_within_fields(&rows)?;
    }
    let has_header = match (options.header, rows.split_first()) {
        (Some(stated), _) => stated,
        (None, Some((first, below))) if first.has_usual_names() && !first.recurs(below) => {
            // `u v` may be a vertex and its neighbour, but `source target` are names.
            if first.named_pair(columns::Naming::Roles).is_none() {
                let doubt = "may be a header, or a vertex and its neighbours";
                return Err(header_in_doubt(first_line, first.text, doubt));
            }
            true
        }
        _ => false,
    };
    let lists = Lists {
        separator: sample.separator,
        has_relation: load.format == Format::Sif,
        has_colon: rows.iter().all(|row| row.field(0).ends_with(b":")),
        has_comments: options.comments != Some(false),
        rule: IdRule::new(load, false),
    };
    let skipped = match has_header {
        true => first_line,
        false => sample.directive_lines,
    };
    while blocks.lines_done() < skipped && blocks.next_line()?.is_some() {}

    let (numbering, mut edges) = (Numbering::default(), PendingEdges::default());
    let mut tally = Tally::default();
    blocks.parse(
        |lines| lists.read_block(lines, &numbering),
        |(more, incomplete), _| {
            tally.incomplete += incomplete;
            edges.append(more)
        },
    )?;
    if edges.count() == 0 {
        return Err(Fault::new("the file holds no vertices"));
    }
    IdRows::new(numbering, edges, tally, claims)
}

/// Lists such as `1<tab>2,3,4`, `a: b, c`, `a: [b]` and `a -> b c`, which have two separators.
fn refuse_lists_within_fields(rows: &[&Row]) -> Parsed<()> {
    let is_list = |field: &[u8]| {
        let mut parts = field.split(|byte| b", \t".contains(byte));
        unsigned(field).is_none()
            && parts.clone().count() > 1
            && parts.all(|part| part.iter().all(u8::is_ascii_digit))
    };
    let has_marks = |row: &Row| {
        let (first, second) = (row.field(0), row.field(1));
        columns::arrow(second).is_some()
            || second == b":"
            || first.ends_with(b":") && second.starts_with(b"[")
            || first.windows(2).any(|pair| pair == b": ") && !second.is_empty()
            || row.filled().any(|field| matches!(field, [.., b',' | b';']))
    };
    let has_list =
        |row: &&&Row| !row.text.contains(&b'"') && (row.filled().any(is_list) || has_marks(row));
    rows.iter().find(has_list).map_or(Ok(()), |row| {
        let cause = "an id looks like several, or like punctuation; use one separator throughout";
        Err(Fault::at(row.line, cause).advise(Remedy::ExactIds, "takes it for one"))
    })
}

struct Lists<'a> {
    separator: Separator,
    /// Whether the second field names a relation, as in SIF.
    has_relation: bool,
    /// Whether a colon follows the first id, as in `1: 2 3`.
    has_colon: bool,
    has_comments: bool,
    rule: IdRule<'a>,
}

impl Lists<'_> {
    /// Returns the edges, and how many were skipped for a missing id.
    fn read_block(&self, lines: &mut Lines, numbering: &Numbering) -> Parsed<(PendingEdges, u64)> {
        let (mut splitter, mut edges) = (Splitter::new(self.separator), Gatherer::new(numbering));
        let mut incomplete = 0;
        while let (_, Some(line)) = (lines.pass_blanks(), lines.next()) {
            if !(self.has_comments && begins_like_comment(trim(line))) {
                (splitter.split(line).map_err(Fault::from))
                    .and_then(|_| self.read_row(&splitter, &mut edges, &mut incomplete))
                    .map_err(|fault| fault.on_line(lines.number()))?;
            }
        }
        Ok((edges.finish()?, incomplete))
    }

    fn read_row(&self, row: &Splitter, edges: &mut Gatherer, incomplete: &mut u64) -> Parsed<()> {
        let mut fields = (row.fields().filter(|field| !field.is_empty()))
            .take_while(|field| !(self.has_comments && *field == b"#"))
            .peekable();
        if fields.next().is_none() {
            return Ok(());
        }
        if self.has_relation && fields.next().is_some() && fields.peek().is_none() {
            return Err(Fault::expected("a target after the relation", None)
                .or_edge_list("reads rows of two ids"));
        }
        let mut id = |field| match self.rule.is_missing(field) {
            true => (self.rule.allow_missing(field, String::new))
                .map(|()| *incomplete += 1)
                .and(Ok(None)),
            false => self.rule.id(field).map(Some),
        };
        let bare = row.field(0).strip_suffix(b":").filter(|_| self.has_colon);
        let Some(from) = id(bare.unwrap_or(row.field(0)))? else {
            return Ok(());
        };
        // A self-loop gives the vertex a number, and no edge.
        let targets = fields.filter_map(|field| id(field).transpose());
        let mut targets = [Ok(from)].into_iter().chain(targets);
        match from {
            Id::Text(_) => {
                let from = edges.number(from)?;
                targets.try_for_each(|to| edges.push_numbered([from, edges.number(to?)?]))
            }
            _ => targets.try_for_each(|to| edges.push(from, to?)),
        }
    }
}
