//! KONECT: `% sym|asym|bip WEIGHTS`, perhaps `% EDGES LEFT RIGHT`, then one edge a line.

use rayon::prelude::*;

use super::declared::{
    Declared, check_isolated, fields, header_line, is_percent_comment, parse_lines,
};
use crate::graph::EdgeSource;
use crate::ids::Interner;
use crate::io::ids::{Chunks, Id, Numbering, renumber, respell, sides};
use crate::io::text::{Blocks, Lines, count, trim, unsigned, words};
use crate::io::{Dataset, Fault, Load, Parsed, Source, WarningKind, table};
use crate::support::{host_memory, limits::check_vertex_count};
use crate::{Column, Direction, Ids};

const WEIGHTED: [&str; 3] = ["posweighted", "weighted", "signed"];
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
            .or_edge_list("reads a bare edge list")
    })?;
    let kinds = String::from_utf8_lossy(&line).to_lowercase();
    let is_dynamic = kinds.split_whitespace().any(|kind| kind == "dynamic");
    load.has_weights =
        (kinds.split_whitespace()).any(|kind| WEIGHTED.contains(&kind.trim_start_matches("multi")));
    let next_line = Lines::new(blocks.look_ahead(|text| !text.is_empty())?).next();
    let counts = next_line.and_then(counts).unwrap_or_default();
    let [left, right] = match counts[..] {
        [_, left, right] => [left, right],
        _ => [0; 2],
    };

    let mut changes = Vec::new();
    let (ids, mut edges) = if is_dynamic {
        changes = parse_lines(blocks, Change::parse)?;
        number_ends(&changes)?
    } else {
        let numbering = Numbering::default();
        let edges = table::read_plain(blocks, &numbering, true)?;
        numbering.finish(edges)?
    };
    let rows = edges.unit_count();
    if let Some(&declared) = counts.first().filter(|&&declared| declared > rows) {
        Declared::new(0, declared, number + 1)?.check_edges(rows, "edges", load.options.partial)?;
    }
    if rows == 0 {
        return Err(Fault::new(
            "the file holds no edges: expected rows of two vertex numbers",
        ));
    }
    let ids = if structure == Structure::Bipartite {
        let note = "the graph is bipartite, and each side is numbered from 1: the left ids are \
                    spelt L1, L2, ... and the right ones R1, R2, ...";
        load.warnings.add(WarningKind::Note, note);
        two_sides(&ids, &mut edges, [left, right])
    } else {
        one_side(ids, &mut edges, left.max(right))
    };
    let ids = ids.map_err(|fault| fault.on_line(number + 1))?;
    let direction = match structure {
        Structure::Directed => Direction::Directed,
        _ => Direction::Undirected,
    };
    if is_dynamic {
        edges = vec![last_state(edges, changes, direction)?];
    }
    load.build(ids, edges, direction)
}

/// The counts stand for vertices only if those are numbered from 1, as in KONECT's own files.
fn is_counted(id: Id, count: u64) -> bool {
    (Id::Unsigned(1)..=Id::Unsigned(count)).contains(&id)
}

/// The ids with the isolated vertices that `count` includes.
fn one_side(ids: Ids, edges: &mut Chunks, count: u64) -> Parsed<Ids> {
    let ends = [0, ids.len() - 1].map(|vertex| ids.get(vertex));
    if count == u64::from(ids.len()) || !ends.iter().all(|&id| is_counted(id, count)) {
        return Ok(ids);
    }
    check_isolated(count, edges.unit_count(), "edges")?;
    let all = Ids::consecutive(1, check_vertex_count(count)?);
    renumber(edges, |_, end| {
        all.find(ids.get(end as u32)).expect("each is counted")
    });
    Ok(all)
}

/// Likewise for a bipartite graph, whose ids say which side they are on.
fn two_sides(ids: &Ids, edges: &mut Chunks, counts: [u64; 2]) -> Parsed<Ids> {
    let spelt = |side: usize, id: Id| format!("{}{id}", ['L', 'R'][side]);
    let fits = |(vertex, sides): (u32, [bool; 2])| {
        (0..2).all(|side| !sides[side] || is_counted(ids.get(vertex), counts[side]))
    };
    let interner = Interner::default();
    if (0..).zip(sides(ids, edges)?).all(fits) {
        check_isolated(
            counts[0].saturating_add(counts[1]),
            edges.unit_count(),
            "edges",
        )?;
        for (side, id) in (0..2).flat_map(|side| (1..=counts[side]).map(move |id| (side, id))) {
            interner.intern_one(Id::Text(spelt(side, Id::Unsigned(id)).as_bytes()))?;
        }
    }
    respell(ids, edges, interner, |side, vertex| {
        Some(spelt(side, ids.get(vertex)))
    })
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
    fn parse(line: &[u8]) -> Parsed<Option<Self>> {
        if is_percent_comment(line) {
            return Ok(None);
        }
        let mut fields = fields(line);
        let [from, to] = [(); 2].map(|()| count(fields.next(), "a vertex number"));
        let ends = [from?, to?];
        let mut number = |what, otherwise| match fields.next() {
            None => Ok(otherwise),
            Some(field) => (str::from_utf8(field).ok())
                .and_then(|text| text.parse::<f64>().ok())
                .ok_or_else(|| Fault::expected(what, Some(field))),
        };
        let (adds, time) = (number("+1 or -1", 1.0)? >= 0.0, number("a time", 0.0)?);
        Ok(Some(Self { ends, time, adds }))
    }
}

/// The edge of each change, in their order.
fn number_ends(changes: &[Vec<Change>]) -> Parsed<(Ids, Chunks)> {
    let ends = changes.iter().flatten().flat_map(|change| change.ends);
    let ends = host_memory::collect(2 * changes.iter().map(Vec::len).sum::<usize>(), ends)?;
    let (ids, vertices) = Ids::number(&[Column::U64(&ends)])?;
    let edges = host_memory::copied(vertices[0].as_chunks().0)?;
    // The file declares no type for them.
    Ok((Ids::new(ids.scheme), vec![edges]))
}

/// The edges whose last change, by time and then by line, adds them.
fn last_state(
    edges: Chunks,
    changes: Vec<Vec<Change>>,
    direction: Direction,
) -> Parsed<Vec<[u32; 2]>> {
    let count = edges.unit_count() as usize;
    let rows = (edges.into_iter().flatten()).zip(changes.into_iter().flatten());
    let rows = rows.map(|([from, to], Change { time, adds, .. })| match direction {
        Direction::Undirected if from > to => ([to, from], time, adds),
        _ => ([from, to], time, adds),
    });
    let mut rows = host_memory::collect(count, rows)?;
    // A stable sort takes as much again.
    host_memory::ensure_free(size_of_val(&rows[..]) as u64)?;
    rows.par_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let last = rows.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    Ok(host_memory::collect(
        count,
        last.filter(|row| row.2).map(|row| row.0),
    )?)
}
