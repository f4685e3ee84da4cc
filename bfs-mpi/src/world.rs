//! All communication between ranks, and how they stop together.
//!
//! Every operation starts with a *roll call* of all ranks. A rank that has failed answers the next
//! one from [`World::conclude`], whichever operation the others have come to, so none is left waiting.

use crate::layout::Shape;
use anyhow::{Error, Result};
use bfs_host::internals::{self, partition::Side};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::topology::{Color, SimpleCommunicator};
use mpi::traits::*;
use std::cell::Cell;

/// The rank that looks ids up, prints and writes.
pub const ROOT: u32 = 0;
/// Room for messages up to this size is taken for granted, which saves a roll call.
const SMALL_BYTES: u64 = 1 << 16;

/// The ranks among which an exchange takes place. All groups of a kind exchange at once.
#[derive(Clone, Copy)]
pub enum Group {
    All,
    Machine,
    /// Those whose blocks have the same tails (a row of the grid), or the same heads (a column).
    Sharing(Side),
}

/// The error of the ranks that stop because another has failed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("rank {by} has failed")]
struct Stopped {
    by: u32,
}

pub struct World {
    all: SimpleCommunicator,
    machine: SimpleCommunicator,
    sharing: [SimpleCommunicator; 2],
    max_message_bytes: usize,
    sent_bytes: Cell<u64>,
}

impl World {
    pub fn new(universe: &Universe, max_message_bytes: usize) -> Self {
        let all = universe.world();
        let shape = Shape::of(all.size() as u32);
        let sharing = Side::BOTH.map(|side| {
            let group = shape.position(side.opposite(), all.rank() as u32);
            all.split_by_color(Color::with_value(group as i32))
                .expect("a rank with a colour gets a communicator")
        });
        Self {
            machine: all.split_shared(all.rank()),
            all,
            sharing,
            max_message_bytes,
            sent_bytes: Cell::new(0),
        }
    }

    pub fn rank(&self) -> u32 {
        self.all.rank() as u32
    }

    pub fn size(&self) -> u32 {
        self.all.size() as u32
    }

    pub fn is_root(&self) -> bool {
        self.rank() == ROOT
    }

    pub fn rank_on_machine(&self) -> u32 {
        self.machine.rank() as u32
    }

    /// The bytes of all the messages that this rank has sent to others.
    pub fn sent_bytes(&self) -> u64 {
        self.sent_bytes.get()
    }

    /// The largest of all ranks' values. This is the roll call.
    pub fn max(&self, value: u64) -> Result<u64> {
        Ok(self.roll_call(false, value)?)
    }

    pub fn min(&self, value: u64) -> Result<u64> {
        Ok(!self.max(!value)?)
    }

    pub fn any(&self, holds: bool) -> Result<bool> {
        Ok(self.max(holds.into())? != 0)
    }

    /// Waits for all ranks, and fails if any has.
    pub fn barrier(&self) -> Result<()> {
        self.max(0).map(drop)
    }

    /// The wrapping sums of all ranks' values.
    pub fn sum<const N: usize>(&self, values: [u64; N]) -> Result<[u64; N]> {
        self.barrier()?;
        let mut sums = [0; N];
        self.all
            .all_reduce_into(&values[..], &mut sums[..], SystemOperation::sum());
        Ok(sums)
    }

    /// Adds to the root's `values` those of the other ranks, each of which has as many.
    pub fn add_at_root(&self, values: &mut [f64]) -> Result<()> {
        self.barrier()?;
        let root = self.all.process_at_rank(ROOT as i32);
        for part in values.chunks_mut(SMALL_BYTES as usize / size_of::<f64>()) {
            match self.is_root() {
                true => root.reduce_into_root(&part.to_vec()[..], part, SystemOperation::sum()),
                false => root.reduce_into(&*part, SystemOperation::sum()),
            }
        }
        Ok(())
    }

    /// Sends a message to each rank of `group`, this one included, and gives the one from each.
    pub fn exchange<T: Pod>(
        &self,
        group: Group,
        outgoing: &[impl AsRef<[T]>],
    ) -> Result<Vec<Vec<T>>> {
        let (lens, largest) = self.exchange_lens(group, outgoing)?;
        let mut incoming: Vec<Vec<T>>;
        if largest <= SMALL_BYTES {
            incoming = lens.into_iter().map(|len| vec![T::zeroed(); len]).collect();
        } else {
            let rooms = lens.into_iter().map(internals::zeroed);
            incoming = rooms.collect::<Result<_, _>>()?;
            self.barrier()?;
        }
        self.transfer(group, outgoing, incoming.iter_mut().map(Vec::as_mut_slice));
        Ok(incoming)
    }

    /// As [`Self::exchange`], but puts the messages end to end in `room`, and gives their lengths.
    pub fn exchange_into<T: Pod>(
        &self,
        group: Group,
        outgoing: &[impl AsRef<[T]>],
        mut room: &mut [T],
    ) -> Result<Vec<usize>> {
        let (lens, _) = self.exchange_lens(group, outgoing)?;
        let place = |&len: &usize| room.split_off_mut(..len).expect("room for every message");
        self.transfer(group, outgoing, lens.iter().map(place));
        Ok(lens)
    }

    /// Every rank of `group` gets the message of each.
    pub fn share<T: Pod>(&self, group: Group, message: &[T]) -> Result<Vec<Vec<T>>> {
        let ranks = self.communicator(group).size() as usize;
        self.exchange(group, &vec![message; ranks])
    }

    /// Every rank gets all messages, end to end.
    pub fn concatenate<T: Pod>(&self, message: &[T]) -> Result<Vec<T>> {
        Ok(self.share(Group::All, message)?.concat())
    }

    /// The root gets all messages, end to end, and the other ranks nothing.
    pub fn gather<T: Pod>(&self, message: &[T]) -> Result<Vec<T>> {
        let mut outgoing = vec![&message[..0]; self.size() as usize];
        outgoing[ROOT as usize] = message;
        Ok(self.exchange(Group::All, &outgoing)?.concat())
    }

    /// The last step on every rank. The lowest that failed prints why, and all get its exit status.
    pub fn conclude(&self, outcome: Result<()>) -> u8 {
        let told = outcome
            .as_ref()
            .err()
            .and_then(Error::downcast_ref)
            .copied();
        let stopped = told.or_else(|| self.roll_call(outcome.is_err(), 0).err());
        let Some(Stopped { by }) = stopped else {
            return 0;
        };
        let mut status = 0;
        if by == self.rank() {
            status = gpubfs::exit::code(outcome.map_err(|error| self.attribute(error)));
        }
        self.all
            .process_at_rank(by as i32)
            .broadcast_into(&mut status);
        status
    }

    /// Names this rank in an error, unless it is the root, which meets all faults of the input.
    pub fn attribute(&self, error: Error) -> Error {
        if self.is_root() {
            return error;
        }
        let machine = mpi::environment::processor_name().unwrap_or_default();
        error.context(format!("rank {} on {machine}", self.rank()))
    }

    fn roll_call(&self, has_failed: bool, value: u64) -> Result<u64, Stopped> {
        // Counted from the end, so that the maximum picks the lowest rank.
        let failure = i64::from(has_failed) * i64::from(self.size() - self.rank());
        // MPICH 4.0 compares unsigned values as signed. Shifted by 2^63, they keep their order.
        let value = i64::MIN.wrapping_add_unsigned(value);
        let (own, mut largest) = ([failure, value], [0i64; 2]);
        self.all
            .all_reduce_into(&own[..], &mut largest[..], SystemOperation::max());
        match largest {
            [0, value] => Ok(value.abs_diff(i64::MIN)),
            [failure, _] => Err(Stopped {
                by: self.size() - failure as u32,
            }),
        }
    }

    /// The length of the message that each rank has for this one, and the bytes of the largest of all.
    fn exchange_lens<T: Pod>(
        &self,
        group: Group,
        outgoing: &[impl AsRef<[T]>],
    ) -> Result<(Vec<usize>, u64)> {
        let ranks = self.communicator(group);
        assert_eq!(outgoing.len(), ranks.size() as usize);
        let messages = outgoing.iter().map(AsRef::as_ref);
        let sizes = Vec::from_iter(messages.map(|message: &[T]| size_of_val(message) as u64));
        let largest = self.max(sizes.iter().copied().fold(0, u64::max))?;
        let mut incoming = vec![0u64; sizes.len()];
        ranks.all_to_all_into(&sizes[..], &mut incoming[..]);
        let to_others = sizes.iter().sum::<u64>() - sizes[ranks.rank() as usize];
        self.sent_bytes.set(self.sent_bytes() + to_others);
        let lens = incoming.iter().map(|&size| size as usize / size_of::<T>());
        Ok((lens.collect(), largest))
    }

    /// MPI keeps messages between two ranks in order, so the parts of a split one need no numbers.
    fn transfer<'a, T: Pod>(
        &self,
        group: Group,
        outgoing: &[impl AsRef<[T]>],
        incoming: impl Iterator<Item = &'a mut [T]>,
    ) {
        let ranks = self.communicator(group);
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, message) in (0..).zip(incoming) {
                let parts = cast_slice_mut::<T, u8>(message).chunks_mut(self.max_message_bytes);
                let from = ranks.process_at_rank(rank);
                requests.extend(parts.map(|part| from.immediate_receive_into(scope, part)));
            }
            for (rank, message) in (0..).zip(outgoing) {
                let parts = cast_slice::<T, u8>(message.as_ref()).chunks(self.max_message_bytes);
                let to = ranks.process_at_rank(rank);
                requests.extend(parts.map(|part| to.immediate_send(scope, part)));
            }
            for request in requests {
                request.wait_without_status();
            }
        });
    }

    fn communicator(&self, group: Group) -> &SimpleCommunicator {
        match group {
            Group::All => &self.all,
            Group::Machine => &self.machine,
            Group::Sharing(side) => &self.sharing[side as usize],
        }
    }
}
