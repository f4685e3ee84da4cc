//! DIMACS `.gr`: a line `p sp VERTICES ARCS`, then `a FROM TO WEIGHT` for each arc.

use super::super::fault::{Fault, Parsed};
use super::super::load::Load;
use super::super::source::Source;
use super::super::text::{Blocks, Lines, count, index, is_value, trim, unsigned, words};
use super::super::{Dataset, Ids};
use super::declared::{Declared, header_line, is_percent_comment};
use crate::Direction;

const PROBLEM_LINE: &str = "the problem line, \"p sp VERTICES ARCS\"";

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"c") || is_percent_comment(line)
}

/// By its problem line or, where that is missing, by its arcs.
pub(in crate::io) fn recognises(text: &[u8], named: bool) -> bool {
    let lines = Lines::new(text)
        .map(trim)
        .filter(|line| !line.is_empty() && !is_comment(line));
    let lines: Vec<Vec<_>> = lines
        .take(8)
        .map(|line| words(line).take(5).collect())
        .collect();
    let numbers = |words: &[&[u8]]| words.iter().all(|word| unsigned(word).is_some());
    let is_arc = |words: &Vec<&[u8]>| matches!(&words[..], [b"a", rest @ ..] if rest.len() == 3 && numbers(&rest[..2]));
    let is_problem = |words: &Vec<&[u8]>| match &words[..] {
        [
            b"p",
            b"sp" | b"edge" | b"col" | b"tw" | b"max" | b"min",
            counts @ ..,
        ] => named || counts.len() == 2 && numbers(counts),
        _ => false,
    };
    lines.iter().any(is_problem)
        || lines.first().is_some_and(is_arc) && (named || lines.iter().all(is_arc))
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source);
    // Any title is skipped along with the comments.
    let is_neither = |line: &[u8]| !matches!(words(line).next(), Some(b"p" | b"a"));
    let (number, line) = header_line(&mut blocks, is_neither, PROBLEM_LINE)?;
    let (vertices, arcs) = parse_problem(&line).map_err(|fault| fault.on_line(number))?;
    let declared = Declared::new(vertices, arcs, number)?;
    let edges = declared.read_entries(blocks, "arcs", |line| {
        let mut words = words(line);
        match words.next() {
            Some(b"a") => {}
            _ if is_comment(line) => return Ok(None),
            _ => return Err(Fault::expected("an arc, \"a FROM TO WEIGHT\"", Some(line))),
        }
        let from = index(words.next(), declared.vertex_count, "a vertex")?;
        let to = index(words.next(), declared.vertex_count, "a vertex")?;
        match words.next() {
            Some(weight) if !is_value(weight) => Err(Fault::expected("a weight", Some(weight))),
            _ => Ok(Some([from, to])),
        }
    })?;
    load.build(
        Ids::consecutive(1, declared.vertex_count),
        edges,
        Direction::Directed,
    )
}

fn parse_problem(line: &[u8]) -> Parsed<(u64, u64)> {
    let mut words = words(line);
    match (words.next(), words.next()) {
        (Some(b"p"), Some(b"sp")) => Ok((
            count(words.next(), "the number of vertices")?,
            count(words.next(), "the number of arcs")?,
        )),
        (Some(b"a"), _) => Err(Fault::expected(PROBLEM_LINE, Some(line))
            .hint("--format snap --columns 2,3 reads the arcs alone, with their ids as written")),
        _ => Err(Fault::expected(PROBLEM_LINE, Some(line))),
    }
}
