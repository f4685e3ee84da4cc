//! Packs and merges a rank's messages on its GPU. What it would send to itself never leaves there.

use super::super::{Mail, Packing, Side, Topic};
use super::GpuBlock;
use super::arrays::MAX_SHARES;
use super::mailbox::Mailbox;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::Stream;
use crate::{Error, Result};
use bfs_kernels::partition::{
    ClaimSlots, CountMembers, GatherParents, Members, Message, ReadSet, ScatterParents, WriteSet,
};
use bfs_kernels::{Array, WARP_SIZE};

/// They are apart where the host fills one while the device may still be reading another.
pub struct Mailboxes {
    news: Mailbox,
    /// For finds and questions.
    sets: Mailbox,
    answers: Mailbox,
}

impl Mailboxes {
    /// For a side that is shared with so many `others`, on which `parents` may be kept.
    pub fn new(stream: &Stream, others: u32, slots: u32, parents: bool) -> Result<Self> {
        let (words, askers) = (slots / WARP_SIZE, others * u32::from(parents));
        Ok(Self {
            news: Mailbox::new(stream, others.min(1), words, others * words)?,
            sets: Mailbox::new(stream, others, words, others * words)?,
            answers: Mailbox::new(stream, askers, slots, askers.min(1) * slots)?,
        })
    }

    fn get(&self, topic: Topic) -> &Mailbox {
        match topic {
            Topic::News => &self.news,
            Topic::Finds | Topic::Questions => &self.sets,
            Topic::Answers => &self.answers,
        }
    }

    fn get_mut(&mut self, topic: Topic) -> &mut Mailbox {
        match topic {
            Topic::News => &mut self.news,
            Topic::Finds | Topic::Questions => &mut self.sets,
            Topic::Answers => &mut self.answers,
        }
    }
}

impl GpuBlock {
    fn mailbox(&self, topic: Topic, side: Side) -> &Mailbox {
        self.mailboxes[side as usize].get(topic)
    }

    /// For each piece of `side`, the number of its owner among the other ranks there.
    fn others(&self, side: Side) -> impl Iterator<Item = Option<usize>> + use<> {
        let own = self.role.own[side as usize] as usize;
        let pieces = 0..self.piece_counts[side as usize] as usize;
        pieces.map(move |piece| (piece != own).then(|| piece - usize::from(piece > own)))
    }

    /// One piece of a set on a side, unless that is absent.
    fn piece(&self, set: Array<u32>, piece: usize) -> Array<u32> {
        let words = self.arrays.reached.len;
        match set.is_present() {
            true => set.slice(piece as u64 * words, words),
            false => set,
        }
    }

    /// Starts to number the members of one piece's set, until the next call. Also gives a thread
    /// for each lane of their shares.
    fn members(&self, set: Array<u32>) -> Result<(Members, u64)> {
        let share_words = set
            .len
            .div_ceil(MAX_SHARES)
            .next_multiple_of(WARP_SIZE.into());
        let shares = set.len.div_ceil(share_words);
        let members = Members {
            set,
            counts: self.arrays.share_counts.slice(0, shares),
            share_words,
        };
        let threads = shares * u64::from(WARP_SIZE);
        // SAFETY: both arrays are this searcher's, and the shares cover the set.
        unsafe { launch(&self.stream, threads, CountMembers(members))? };
        Ok((members, threads))
    }

    fn write_set(&self, set: Array<u32>, mailbox: &Mailbox, number: usize) -> Result<()> {
        let ((members, threads), (message, len)) = (self.members(set)?, mailbox.place(number));
        // SAFETY: the place is as long as the set, and is not read until the box is released.
        unsafe {
            launch(
                &self.stream,
                threads,
                WriteSet {
                    members,
                    message,
                    len,
                },
            )
        }
    }

    pub(super) fn read_set(
        &self,
        message: Array<u32>,
        into: Array<u32>,
        and_into: Array<u32>,
    ) -> Result<()> {
        let params = ReadSet {
            message: Message(message),
            into,
            and_into,
        };
        // SAFETY: the arrays are this searcher's, and the kernel keeps within the sets.
        unsafe { launch(&self.stream, message.len, params) }
    }

    /// Puts the slots of a message in the level in the making, unless they have one.
    pub(super) fn claim(&self, message: Array<u32>, credited: Array<u32>) -> Result<()> {
        let arrays = &self.arrays;
        let params = ClaimSlots {
            message: Message(message),
            reached: arrays.reached,
            news: arrays.news,
            credited,
            goals: arrays.goals,
            degrees: arrays.degrees,
            depths: arrays.depths,
            parents: if self.depth == 0 {
                arrays.parents
            } else {
                Array::ABSENT
            },
            totals: arrays.totals,
            pieces: self.role.pieces[0],
            piece: self.role.own[0],
            depth: self.depth,
        };
        // SAFETY: the arrays are this searcher's, each for one piece, and the kernel keeps within it.
        unsafe { launch(&self.stream, message.len, params) }
    }

    /// Starts to write the messages of an exchange of sets.
    pub(super) fn pack(&self, topic: Topic, side: Side) -> Result<()> {
        let (arrays, mailbox) = (&self.arrays, self.mailbox(topic, side));
        for (piece, other) in self.others(side).enumerate() {
            let (set, number) = match (topic, other) {
                (Topic::News, Some(0)) => (arrays.news[side as usize], 0),
                (Topic::Finds, Some(other)) => (self.piece(arrays.found, piece), other),
                (Topic::Questions, Some(other)) => {
                    (self.piece(arrays.credited[side as usize], piece), other)
                }
                _ => continue,
            };
            self.write_set(set, mailbox, number)?;
        }
        mailbox.release(&self.stream)
    }

    pub(super) fn open(&mut self, topic: Topic, side: Side) -> Result<Mail<'_>> {
        // All get the same news.
        let number = move |other| if topic == Topic::News { 0 } else { other };
        let numbers = self.others(side).map(move |other| other.map(number));
        self.mailboxes[side as usize].get_mut(topic).open(numbers)
    }

    pub(super) fn merge(&mut self, topic: Topic, side: Side, lens: &[usize]) -> Result<()> {
        if lens.len() != self.piece_counts[side as usize] as usize {
            return Err(Error::invalid_argument("an exchange has left out a rank"));
        }
        match topic {
            // Left for the next step, so that the device gets all its work at once.
            Topic::News => self.unread_news[side as usize] = Some(lens.to_vec()),
            Topic::Finds => self.settle(side, lens)?,
            Topic::Questions => self.answer(side, lens)?,
            Topic::Answers => self.adopt(side, lens)?,
        }
        match topic {
            Topic::News => Ok(()),
            _ => self.mailbox(topic, side).release(&self.stream),
        }
    }

    /// The set from each rank that shares `side`, with `own` for this one's.
    fn sets(
        &self,
        topic: Topic,
        side: Side,
        lens: &[usize],
        own: Array<u32>,
    ) -> Result<Vec<Array<u32>>> {
        let received = self.mailbox(topic, side).received(lens)?;
        let mut sets: Vec<_> = received.into_iter().map(|(_, set)| set).collect();
        sets[self.role.own[side as usize] as usize] = own;
        Ok(sets)
    }

    /// Merges the news that has come, and the tails' into the optional `frontier` too.
    pub(super) fn learn(&mut self, frontier: Array<u32>) -> Result<()> {
        self.clear(frontier)?;
        for (side, frontier) in [(Side::Tails, frontier), (Side::Heads, Array::ABSENT)] {
            let Some(lens) = self.unread_news[side as usize].take() else {
                continue;
            };
            let (visited, news) = (
                self.arrays.visited[side as usize],
                self.arrays.news[side as usize],
            );
            for (piece, set) in self
                .sets(Topic::News, side, &lens, news)?
                .into_iter()
                .enumerate()
            {
                self.read_set(set, self.piece(visited, piece), self.piece(frontier, piece))?;
            }
            self.clear(news)?;
            self.mailbox(Topic::News, side).release(&self.stream)?;
        }
        Ok(())
    }

    fn settle(&self, side: Side, lens: &[usize]) -> Result<()> {
        let own = self.piece(self.arrays.found, self.role.own[side as usize] as usize);
        for (piece, set) in self
            .sets(Topic::Finds, side, lens, own)?
            .into_iter()
            .enumerate()
        {
            self.claim(set, self.piece(self.arrays.credited[side as usize], piece))?;
        }
        Ok(())
    }

    fn answer(&mut self, side: Side, lens: &[usize]) -> Result<()> {
        let (arrays, packing) = (self.arrays, Packing::new(self.role.slots()));
        let questions = self.mailboxes[side as usize]
            .sets
            .received(lens)?
            .into_iter();
        let questions: Vec<_> = questions
            .map(|(words, set)| (packing.count(words), set))
            .collect();
        self.clear(arrays.found)?;
        for (piece, (other, (count, question))) in self.others(side).zip(questions).enumerate() {
            let Some(other) = other else {
                let own = self.piece(arrays.credited[side as usize], piece);
                self.scatter_parents(self.gather_parents(side, piece, own)?)?;
                continue;
            };
            let asked = self.piece(arrays.found, piece);
            self.read_set(question, asked, Array::ABSENT)?;
            self.gather_parents(side, piece, asked)?;
            let answer = arrays.queue.slice(0, count as u64);
            // SAFETY: the queue is this searcher's. The last answers were read before `open` returned.
            unsafe {
                self.mailboxes[side as usize]
                    .answers
                    .fill_from(&self.stream, other, answer)?
            };
        }
        self.mailboxes[side as usize].answers.release(&self.stream)
    }

    fn adopt(&self, side: Side, lens: &[usize]) -> Result<()> {
        let answers = self.mailboxes[side as usize]
            .answers
            .received(lens)?
            .into_iter()
            .enumerate();
        for (piece, (answer, _)) in answers.filter(|(_, (answer, _))| !answer.is_empty()) {
            // SAFETY: the queue has room for a piece, and the box stays as it is until it is released.
            unsafe { self.stream.start_write(self.arrays.queue, answer)? };
            self.scatter_parents(
                self.members(self.piece(self.arrays.credited[side as usize], piece))?,
            )?;
        }
        Ok(())
    }

    /// Lists in the queue the parents that the block has for a `set` of one piece.
    fn gather_parents(&self, side: Side, piece: usize, set: Array<u32>) -> Result<(Members, u64)> {
        let ((members, threads), slots) = (self.members(set)?, self.arrays.depths.len);
        let params = GatherParents {
            members,
            parents: self.arrays.found_from[side as usize].slice(piece as u64 * slots, slots),
            opposite: self.role.pieces[side.opposite() as usize],
            list: self.arrays.queue,
        };
        // SAFETY: the arrays are this searcher's, and each has room for a piece.
        unsafe { launch(&self.stream, threads, params)? };
        Ok((members, threads))
    }

    /// Gives own slots the parents that are listed in the queue.
    fn scatter_parents(&self, (members, threads): (Members, u64)) -> Result<()> {
        let params = ScatterParents {
            members,
            list: self.arrays.queue,
            parents: self.arrays.parents,
        };
        // SAFETY: as above. There are members only if parents are kept.
        unsafe { launch(&self.stream, threads, params) }
    }
}
