//! DIMACS and PACE: a line `p PROBLEM VERTICES EDGES`, and then one edge a line.

use std::sync::atomic::AtomicBool;

use super::declared::{Declared, header_line, is_percent_comment, raise};
use crate::Direction;
use crate::io::text::{Blocks, count, filled_lines, index, unsigned, value, words};
use crate::io::{Dataset, Fault, Ids, Load, Parsed, Quoted, Remedy, Source};

const PROBLEM_LINE: &str = "the problem line, \"p sp VERTICES ARCS\" or \"p edge VERTICES EDGES\"";

/// DIMACS' cliques and colourings, and the problems of PACE whose input is a graph.
const UNDIRECTED: [&str; 11] = [
    "edge", "edges", "col", "clq", "tw", "td", "tdp", "cep", "tww", "ocr", "ds",
];
/// Flows, formulas and hypergraphs.
const OTHERS: [&str; 7] = ["max", "min", "asn", "cnf", "wcnf", "hs", "htd"];

fn is_among(problems: &[&str], word: &[u8]) -> bool {
    (problems.iter()).any(|problem| problem.as_bytes().eq_ignore_ascii_case(word))
}

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"c") || is_percent_comment(line)
}

/// By its problem line or, where that is missing, by its arcs.
pub(in crate::io) fn recognises(text: &[u8], named: bool) -> bool {
    let lines = filled_lines(text).filter(|line| !is_comment(line)).take(8);
    let lines = Vec::from_iter(lines.map(|line| Vec::from_iter(words(line).take(6))));
    let numbers = |words: &[&[u8]]| words.iter().all(|word| unsigned(word).is_some());
    let is_arc = |words: &Vec<&[u8]>| match &words[..] {
        [b"a", ends @ .., _] if ends.len() == 2 => numbers(ends),
        [b"e", ends @ ..] if ends.len() == 2 => named && numbers(ends),
        _ => false,
    };
    let is_problem = |words: &Vec<&[u8]>| match &words[..] {
        [b"p", problem, counts @ ..] => {
            let is_known = [&["sp"][..], &UNDIRECTED, &OTHERS].map(|list| is_among(list, problem));
            let is_counted = counts.len() >= 2 && numbers(counts);
            // Any two of the three signs.
            u8::from(named) + u8::from(is_known.contains(&true)) + u8::from(is_counted) >= 2
        }
        _ => false,
    };
    lines.iter().any(is_problem)
        || lines.first().is_some_and(is_arc) && (named || lines.iter().all(is_arc))
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source);
    // Any title is skipped along with the comments.
    let is_title = |line: &[u8]| !matches!(words(line).next(), Some(b"p" | b"a" | b"e"));
    let (number, line) = header_line(&mut blocks, is_title, PROBLEM_LINE)?;
    let (direction, declared) = parse_problem(&line, number).map_err(|f| f.on_line(number))?;
    let (what, wanted) = match direction {
        Direction::Directed => ("arcs", "an arc, \"a FROM TO WEIGHT\""),
        _ => ("edges", "an edge, \"e FROM TO\" or \"FROM TO\""),
    };
    let has_weights = AtomicBool::new(false);
    let edges = declared.read_entries(blocks, what, load.options.partial, |line| {
        let mut words = words(line);
        let from = match (words.next(), direction) {
            (Some(b"a"), Direction::Directed) | (Some(b"e"), Direction::Undirected) => words.next(),
            (bare @ Some([b'0'..=b'9', ..]), Direction::Undirected) => bare,
            // A vertex's weight, or how the graph was generated.
            (Some(b"n" | b"d" | b"v" | b"x"), Direction::Undirected) => return Ok(None),
            _ if is_comment(line) => return Ok(None),
            _ => return Err(Fault::expected(wanted, Some(line))),
        };
        let from = index(from, declared.vertex_count, "a vertex")?;
        let to = index(words.next(), declared.vertex_count, "a vertex")?;
        if let weight @ Some(_) = words.next() {
            value(weight, "a weight")?;
            raise(&has_weights);
        }
        Ok(Some([from, to]))
    })?;
    load.has_weights = has_weights.into_inner();
    load.build(Ids::consecutive(1, declared.vertex_count), edges, direction)
}

fn parse_problem(line: &[u8], number: u64) -> Parsed<(Direction, Declared)> {
    let mut words = words(line);
    let (Some(b"p"), Some(problem)) = (words.next(), words.next()) else {
        return Err(Fault::expected(PROBLEM_LINE, Some(line))
            .or_edge_list("reads it as an edge list")
            .advise(
                Remedy::Columns(Some([2, 3])),
                "then takes the ends, with their ids as written",
            ));
    };
    let direction = if is_among(&["sp"], problem) {
        Direction::Directed
    } else if is_among(&UNDIRECTED, problem) {
        Direction::Undirected
    } else {
        return Err(Fault::new(format!(
            "the DIMACS or PACE problem {} is not supported; write one edge a row",
            Quoted(problem)
        )));
    };
    let mut vertices = count(words.next(), "the number of vertices")?;
    if is_among(&["ocr"], problem) {
        vertices = vertices.saturating_add(count(words.next(), "the size of the second side")?);
    }
    let edges = count(words.next(), "the number of edges")?;
    Ok((direction, Declared::new(vertices, edges, number)?))
}
