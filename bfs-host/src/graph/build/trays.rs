//! Deals arcs into buckets a trayful at a time.
//!
//! Writing each arc straight to its bucket would touch two distant pages for every arc. The trays
//! lie together, and stay in the cache.

use crate::support::host_memory;

const TRAY_ARCS: usize = 32;
const CACHE_LINE: usize = 64;

/// The part of a bucket that one thread has yet to fill.
pub(super) struct Share<'a> {
    pub targets: &'a mut [u32],
    pub owners: &'a mut [u16],
}

pub(super) struct Trays<'a> {
    /// A bucket has 2^this vertices.
    bucket_bits: u32,
    shares: Vec<Share<'a>>,
    trays: Vec<[[u32; 2]; TRAY_ARCS]>,
    lens: Vec<u8>,
}

impl<'a> Trays<'a> {
    pub fn new(shares: Vec<Share<'a>>, bucket_bits: u32) -> Self {
        Self {
            bucket_bits,
            trays: vec![[[0; 2]; TRAY_ARCS]; shares.len()],
            lens: vec![0; shares.len()],
            shares,
        }
    }

    /// A function that deals one arc, given its owner and its target.
    #[inline]
    pub fn dealer(&mut self) -> impl FnMut(u32, u32) {
        let (bits, shares) = (self.bucket_bits, &mut self.shares[..]);
        let (trays, lens) = (&mut self.trays[..], &mut self.lens[..]);
        move |from, to| {
            let bucket = (from >> bits) as usize;
            let (tray, len) = (&mut trays[bucket], usize::from(lens[bucket]) % TRAY_ARCS);
            tray[len] = [from, to];
            lens[bucket] = ((len + 1) % TRAY_ARCS) as u8;
            if len + 1 == TRAY_ARCS {
                shares[bucket].append(tray, bits);
            }
        }
    }

    /// Empties the trays that are not full.
    pub fn finish(mut self) {
        for ((share, tray), len) in self.shares.iter_mut().zip(&self.trays).zip(self.lens) {
            share.append(&tray[..len.into()], self.bucket_bits);
        }
    }
}

impl Share<'_> {
    #[inline(never)]
    fn append(&mut self, arcs: &[[u32; 2]], bucket_bits: u32) {
        let targets = take_room(&mut self.targets, arcs);
        let owners = take_room(&mut self.owners, arcs);
        for ((target, owner), &[from, to]) in targets.iter_mut().zip(owners).zip(arcs) {
            (*target, *owner) = (to, (from & ((1 << bucket_bits) - 1)) as u16);
        }
    }
}

/// Cuts room for `arcs` off `free`, and starts to fetch the room for the next trayful.
#[inline]
fn take_room<'a, T>(free: &mut &'a mut [T], arcs: &[[u32; 2]]) -> &'a mut [T] {
    let room = free.split_off_mut(..arcs.len()).unwrap_or_default();
    for line in 1..=size_of::<[T; TRAY_ARCS]>() / CACHE_LINE {
        host_memory::prefetch(free.as_ptr().wrapping_byte_add(line * CACHE_LINE));
    }
    room
}
