//! KONECT: `% sym|asym|bip WEIGHTS`, perhaps `% EDGES LEFT RIGHT`, then one edge a line.

use super::super::fault::{Fault, Parsed};
use super::super::ids::{Id, Numbering};
use super::super::load::Load;
use super::super::source::Source;
use super::super::text::{Blocks, Lines, trim, unsigned, words};
use super::super::{Dataset, table};
use super::declared::{Declared, header_line};
use crate::Direction;

const FIRST_LINE: &str = "\"% sym\", \"% asym\" or \"% bip\"";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Structure {
    Undirected,
    Directed,
    Bipartite,
}

fn structure(line: &[u8]) -> Option<Structure> {
    let line = trim(line).strip_prefix(b"%")?.to_ascii_lowercase();
    match words(&line).next()? {
        b"sym" => Some(Structure::Undirected),
        b"asym" => Some(Structure::Directed),
        b"bip" => Some(Structure::Bipartite),
        _ => None,
    }
}

fn is_edge(line: &[u8]) -> bool {
    words(line).take(2).filter_map(unsigned).count() == 2
}

pub(in crate::io) fn recognises(text: &[u8]) -> bool {
    (Lines::new(text).take(20).take_while(|line| !is_edge(line)))
        // A longer line is a remark, as in `% sym links of the site`.
        .any(|line| structure(line).is_some() && words(line).count() <= 4)
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source);
    let is_title = |line: &[u8]| structure(line).is_none() && !is_edge(line);
    let (number, line) = header_line(&mut blocks, is_title, FIRST_LINE)?;
    let structure = structure(&line).ok_or_else(|| {
        (Fault::expected(FIRST_LINE, Some(&line)).on_line(number))
            .advise("--format snap reads a bare edge list")
    })?;
    let next_line = Lines::new(blocks.look_ahead(|text| !text.is_empty())?).next();
    let declared = next_line
        .and_then(edge_count)
        .map(|edges| Declared::new(0, edges, number + 1))
        .transpose()?;

    let numbering = Numbering::default();
    let edges = table::read_plain(blocks, &numbering, |block, from, to| {
        if let Id::Text(word) = from.max(to) {
            return Err(Fault::expected("a vertex number", Some(word)));
        }
        if structure == Structure::Bipartite {
            block.push(
                Id::Text(format!("L{from}").as_bytes()),
                Id::Text(format!("R{to}").as_bytes()),
            );
        } else {
            block.push(from, to);
        }
        Ok(())
    })?;
    if let Some(declared) = declared.filter(|declared| declared.entries > edges.count()) {
        declared.check_count(edges.count(), "edges")?;
    }
    if edges.count() == 0 {
        return Err(Fault::new(
            "the file holds no edges: expected rows of two vertex numbers",
        ));
    }
    if structure == Structure::Bipartite {
        load.warnings.push(
            "the graph is bipartite, and each side is numbered from 1: the left ids are spelt L1, L2, ... \
             and the right ones R1, R2, ..."
                .into(),
        );
    }
    let direction = if structure == Structure::Directed {
        Direction::Directed
    } else {
        Direction::Undirected
    };
    load.build_numbered(numbering, edges, direction)
}

/// The first count of `% EDGES LEFT RIGHT`.
fn edge_count(line: &[u8]) -> Option<u64> {
    let counts: Vec<_> = words(trim(line).strip_prefix(b"%")?)
        .map(unsigned)
        .collect::<Option<_>>()?;
    counts.first().copied()
}
