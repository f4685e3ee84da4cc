//! Page-locked memory for one kind of exchange, which kernels write and read where it lies.

use super::super::Mail;
use super::super::searcher::places;
use crate::engine::gpu::runtime::stream::{Event, Mapped, Stream};
use crate::{Error, Result};
use bfs_kernels::Array;
use std::borrow::Cow;

pub struct Mailbox {
    /// A place of `longest` words for each outgoing message, and their lengths.
    outgoing: Mapped<u32>,
    lens: Mapped<u32>,
    longest: usize,
    room: Mapped<u32>,
    /// Passed once the device has finished with all three.
    released: Event,
}

impl Mailbox {
    /// For `count` outgoing messages of up to `longest` words, and `room` words that come in.
    pub fn new(stream: &Stream, count: u32, longest: u32, room: u32) -> Result<Self> {
        let (device, count, longest) = (stream.device(), count as usize, longest as usize);
        Ok(Self {
            outgoing: Mapped::new(device, count * longest)?,
            lens: Mapped::new(device, count)?,
            longest,
            room: Mapped::new(device, room as usize)?,
            released: Event::new(device)?,
        })
    }

    /// Where a kernel writes a message, and its length.
    pub fn place(&self, number: usize) -> (Array<u32>, Array<u32>) {
        let (number, longest) = (number as u64, self.longest as u64);
        let message = self.outgoing.array().slice(number * longest, longest);
        (message, self.lens.array().slice(number, 1))
    }

    /// Starts to make `from` a message. It must be live device memory, and the box not in use.
    pub unsafe fn fill_from(
        &mut self,
        stream: &Stream,
        number: usize,
        from: Array<u32>,
    ) -> Result<()> {
        self.lens.as_mut_slice()[number] = from.len as u32;
        let place = &mut self.outgoing.as_mut_slice()[number * self.longest..][..from.len as usize];
        // SAFETY: the caller keeps `from` alive, and `open` waits for the copy.
        unsafe { stream.start_read(place, from) }
    }

    /// Follows all work that uses the box.
    pub fn release(&self, stream: &Stream) -> Result<()> {
        stream.record(&self.released)
    }

    /// Waits for the device. Each of `numbers` says which message a rank gets, if any.
    pub fn open(&mut self, numbers: impl Iterator<Item = Option<usize>>) -> Result<Mail<'_>> {
        if !self.lens.as_slice().is_empty() {
            self.released.wait()?;
        }
        let (words, lens) = (self.outgoing.as_slice(), self.lens.as_slice());
        let message = |number: usize| &words[number * self.longest..][..lens[number] as usize];
        Ok(Mail {
            outgoing: numbers
                .map(|number| Cow::from(number.map_or(&[][..], message)))
                .collect(),
            room: self.room.as_mut_slice(),
        })
    }

    /// The messages that came in, for the host and for kernels.
    pub fn received(&self, lens: &[usize]) -> Result<Vec<(&[u32], Array<u32>)>> {
        let message = |place: std::ops::Range<usize>| {
            let words = self.room.as_slice().get(place.clone());
            let words = words.filter(|words| words.len() <= self.longest)?;
            Some((
                words,
                self.room
                    .array()
                    .slice(place.start as u64, words.len() as u64),
            ))
        };
        let messages: Option<_> = places(lens).map(message).collect();
        messages.ok_or_else(|| Error::invalid_argument("a rank has sent too long a message"))
    }
}
