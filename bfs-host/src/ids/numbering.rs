//! From columns of ids to columns of vertices.

use std::ops::Range;

use rayon::prelude::*;

use super::integers::{self, Piece};
use super::{Column, IdType, Ids, Interner};
use crate::graph::edges::{EdgeSource, RUN, Sink};
use crate::support::host_memory;
use crate::support::limits::check_equal_ends;
use crate::{Direction, Graph, Result};

/// The rows that a thread interns at a time: a good many for each shard, and all in its cache.
const INTERNED_ROWS: usize = 1 << 14;

impl Ids {
    /// Numbers the ids of all the `columns` together, in ascending order, and gives each column
    /// back as vertices. It uses all cores, and copies only the distinct ids.
    ///
    /// ```
    /// use bfs_host::{IdType, Ids};
    ///
    /// let (ids, vertices) = Ids::number(&[(&[70, -5]).into(), (&[9, 70]).into()])?;
    /// assert_eq!(vertices, [[2, 0], [1, 2]]);
    /// assert_eq!((ids.id_type(), ids.integer(0)), (IdType::Signed(32), Some(-5)));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If text is mixed with integers, a column's offsets are out of order or range, there are
    /// too many distinct ids, or memory runs out.
    pub fn number(columns: &[Column]) -> Result<(Self, Vec<Vec<u32>>)> {
        let id_type = Column::Chunks(columns).id_type()?;
        let id_type = id_type.unwrap_or(IdType::Signed(64));
        let vertices = (columns.iter()).map(|column| host_memory::paged_in(column.len()));
        let mut vertices = vertices.collect::<Result<Vec<_>>>()?;
        let mut ids = None;
        if id_type.is_integer() {
            let pieces = pieces(columns, integers::PIECE_ROWS, &mut vertices)?.into_iter();
            ids = integers::number(pieces.map(Piece::of_column).collect())?;
        }
        let ids = match ids {
            Some(ids) => ids,
            None => intern(pieces(columns, INTERNED_ROWS, &mut vertices)?)?,
        };
        Ok((ids.declared(id_type), vertices))
    }
}

type Pieces<'a> = Vec<(Column<'a>, &'a mut [u32])>;

fn pieces<'a>(
    columns: &[Column<'a>],
    rows: usize,
    vertices: &'a mut [Vec<u32>],
) -> Result<Pieces<'a>> {
    let mut pieces = Vec::new();
    for (column, vertices) in columns.iter().zip(vertices) {
        pieces.append(&mut column.pieces(rows, vertices)?);
    }
    Ok(pieces)
}

fn intern(mut pieces: Pieces) -> Result<Ids> {
    let interner = Interner::default();
    (pieces.par_iter_mut())
        .try_for_each(|(piece, numbers)| interner.intern(|row| piece.get(row), numbers))?;
    let (ids, vertices) = interner.into_sorted()?;
    pieces.into_par_iter().for_each(|(_, numbers)| {
        (numbers.iter_mut()).for_each(|number| *number = vertices[*number as usize]);
    });
    Ok(ids)
}

/// The sources and the targets of some edges, as vertices.
pub(crate) struct NumberedEdges(pub [Vec<u32>; 2]);

impl NumberedEdges {
    /// The ids in `vertices` are numbered too, though they need have no edge.
    pub fn new(sources: Column, targets: Column, vertices: Column) -> Result<(Ids, Self)> {
        check_equal_ends([sources.len(), targets.len()].map(|len| len as u64))?;
        let (ids, mut columns) = Ids::number(&[sources, targets, vertices])?;
        let ends = [0, 1].map(|end| std::mem::take(&mut columns[end]));
        Ok((ids, Self(ends)))
    }
}

impl EdgeSource for NumberedEdges {
    fn unit_count(&self) -> u64 {
        self.0[0].len() as u64
    }

    fn read(&self, units: Range<u64>, sink: Sink<'_>) {
        let rows = units.start as usize..units.end as usize;
        let [sources, targets] = self.0.each_ref().map(|ends| ends[rows.clone()].chunks(RUN));
        let mut run = Vec::with_capacity(RUN);
        for (sources, targets) in sources.zip(targets) {
            run.clear();
            run.extend(sources.iter().zip(targets).map(|(&from, &to)| [from, to]));
            sink(&run);
        }
    }
}

impl Graph<'static> {
    /// Builds a graph on the host, with an edge from each source to the target in the same row.
    /// Its vertices are numbered as by [`Ids::number`]. Self-loops and repeats are dropped, but
    /// their ids remain vertices.
    ///
    /// ```
    /// use bfs_host::{Direction, Graph};
    ///
    /// let (graph, ids) = Graph::from_columns(&["Bo", "Bo"], &["Cy", "Ada"], Direction::Directed)?;
    /// assert!(graph.neighbors(ids.vertex("Bo")?).eq([0, 2]));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the columns differ in length, and as for [`Ids::number`].
    pub fn from_columns<'a>(
        sources: impl Into<Column<'a>>,
        targets: impl Into<Column<'a>>,
        direction: Direction,
    ) -> Result<(Self, Ids)> {
        let (ids, edges) = NumberedEdges::new(sources.into(), targets.into(), Column::Chunks(&[]))?;
        Ok((Self::from_source(ids.len(), edges, direction)?, ids))
    }
}
