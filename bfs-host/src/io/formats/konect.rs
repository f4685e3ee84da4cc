//! KONECT: `% sym|asym|bip WEIGHTS`, perhaps `% EDGES LEFT RIGHT`, then one edge a line.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::super::fault::{Fault, Parsed};
use super::super::ids::{Gatherer, Id, Numbering, PendingEdges};
use super::super::load::Load;
use super::super::source::Source;
use super::super::text::{Blocks, Lines, count, is_space, trim, unsigned, words};
use super::super::{Dataset, Format, Remedy, WarningKind, table};
use super::declared::{Declared, check_isolated, header_line, is_percent_comment, raise};
use crate::Direction;
use crate::support::host_memory;

const FIRST_LINE: &str = "\"% sym\", \"% asym\" or \"% bip\"";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Structure {
    Undirected,
    Directed,
    Bipartite,
}

impl Structure {
    /// Passes on an edge, in the ids that keep the sides of a bipartite graph apart.
    #[inline]
    fn spell<T>(self, [from, to]: [(char, Id); 2], each: impl FnOnce(Id, Id) -> T) -> T {
        if self != Self::Bipartite {
            return each(from.1, to.1);
        }
        let [from, to] = [from, to].map(|(side, id)| format!("{side}{id}"));
        each(Id::Text(from.as_bytes()), Id::Text(to.as_bytes()))
    }

    /// Adds a self-loop, which gives the vertex a number and no edge.
    fn add_vertex(self, vertex: (char, Id), edges: &mut Gatherer) -> Parsed<()> {
        self.spell([vertex; 2], |from, to| edges.push(from, to))
    }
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

/// Network Repository puts KONECT's header above rows with commas.
fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    (line.split(|&byte| is_space(byte) || b",;|".contains(&byte))).filter(|field| !field.is_empty())
}

fn is_edge(line: &[u8]) -> bool {
    fields(line).take(2).filter_map(unsigned).count() == 2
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
            .advise(Remedy::Format(Some(Format::Snap)), "reads a bare edge list")
    })?;
    let is_dynamic = words(&line).any(|word| word.eq_ignore_ascii_case(b"dynamic"));
    let is_weighted = |kind: &[u8]| {
        let kinds = [
            "posweighted",
            "weighted",
            "signed",
            "multiposweighted",
            "multiweighted",
            "multisigned",
        ];
        kinds
            .iter()
            .any(|known| known.as_bytes().eq_ignore_ascii_case(kind))
    };
    load.has_weights = words(&line).any(is_weighted);
    let next_line = Lines::new(blocks.look_ahead(|text| !text.is_empty())?).next();
    let counts = next_line.and_then(counts).unwrap_or_default();
    let sides = match counts[..] {
        [_, left, right] if structure == Structure::Bipartite => [left, right],
        [_, left, right] => [left.max(right); 2],
        _ => [0; 2],
    };

    let numbering = Numbering::default();
    // The counts stand for vertices only if those are numbered from 1, as in KONECT's own files.
    let has_other_ids = AtomicBool::new(false);
    let check = |ends: [Id; 2]| {
        if let Id::Text(word) = ends[0].max(ends[1]) {
            return Err(Fault::expected("a vertex number", Some(word)));
        }
        let is_counted =
            |side: usize| (Id::Unsigned(1)..=Id::Unsigned(sides[side])).contains(&ends[side]);
        if !(is_counted(0) && is_counted(1)) {
            raise(&has_other_ids);
        }
        Ok(())
    };
    let (mut edges, rows) = if is_dynamic {
        let changes = read_changes(blocks, check)?;
        let rows = changes.len() as u64;
        (last_state(changes, structure, &numbering)?, rows)
    } else {
        let edges = table::read_plain(
            blocks,
            &numbering,
            Some(&|block, from, to| {
                check([from, to])?;
                structure.spell([('L', from), ('R', to)], |from, to| block.push(from, to));
                Ok(())
            }),
        )?;
        let rows = edges.count();
        (edges, rows)
    };
    if let Some(&declared) = counts.first().filter(|&&declared| declared > rows) {
        Declared::new(0, declared, number + 1)?.check_count(rows, "edges")?;
    }
    if rows == 0 {
        return Err(Fault::new(
            "the file holds no edges: expected rows of two vertex numbers",
        ));
    }
    if !has_other_ids.into_inner() {
        let sides = [
            sides[0],
            if structure == Structure::Bipartite {
                sides[1]
            } else {
                0
            },
        ];
        check_isolated(sides[0].saturating_add(sides[1]), rows, "edges")
            .map_err(|fault| fault.on_line(number + 1))?;
        let mut vertices = Gatherer::new(&numbering);
        for (side, count) in ['L', 'R'].into_iter().zip(sides) {
            (1..=count)
                .try_for_each(|id| structure.add_vertex((side, Id::Unsigned(id)), &mut vertices))?;
        }
        edges.append(vertices.finish()?)?;
    }
    if structure == Structure::Bipartite {
        let note = "the graph is bipartite, and each side is numbered from 1: the left ids are \
                    spelt L1, L2, ... and the right ones R1, R2, ...";
        load.warnings.add(WarningKind::Note, note.to_owned());
    }
    let direction = if structure == Structure::Directed {
        Direction::Directed
    } else {
        Direction::Undirected
    };
    load.build_numbered(numbering, edges, direction)
}

/// The numbers of `% EDGES LEFT RIGHT`.
fn counts(line: &[u8]) -> Option<Vec<u64>> {
    fields(trim(line).strip_prefix(b"%")?)
        .map(unsigned)
        .collect()
}

/// A row of a dynamic network: `FROM TO +1|-1 TIME`.
struct Change {
    ends: [u64; 2],
    time: f64,
    adds: bool,
}

impl Change {
    fn parse(line: &[u8]) -> Parsed<Self> {
        let mut fields = fields(line);
        let [from, to] = [(); 2].map(|()| count(fields.next(), "a vertex number"));
        let ends = [from?, to?];
        let mut number = |what, otherwise| match fields.next() {
            None => Ok(otherwise),
            Some(field) => (str::from_utf8(field).ok())
                .and_then(|text| text.parse::<f64>().ok())
                .ok_or_else(|| Fault::expected(what, Some(field))),
        };
        Ok(Self {
            ends,
            adds: number("+1 or -1", 1.0)? >= 0.0,
            time: number("a time", 0.0)?,
        })
    }
}

fn read_changes(
    blocks: Blocks,
    check: impl Fn([Id; 2]) -> Parsed<()> + Sync,
) -> Parsed<Vec<Change>> {
    let mut changes = Vec::new();
    blocks.parse(
        |lines| {
            let mut block = Vec::new();
            while let Some(line) = lines.next().map(trim) {
                if !line.is_empty() && !is_percent_comment(line) {
                    let change = Change::parse(line).map_err(|f| f.on_line(lines.number()))?;
                    check(change.ends.map(Id::Unsigned))?;
                    block.push(change);
                }
            }
            Ok(block)
        },
        |block, _| {
            host_memory::reserve(&mut changes, block.len())?;
            changes.extend(block);
            Ok(())
        },
    )?;
    Ok(changes)
}

/// The edges whose last change, by time and then by line, adds them. The others leave their ends.
fn last_state(
    mut changes: Vec<Change>,
    structure: Structure,
    numbering: &Numbering,
) -> Parsed<PendingEdges> {
    if structure == Structure::Undirected {
        changes
            .iter_mut()
            .for_each(|change| change.ends.sort_unstable());
    }
    // A stable sort takes as much again.
    host_memory::ensure_free(size_of_val(&changes[..]) as u64)?;
    changes.par_sort_by(|a, b| a.ends.cmp(&b.ends).then(a.time.total_cmp(&b.time)));
    let mut edges = Gatherer::new(numbering);
    for last in changes
        .chunk_by(|a, b| a.ends == b.ends)
        .filter_map(<[_]>::last)
    {
        let [from, to] = last.ends.map(Id::Unsigned);
        let ends = [('L', from), ('R', to)];
        if last.adds {
            structure.spell(ends, |from, to| edges.push(from, to))?;
        } else {
            (ends.into_iter()).try_for_each(|end| structure.add_vertex(end, &mut edges))?;
        }
    }
    edges.finish()
}
