//! SciPy's `save_npz`: every stored entry is an edge from its row to its column.

use std::io::{self, BufReader, Read};

use npyz::{Deserialize, NpyFile, NpyHeader, Order};

use super::declared::{check_isolated, check_square};
use crate::Direction;
use crate::io::archive::zip::Zip;
use crate::io::source::explain;
use crate::io::{Dataset, Fault, Ids, Load, Parsed, Quoted, Remedy, Source, listed};
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let archive = &mut Zip::open(source, load)?;
    if !archive.holds("format.npy") {
        let names = archive.names()?;
        if names.iter().any(|name| !name.ends_with(".npy")) {
            let names = listed(names.iter().map(String::as_bytes));
            let fault = Fault::new(format!("the archive holds {names}"));
            return Err(fault.advise(Remedy::Member, "chooses the graph"));
        }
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
    load.has_weights = has_weights(archive)?;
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

/// Whether the first of the values differ, whatever their type.
fn has_weights(archive: &mut Zip) -> Parsed<bool> {
    const SAMPLE_BYTES: u64 = 1 << 20;
    if !archive.holds("data.npy") {
        return Ok(false);
    }
    let (header, data) = array(archive, "data.npy")?;
    let mut sample = Vec::new();
    data.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    let mut values = sample.chunks_exact(header.dtype().num_bytes().unwrap_or(1).max(1));
    let first = values.next();
    Ok(values.any(|value| Some(value) != first))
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
        let mut is_interleaved = false;
        if self.archive.holds("coords.npy") {
            let (header, _) = array(self.archive, "coords.npy")?;
            if !matches!(header.shape(), [2, _]) {
                return Err(damaged("coords.npy", "does not have two rows"));
            }
            is_interleaved = header.order() == Order::Fortran;
            self.read_ends("coords.npy")?;
        } else if 2 * self.read_ends("row.npy")? != self.read_ends("col.npy")? {
            return Err(damaged("col.npy", "is not as long as row.npy"));
        }
        let ends = std::mem::take(&mut self.ends);
        let count = ends.len() / 2;
        let (step, gap) = if is_interleaved { (2, 1) } else { (1, count) };
        let mut edges = host_memory::zeroed(count)?;
        for (at, edge) in edges.iter_mut().enumerate() {
            *edge = [ends[step * at], ends[step * at + gap]];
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
    if !archive.holds(name) {
        return Err(damaged(name, "is missing"));
    }
    let mut rest = BufReader::new(archive.by_name(name)?);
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
    let (header, mut data) = array(archive, name)?;
    read_as::<i32>(&header, &mut data, name, &mut each)
        .or_else(|| read_as::<i64>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<u32>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<u64>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<i16>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<u16>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<i8>(&header, &mut data, name, &mut each))
        .or_else(|| read_as::<u8>(&header, &mut data, name, &mut each))
        .unwrap_or_else(|| Err(damaged(name, "does not hold integers")))?;
    // The checksum is tested at the member's end.
    io::copy(&mut data, &mut io::sink())?;
    Ok(())
}

/// `None` if the array holds another type than `T`.
fn read_as<T: Deserialize + TryInto<u64>>(
    header: &NpyHeader,
    data: &mut impl Read,
    name: &str,
    each: &mut impl FnMut(u64) -> Parsed<()>,
) -> Option<Parsed<()>> {
    let mut indices = NpyFile::with_header(header.clone(), data)
        .data::<T>()
        .ok()?;
    Some(indices.try_for_each(|index| {
        let index = index.map_err(|error| explain("npy", error))?;
        each((index.try_into()).map_err(|_| damaged(name, "has a negative number"))?)
    }))
}
