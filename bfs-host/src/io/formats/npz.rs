//! SciPy's `save_npz`: every stored entry is an edge from its row to its column.

use std::io::{self, BufReader, Read};

use npyz::{NpyFile, NpyHeader};

use super::super::archive::zip::{self, Zip};
use super::super::fault::{Fault, Parsed, Quoted};
use super::super::load::Load;
use super::super::source::{Decoded, Source, explain};
use super::super::{Dataset, Ids};
use super::declared::{check_isolated, check_square};
use crate::Direction;
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let archive = &mut zip::open(source, load)?;
    if archive.index_for_name("format.npy").is_none() {
        return Err(Fault::new(
            "the file holds NumPy arrays, but no sparse matrix; write one with SciPy's save_npz",
        ));
    }
    let (_, layout) = array(archive, "format.npy")?;
    let mut name = Vec::new();
    layout.take(16).read_to_end(&mut name)?;
    // Old versions wrote it in UTF-32.
    name.retain(|&byte| byte != 0);

    let mut shape = Vec::new();
    for_each_index(archive, "shape.npy", |size| push(&mut shape, size))?;
    let &[rows, columns] = &shape[..] else {
        return Err(Fault::new("expected a matrix of two dimensions"));
    };
    check_square(rows, columns)?;
    let vertex_count = check_vertex_count(rows)?;
    let mut matrix = Matrix {
        archive,
        vertex_count,
        ends: Vec::new(),
    };
    let edges = match &name[..] {
        b"csr" => matrix.compressed(|row, column| [row, column])?,
        b"csc" => matrix.compressed(|column, row| [row, column])?,
        b"coo" => matrix.coordinates()?,
        other => {
            return Err(Fault::new(format!(
                "the matrix is stored as {}, which is not supported; save its .tocsr()",
                Quoted(other)
            )));
        }
    };
    check_isolated(rows, edges.len() as u64, "entries")?;
    load.build(
        Ids::consecutive(0, vertex_count),
        vec![edges],
        Direction::Directed,
    )
}

struct Matrix<'a> {
    archive: &'a mut Zip,
    vertex_count: u32,
    /// The vertices of the arrays read so far, one array after another.
    ends: Vec<u32>,
}

impl Matrix<'_> {
    /// Adds an array to `ends`, and returns how many they then are.
    fn read_ends(&mut self, name: &str) -> Parsed<usize> {
        for_each_index(self.archive, name, |index| match u32::try_from(index) {
            Ok(vertex) if vertex < self.vertex_count => push(&mut self.ends, vertex),
            _ => Err(damaged(name, "has an index outside the matrix")),
        })?;
        Ok(self.ends.len())
    }

    fn compressed(&mut self, edge: fn(u32, u32) -> [u32; 2]) -> Parsed<Vec<[u32; 2]>> {
        let mut edges = host_memory::zeroed(self.read_ends("indices.npy")?)?;
        let disordered = || {
            damaged(
                "indptr.npy",
                "does not rise from 0 to the number of entries",
            )
        };
        let (mut seen, mut start) = (0_u64, 0);
        for_each_index(self.archive, "indptr.npy", |end| {
            let range = start..usize::try_from(end).map_err(|_| disordered())?;
            let is_expected = seen <= self.vertex_count.into() && (seen > 0 || end == 0);
            let list = self.ends.get(range.clone()).filter(|_| is_expected);
            let list = list.ok_or_else(disordered)?;
            start = range.end;
            for (slot, &other) in edges[range].iter_mut().zip(list) {
                *slot = edge(seen as u32 - 1, other);
            }
            seen += 1;
            Ok(())
        })?;
        let is_whole = seen == u64::from(self.vertex_count) + 1 && start == edges.len();
        self.ends = Vec::new();
        is_whole.then_some(edges).ok_or_else(disordered)
    }

    fn coordinates(&mut self) -> Parsed<Vec<[u32; 2]>> {
        let count = self.read_ends("row.npy")?;
        if self.read_ends("col.npy")? != 2 * count {
            return Err(damaged("col.npy", "is not as long as row.npy"));
        }
        let ends = std::mem::take(&mut self.ends);
        let mut edges = host_memory::zeroed(count)?;
        for (at, edge) in edges.iter_mut().enumerate() {
            *edge = [ends[at], ends[count + at]];
        }
        Ok(edges)
    }
}

fn damaged(array: &str, how: &str) -> Fault {
    Fault::new(format!("the .npz file is damaged: {array} {how}"))
}

fn push<T>(values: &mut Vec<T>, value: T) -> Parsed<()> {
    host_memory::reserve(values, 1)?;
    values.push(value);
    Ok(())
}

fn array<'a>(archive: &'a mut Zip, name: &str) -> Parsed<(NpyHeader, impl Read + use<'a>)> {
    /// NumPy pads the header of a plain array to this.
    const HEADER_BYTES: u64 = 128;
    if archive.index_for_name(name).is_none() {
        return Err(damaged(name, "is missing"));
    }
    let mut rest = BufReader::new(Decoded::new("zip", archive.by_name(name)?));
    let mut head = Vec::new();
    (&mut rest).take(HEADER_BYTES).read_to_end(&mut head)?;
    // The header's parser allocates what its length claims, and is slow on nested brackets.
    let is_short = matches!(head.get(6..10), Some([1, 0, 0..=118, 0]));
    if !is_short || head.iter().skip(10).filter(|b| b"([{".contains(b)).count() > 4 {
        return Err(damaged(name, "is not a plain array"));
    }
    let mut data = io::Cursor::new(head).chain(rest);
    let header =
        NpyHeader::from_reader(&mut data).map_err(|_| damaged(name, "has a bad header"))?;
    Ok((header, data))
}

fn for_each_index(
    archive: &mut Zip,
    name: &str,
    mut each: impl FnMut(u64) -> Parsed<()>,
) -> Parsed<()> {
    let mut take = |index: io::Result<i64>| {
        let index = index.map_err(|error| explain("npy", error))?;
        each(u64::try_from(index).map_err(|_| damaged(name, "has a negative number"))?)
    };
    let (header, mut data) = array(archive, name)?;
    match NpyFile::with_header(header, &mut data).try_data::<i32>() {
        Ok(mut narrow) => narrow.try_for_each(|index| take(index.map(i64::from)))?,
        Err(other) => (other.data::<i64>())
            .map_err(|_| damaged(name, "does not hold integers"))?
            .try_for_each(take)?,
    }
    // The checksum is tested at the member's end.
    io::copy(&mut data, &mut io::sink())?;
    Ok(())
}
