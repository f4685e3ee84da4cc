//! Cuts a stream into blocks of whole lines, and parses them on all cores.

use std::io::Read;

use rayon::prelude::*;

use crate::io::lines::{Lines, last_line_end};
use crate::io::{Fault, Parsed, Source};

/// The longest line, or CSV record, with its ending.
pub(in crate::io) const MAX_LINE_BYTES: usize = 16 << 20;
/// Small enough for a core's cache. Tiny under a fuzzer, so that its inputs span several blocks.
const BLOCK_BYTES: usize = if cfg!(fuzzing) { 64 } else { 1 << 20 };
const BLOCKS_PER_THREAD: usize = 4;

/// Finds the end of the last whole record in text that has more to follow.
type Cut<'a> = Box<dyn Fn(&[u8]) -> Option<usize> + 'a>;

pub(in crate::io) struct Blocks<'a> {
    /// `None` once it has ended.
    input: Option<Box<dyn Read + 'a>>,
    /// Read but not handed out. Starts at the start of a line.
    carried: Vec<u8>,
    /// Blocks that have been parsed. New memory would cost a page fault for every 4 KiB.
    spare: Vec<Vec<u8>>,
    /// The block that [`Self::next_line`] is in, and how far.
    current: Vec<u8>,
    position: usize,
    lines_done: u64,
    max_line_bytes: usize,
    cut: Cut<'a>,
}

impl<'a> Blocks<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            input: Some(Box::new(source.into_reader())),
            carried: Vec::new(),
            spare: Vec::new(),
            current: Vec::new(),
            position: 0,
            lines_done: 0,
            max_line_bytes: MAX_LINE_BYTES,
            cut: Box::new(last_line_end),
        }
    }

    pub fn with_line_limit(mut self, bytes: usize) -> Self {
        self.max_line_bytes = bytes;
        self
    }

    /// From here on, blocks end only where `cut` says.
    pub fn cut_with(&mut self, cut: impl Fn(&[u8]) -> Option<usize> + 'a) {
        self.cut = Box::new(cut);
        self.carried
            .splice(..0, self.current.drain(..).skip(self.position));
        self.position = 0;
    }

    /// The lines that come next, without taking them: blocks are added until they are `enough`.
    pub fn look_ahead(&mut self, enough: impl Fn(&[u8]) -> bool) -> Parsed<&[u8]> {
        // Asked only when the text has doubled, as a file may be all blank lines.
        let mut asked_at = 0;
        while self.current.len() < MAX_LINE_BYTES {
            if self.current.len() >= 2 * asked_at {
                if enough(&self.current[self.position..]) {
                    break;
                }
                asked_at = self.current.len();
            }
            let block = self.next_block().map_err(|fault| {
                let ahead = Lines::new(&self.current[self.position..]).count();
                fault.after_lines(self.lines_done + ahead as u64)
            })?;
            match block {
                Some(block) => self.current.extend_from_slice(&block),
                None => break,
            }
        }
        Ok(&self.current[self.position..])
    }

    /// How many lines have been handed out.
    pub fn lines_done(&self) -> u64 {
        self.lines_done
    }

    /// The next line, with its number.
    pub fn next_line(&mut self) -> Parsed<Option<(u64, &[u8])>> {
        if self.position == self.current.len() {
            let block = self
                .next_block()
                .map_err(|f| f.after_lines(self.lines_done))?;
            self.current = block.unwrap_or_default();
            self.position = 0;
        }
        let mut lines = Lines::new(&self.current[self.position..]);
        let line = lines.next();
        self.position = self.current.len() - lines.rest().len();
        self.lines_done += lines.number();
        Ok(line.map(|line| (self.lines_done, line)))
    }

    /// Parses all that is left. `parse` takes every line of one block, and numbers them from 1 in
    /// its faults. `merge` gets the results in order, each with the number of lines before it.
    pub fn parse<T: Send>(
        mut self,
        parse: impl Fn(&mut Lines) -> Parsed<T> + Sync,
        mut merge: impl FnMut(T, u64) -> Parsed<()>,
    ) -> Parsed<()> {
        let parse_block = |block: &Vec<u8>| {
            let mut lines = Lines::new(block);
            parse(&mut lines).map(|parsed| (parsed, lines.number()))
        };
        let (mut batch, mut outcome) = self.next_batch();
        while !batch.is_empty() {
            let mut results = Vec::new();
            let blocks = std::mem::take(&mut batch);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| results = blocks.par_iter().map(parse_block).collect());
                if outcome.is_ok() {
                    (batch, outcome) = self.next_batch();
                }
            });
            self.spare.extend(blocks);
            for result in results {
                let (parsed, lines) = result.map_err(|f| f.after_lines(self.lines_done))?;
                merge(parsed, self.lines_done)?;
                self.lines_done += lines;
            }
        }
        outcome.map_err(|fault| fault.after_lines(self.lines_done))
    }

    /// Some blocks, and the fault that stopped the reading after them, if any.
    fn next_batch(&mut self) -> (Vec<Vec<u8>>, Parsed<()>) {
        let wanted = BLOCKS_PER_THREAD * rayon::current_num_threads() * BLOCK_BYTES;
        let mut batch = Vec::new();
        if self.position < self.current.len() {
            batch.push(self.current.split_off(self.position));
        }
        let mut bytes = 0;
        while bytes < wanted {
            match self.next_block() {
                Ok(Some(block)) => {
                    bytes += block.len();
                    batch.push(block);
                }
                Ok(None) => break,
                Err(fault) => return (batch, Err(fault)),
            }
        }
        (batch, Ok(()))
    }

    fn next_block(&mut self) -> Parsed<Option<Vec<u8>>> {
        let mut block = self.spare.pop().unwrap_or_default();
        block.clear();
        block.append(&mut self.carried);
        while let Some(input) = &mut self.input {
            let room = self.max_line_bytes.saturating_sub(block.len());
            let wanted = block.len().max(BLOCK_BYTES).min(room);
            crate::support::host_memory::reserve(&mut block, wanted)?;
            let outcome = input.take(wanted as u64).read_to_end(&mut block);
            if outcome.map_err(|error| Fault::after_reading(&block, error))? < wanted {
                self.input = None;
            } else if let Some(end) = (self.cut)(&block) {
                self.carried.extend(block.drain(end..));
                break;
            } else if block.len() >= self.max_line_bytes {
                return Err(self.too_long(&block));
            }
        }
        Ok(Some(block).filter(|block| !block.is_empty()))
    }

    fn too_long(&self, record: &[u8]) -> Fault {
        let what = match last_line_end(record) {
            Some(_) => "a quote is opened here and not closed within",
            None => "the line is longer than",
        };
        let mebibytes = self.max_line_bytes >> 20;
        Fault::at(1, format!("{what} the limit of {mebibytes} MiB"))
    }
}
