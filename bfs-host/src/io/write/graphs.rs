//! Writers for the formats of other tools.

use std::io::Write;

use crate::io::{Ids, Parsed};
use crate::{Direction, Error, Graph};

pub(super) fn arcs<'g>(graph: &'g Graph) -> impl Iterator<Item = (u32, u32)> + 'g {
    (0..graph.vertex_count()).flat_map(move |from| graph.neighbors(from).map(move |to| (from, to)))
}

/// An undirected graph is `symmetric`, with only its lower triangle stored.
pub(super) fn write_mtx(graph: &Graph, file: &mut impl Write) -> Parsed<()> {
    let graph = graph.to_canonical_csr()?;
    let is_directed = graph.direction() == Direction::Directed;
    let (symmetry, entries) = if is_directed {
        ("general", graph.arc_count())
    } else {
        ("symmetric", graph.arc_count() / 2)
    };
    writeln!(file, "%%MatrixMarket matrix coordinate pattern {symmetry}")?;
    writeln!(file, "{0} {0} {entries}", graph.vertex_count())?;
    for (from, to) in arcs(&graph).filter(|(from, to)| is_directed || from > to) {
        writeln!(file, "{} {}", from + 1, to + 1)?;
    }
    Ok(())
}

pub(super) fn write_el(graph: &Graph, ids: &Ids, file: &mut impl Write) -> Parsed<()> {
    for (from, to) in arcs(&graph.to_canonical_csr()?) {
        writeln!(file, "{} {}", ids.name(from), ids.name(to))?;
    }
    Ok(())
}

pub(super) fn write_sg(graph: &Graph, file: &mut impl Write) -> Parsed<()> {
    let (count, limit) = (graph.vertex_count().into(), i32::MAX as u64);
    if count > limit {
        return Err(Error::TooLarge {
            what: "vertices for an .sg file",
            count,
            limit,
        }
        .into());
    }
    let graph = graph.to_canonical_csr()?;
    let is_directed = graph.direction() == Direction::Directed;
    file.write_all(&[is_directed.into()])?;
    file.write_all(&graph.arc_count().to_le_bytes())?;
    file.write_all(&count.to_le_bytes())?;
    write_sg_lists(&graph, file)?;
    if is_directed {
        write_sg_lists(&graph.transposed()?, file)?;
    }
    Ok(())
}

fn write_sg_lists(graph: &Graph, file: &mut impl Write) -> Parsed<()> {
    let mut offset = 0;
    for vertex in 0..=graph.vertex_count() {
        file.write_all(&u64::to_le_bytes(offset))?;
        offset += u64::from(graph.out_degree(vertex));
    }
    Ok(arcs(graph).try_for_each(|(_, to)| file.write_all(&to.to_le_bytes()))?)
}
