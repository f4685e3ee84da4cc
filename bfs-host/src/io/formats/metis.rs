//! METIS: a line `VERTICES EDGES [FORMAT [CONSTRAINTS]]`, then each vertex's list on a line.

use super::declared::{Declared, header_line, is_percent_comment};
use crate::graph::EdgeSource;
use crate::io::ids::Chunks;
use crate::io::text::{Blocks, Lines, count, index, trim, unsigned, value, words};
use crate::io::{Dataset, Fault, Format, Ids, Load, Parsed, Source};
use crate::support::host_memory;
use crate::{Direction, Graph};
use rayon::prelude::*;

/// One line holds all of a vertex's neighbours.
const MAX_LINE_BYTES: usize = 1 << 30;

/// Comments aside.
const MAX_LINES_ABOVE_HEADER: usize = 20;

#[derive(Clone, Copy)]
struct Header {
    vertices: u64,
    edges: u64,
    /// The vertex's size and weights, before its neighbours.
    leading_values: u64,
    edge_weights: bool,
}

impl Header {
    fn parse(line: &[u8]) -> Parsed<Self> {
        const CODE: &str = "a format code of up to three digits, each 0 or 1";
        let mut words = words(line).take_while(|word| !is_percent_comment(word));
        let vertices = count(words.next(), "the number of vertices")?;
        let edges = count(words.next(), "the number of edges")?;
        let code_word = words.next().unwrap_or(b"0");
        let code = count(Some(code_word), CODE)?;
        let [sizes, weights, edge_weights] = [code / 100, code / 10 % 10, code % 10];
        if sizes.max(weights).max(edge_weights) > 1 {
            return Err(Fault::expected(CODE, Some(code_word)));
        }
        let constraints = count(
            words.next().or(Some(b"1")),
            "the number of weights of a vertex",
        )?;
        if let Some(surplus) = words.next() {
            return Err(Fault::expected("the end of the header", Some(surplus)));
        }
        Ok(Self {
            vertices,
            edges,
            leading_values: sizes.saturating_add(weights * constraints.max(1)),
            edge_weights: edge_weights == 1,
        })
    }

    /// Passes on each neighbour in one vertex's line.
    fn parse_list(self, line: &[u8], mut each: impl FnMut(u32)) -> Parsed<()> {
        let mut words = words(line).take_while(|word| !is_percent_comment(word));
        const SIZE: &str = "the vertex's size or weight, which the format code announces";
        const WEIGHT: &str = "an edge weight, which the format code announces";
        (0..self.leading_values).try_for_each(|_| value(words.next(), SIZE))?;
        while let Some(word) = words.next() {
            each(index(Some(word), self.vertices as u32, "a neighbour")?);
            if self.edge_weights {
                value(words.next(), WEIGHT)?;
            }
        }
        Ok(())
    }
}

/// An empty line, a comment or a title.
fn precedes_header(line: &[u8]) -> bool {
    words(line).next().and_then(unsigned).is_none()
}

/// METIS has no signature, and its lines can pass for an edge list's. So a file that is not named
/// like it must have lists that agree with one another and with the header.
pub(in crate::io) fn recognises(text: &[u8], is_whole: bool, suggested: Option<Format>) -> bool {
    let mut lines = (Lines::new(text).map(trim)).filter(|line| !is_percent_comment(line));
    let mut top = lines.by_ref().take(MAX_LINES_ABOVE_HEADER);
    let Some(first) = top.find(|line| !precedes_header(line)) else {
        return false;
    };
    let mut filled = lines.clone().filter(|line| !line.is_empty());
    let width = words(first).count();
    let uniform = filled.clone().all(|line| words(line).count() == width);
    let header = Header::parse(first).ok();
    if suggested == Some(Format::Metis) {
        let overflows = header.is_none_or(|header| filled.nth(header.vertices as usize).is_some());
        return !(uniform && overflows) && words(first).all(|word| unsigned(word).is_some());
    }
    let named_edge_list = suggested.is_some_and(Format::has_columns);
    !(uniform && named_edge_list)
        && header.is_some_and(|header| lists_agree(header, lines, is_whole))
}

fn lists_agree<'a>(header: Header, lines: impl Iterator<Item = &'a [u8]>, is_whole: bool) -> bool {
    let mut lists = Vec::new();
    for line in lines {
        if lists.len() as u64 == header.vertices && line.is_empty() {
            continue;
        }
        let mut list = Vec::new();
        if header.parse_list(line, |to| list.push(to)).is_err() {
            return false;
        }
        list.sort_unstable();
        lists.push(list);
    }
    let is_mutual = |(list, from): (&Vec<u32>, u32)| {
        let lists_back = |&to: &u32| {
            lists
                .get(to as usize)
                .is_none_or(|back| to != from && back.binary_search(&from).is_ok())
        };
        list.iter().all(lists_back)
    };
    let (found, arcs) = (lists.len() as u64, lists.iter().flatten().count() as u64);
    let fits = if is_whole {
        (found..=found + 1).contains(&header.vertices)
            && arcs == header.edges.saturating_mul(2)
            && arcs > 0
    } else {
        // Lines of one length say nothing unless some of their edges can be checked.
        let mut targets = lists.iter().flatten().filter(|&&to| u64::from(to) < found);
        let is_checked = targets.nth(20).is_some();
        found <= header.vertices
            && (is_checked || lists.iter().any(|list| list.len() != lists[0].len()))
    };
    fits && lists.iter().zip(0..).all(is_mutual)
}

/// One block's lists.
#[derive(Default)]
struct Lists {
    /// From a list's place in the block to a vertex.
    arcs: Vec<[u32; 2]>,
    /// Each list's line in the block, and whether that is empty.
    lines: Vec<(u32, bool)>,
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source).with_line_limit(MAX_LINE_BYTES);
    let (number, line) = header_line(
        &mut blocks,
        precedes_header,
        "the header, \"VERTICES EDGES\"",
    )?;
    let header = Header::parse(&line).map_err(|fault| fault.on_line(number))?;
    let declared = Declared::new(header.vertices, header.edges.saturating_mul(2), number)?;
    load.has_weights = header.edge_weights;

    let (mut arcs, mut lists_found) = (Chunks::new(), 0);
    blocks.parse(
        |lines| parse_block(header, lines),
        |mut lists, lines_before| {
            for &(line, is_empty) in &lists.lines {
                let line = lines_before + u64::from(line);
                let is_surplus = lists_found >= header.vertices;
                if is_surplus && !is_empty {
                    let cause = format!(
                        "expected the end of the file after the {} vertices that line {number} \
                         declares; an empty line is an isolated vertex",
                        header.vertices
                    );
                    return Err(Fault::at(line, cause).or_edge_list("reads an edge list"));
                }
                if !is_surplus && is_empty {
                    (header.parse_list(b"", drop)).map_err(|fault| fault.on_line(line))?;
                }
                lists_found += 1;
            }
            let first = (lists_found - lists.lines.len() as u64) as u32;
            lists.arcs.iter_mut().for_each(|[from, _]| *from += first);
            arcs.push(lists.arcs);
            Ok(())
        },
    )?;
    // Losing the final newline loses the empty line of a last, isolated vertex.
    let arcs_found = arcs.unit_count();
    let lacks_empty_line = lists_found + 1 == header.vertices
        && header.leading_values == 0
        && arcs_found == declared.entries;
    if lists_found < header.vertices && !lacks_empty_line {
        Declared::new(0, header.vertices, number)?.check_count(lists_found, "vertices' lines")?;
    }
    let loops = (arcs.iter().flatten().filter(|[from, to]| from == to)).count() as u64;
    // Writers disagree on whether a self-loop is listed once or twice, and on whether it counts.
    if !(arcs_found - loops..=arcs_found + loops).contains(&declared.entries) {
        declared.check_count(arcs_found, "ends of edges")?;
    }
    let graph = Graph::from_source(declared.vertex_count, arcs, Direction::Directed)?;
    let ids = Ids::consecutive(1, declared.vertex_count);
    Ok(Dataset::new(require_symmetry(&graph)?, ids))
}

fn parse_block(header: Header, lines: &mut Lines) -> Parsed<Lists> {
    let mut lists = Lists::default();
    while let Some(line) = lines.next().map(trim) {
        if is_percent_comment(line) {
            continue;
        }
        let from = lists.lines.len() as u32;
        lists.lines.push((lines.number() as u32, line.is_empty()));
        if !line.is_empty() {
            (header.parse_list(line, |to| lists.arcs.push([from, to])))
                .map_err(|fault| fault.on_line(lines.number()))?;
        }
    }
    lists.arcs = host_memory::copied(&lists.arcs)?;
    Ok(lists)
}

/// The same lists as an undirected graph.
fn require_symmetry(lists: &Graph<'static>) -> Parsed<Graph<'static>> {
    let crate::graph::Form::Csr(csr) = lists.form() else {
        return Ok(lists.clone());
    };
    Graph::from_storage(csr.offsets.clone(), csr.targets.clone(), Direction::Undirected).map_err(|error| {
        let unanswered = (0..csr.vertex_count()).into_par_iter().find_map_first(|from| {
            let to = csr.list(from).iter().find(|&&to| csr.list(to).binary_search(&from).is_err())?;
            Some((from + 1, to + 1))
        });
        unanswered.map_or(error.into(), |(from, to)| {
            Fault::new(format!(
                "expected each edge in the lists of both its ends, but vertex {from} lists {to} and {to} does not list {from}"
            ))
        })
    })
}
