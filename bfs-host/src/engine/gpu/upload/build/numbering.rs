//! Numbers integer ids on the device, by sorting them and dropping their repeats.
//!
//! That is done in rounds, each of which sorts more rows together with the ids found so far. So
//! memory follows the distinct ids, and one round is sorted while the next crosses the bus.

use super::sorter::Sorter;
use crate::engine::gpu::plan::build_memory::{round_ids, sort_bytes};
use crate::engine::gpu::runtime::download::download;
use crate::engine::gpu::runtime::launch::{filled, launch, read_one};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::Uploader;
use crate::engine::gpu::upload::budget::Budget;
use crate::engine::gpu::upload::lists::narrow_offsets;
use crate::support::host_memory::collect;
use crate::support::limits::check_vertex_count;
use crate::{Ids, Result};
use bfs_kernels::Array;
use bfs_kernels::build::{FindStarts, GatherIds, Groups, IdColumn};

/// Rows of a column on the device, and what must first be copied there, if anything.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub on_device: IdColumn,
    pub on_host: &'a [u32],
}

impl Rows<'_> {
    /// Takes up to `len` rows off the front.
    fn take(&mut self, len: u64) -> Self {
        let (column, len) = (self.on_device, len.min(self.on_device.len));
        let words = (len * column.stride) << column.is_wide;
        let words = words.min(column.words.len);
        let on_host;
        (on_host, self.on_host) = (self.on_host).split_at(self.on_host.len().min(words as usize));
        self.on_device.words = column.words.slice(words, column.words.len - words);
        self.on_device.len -= len;
        let on_device = IdColumn { len, ..column };
        Self { on_device, on_host }
    }
}

/// Distinct ids in ascending order. Consecutive ones need no memory.
#[derive(Debug)]
pub struct SortedIds {
    stream: Stream,
    ids: Option<Buffer<u64>>,
    count: u32,
    /// In two's complement, as all are.
    lowest: u64,
    /// How far the highest lies above the lowest.
    span: u64,
    are_signed: bool,
}

impl SortedIds {
    /// # Safety
    ///
    /// The rows must be live device memory, with room for what is to be copied there.
    pub(super) unsafe fn of(
        stream: &Stream,
        mut rows: &mut [Rows<'_>],
        are_signed: bool,
        least_round: u32,
        budget: &Budget,
    ) -> Result<Self> {
        let (device, flip) = (stream.device(), u64::from(are_signed) << 63);
        let copies = Stream::new(device)?;
        let host_bytes = rows.iter().map(|rows| size_of_val(rows.on_host) as u64);
        let mut uploader = Uploader::new(&copies, host_bytes.sum())?;
        let bounds = filled(stream, 2, 0)?;
        let mut left: u64 = rows.iter().map(|rows| rows.on_device.len).sum();
        let (mut sorter, mut known, mut lowest, mut span) = (None::<Sorter>, Array::ABSENT, 0, 0);

        while left > 0 {
            let len = round_ids(least_round, known.len).min(left);
            let (mut round, mut wanted) = (Vec::new(), len);
            while wanted > 0 {
                let part = rows[0].take(wanted);
                if rows[0].on_device.len == 0 {
                    rows = &mut rows[1..];
                }
                // SAFETY: the caller has made room for the rows.
                unsafe { uploader.start_slice(part.on_device.words, part.on_host)? };
                wanted -= part.on_device.len;
                round.push(part.on_device);
            }
            copies.synchronize()?;

            known = sorter.as_ref().map_or(Ok(known), Sorter::kept)?;
            check_vertex_count(known.len)?;
            let roomy = match sorter.take() {
                Some(roomy) if roomy.keys().len >= known.len + len => roomy,
                cramped => {
                    let capacity = (known.len.max(len) + len).min(known.len + left);
                    budget.check(sort_bytes(capacity))?;
                    Sorter::new(stream, moved(stream, cramped, known, capacity)?)?
                }
            };
            let (sorter, mut filled, mut read) = (sorter.insert(roomy), known.len, [0; 2]);
            // SAFETY: the round has arrived, the sorter has room for it, and the read waits.
            unsafe {
                for column in round {
                    let params = GatherIds {
                        column,
                        keys: sorter.keys().slice(filled, column.len),
                        bounds: bounds.array(),
                        flip,
                    };
                    launch(stream, column.len, params)?;
                    filled += column.len;
                }
                stream.read(&mut read, bounds.array())?;
            }
            (lowest, span) = (!read[1] ^ flip, read[0] - !read[1]);
            sorter.start(filled, lowest, u64::BITS - span.leading_zeros(), 0)?;
            left -= len;
        }

        known = sorter.as_ref().map_or(Ok(known), Sorter::kept)?;
        let count = check_vertex_count(known.len)?;
        let has_gaps = count != 0 && span >= known.len;
        let ids = has_gaps.then(|| moved(stream, sorter, known, known.len));
        Ok(Self {
            ids: ids.transpose()?,
            stream: Stream::new(device)?,
            count,
            lowest,
            span,
            are_signed,
        })
    }

    pub fn device_bytes(&self) -> u64 {
        self.ids.as_ref().map_or(0, |ids| 8 * ids.array().len)
    }

    /// Starts to make the table that finds each id's vertex, and gives it with its memory.
    ///
    /// The high bits of an id choose a group, which for evenly spread ids has only a few to search.
    pub(super) fn table(&self, stream: &Stream) -> Result<(Groups, Option<Buffer<u32>>)> {
        let Some(ids) = &self.ids else {
            return Ok((Groups::consecutive(self.lowest), None));
        };
        let shift = self.span.ilog2() + 1 - self.count.ilog2();
        let starts = Buffer::new(stream.device(), (self.span >> shift) + 2)?;
        let groups = Groups {
            keys: ids.array(),
            base: self.lowest,
            shift: shift.into(),
            starts: narrow_offsets(starts.array()),
        };
        // SAFETY: there is a start for each group, and dropping either buffer waits.
        unsafe { launch(stream, starts.array().len, FindStarts(groups))? };
        Ok((groups, Some(starts)))
    }
}

/// A buffer of `capacity` keys that starts with those that `sorter` has `kept`.
fn moved(
    stream: &Stream,
    sorter: Option<Sorter<'_>>,
    kept: Array<u64>,
    capacity: u64,
) -> Result<Buffer<u64>> {
    let old = sorter.map(Sorter::into_keys);
    let new = Buffer::new(stream.device(), capacity)?;
    if old.is_some() {
        // SAFETY: the kept keys lie in the old buffer, and dropping that waits for the copy.
        unsafe { stream.copy(new.array(), kept)? };
    }
    Ok(new)
}

impl SortedIds {
    pub fn len(&self) -> u32 {
        self.count
    }

    /// The id of one vertex.
    pub fn get(&self, vertex: u32) -> Result<i128> {
        let id = match &self.ids {
            // SAFETY: `self` keeps the ids alive.
            Some(ids) => unsafe { read_one(&self.stream, ids.array(), vertex.into())? },
            None => self.lowest.wrapping_add(vertex.into()),
        };
        Ok(match self.are_signed {
            true => (id as i64).into(),
            false => id.into(),
        })
    }

    pub fn download(&self) -> Result<Ids> {
        if self.ids.is_none() && self.get(0)? >= 0 {
            return Ok(Ids::consecutive(self.lowest, self.count));
        }
        let consecutive = (0..self.count).map(|step| self.lowest.wrapping_add(step.into()));
        let all = match &self.ids {
            // SAFETY: `self` keeps the ids alive.
            Some(ids) => unsafe { download(&self.stream, ids.array())? },
            None => collect(consecutive.len(), consecutive)?,
        };
        Ok(Ids::from_ascending(all, self.are_signed))
    }
}
