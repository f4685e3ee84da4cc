//! A set of one piece's slots as a message: a list or a bitmap, whichever is shorter.
//!
//! No header says which. A message as long as the piece's bitmap is that, and a shorter one a list.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// The length of a piece's bitmap.
    pub words: usize,
}

impl Packing {
    pub fn new(slots: u32) -> Self {
        Self {
            words: (slots / u32::BITS) as usize,
        }
    }

    pub fn pack_list(self, slots: &[u32]) -> Cow<'_, [u32]> {
        if slots.len() < self.words {
            return slots.into();
        }
        let mut bitmap = vec![0; self.words];
        slots.iter().for_each(|&slot| insert(&mut bitmap, slot));
        bitmap.into()
    }

    /// Packs each piece of the bitmap of a side.
    pub fn pack_pieces(self, side: &[u32]) -> Vec<Cow<'_, [u32]>> {
        let pieces = side.chunks(self.words);
        pieces.map(|bitmap| self.pack_bitmap(bitmap)).collect()
    }

    fn pack_bitmap(self, bitmap: &[u32]) -> Cow<'_, [u32]> {
        let count = self.count(bitmap);
        if count >= self.words {
            return bitmap.into();
        }
        let mut slots = Vec::with_capacity(count);
        self.for_each(bitmap, |slot| slots.push(slot));
        slots.into()
    }

    /// The slots in a message.
    pub fn count(self, message: &[u32]) -> usize {
        match message.len() < self.words {
            true => message.len(),
            false => message.iter().map(|word| word.count_ones() as usize).sum(),
        }
    }

    #[inline]
    pub fn for_each(self, message: &[u32], mut each: impl FnMut(u32)) {
        if message.len() < self.words {
            return message.iter().copied().for_each(each);
        }
        for (index, &(mut word)) in (0..).zip(message) {
            while word != 0 {
                each(index * u32::BITS + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }

    /// Adds the set in `message` to a piece's `bitmap`.
    pub fn unite(self, bitmap: &mut [u32], message: &[u32]) {
        if message.len() < self.words {
            return message.iter().for_each(|&slot| insert(bitmap, slot));
        }
        bitmap
            .iter_mut()
            .zip(message)
            .for_each(|(word, more)| *word |= more);
    }
}

#[inline]
pub fn insert(bitmap: &mut [u32], index: u32) {
    bitmap[(index / u32::BITS) as usize] |= 1 << (index % u32::BITS);
}

#[inline]
pub fn contains(bitmap: &[u32], index: u32) -> bool {
    bitmap[(index / u32::BITS) as usize] >> (index % u32::BITS) & 1 != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_of_any_size_takes_the_shorter_form_and_comes_back() {
        let packing = Packing { words: 4 };
        for count in [0, 1, 3, 4, 5, 128] {
            let mut slots: Vec<u32> = (0..count).map(|at| 127 - at * 31 % 128).collect();
            slots.sort_unstable();
            let message = packing.pack_list(&slots);
            assert_eq!(message.len(), slots.len().min(4));
            assert_eq!(packing.count(&message), slots.len());

            let (mut bitmap, mut unpacked) = ([0; 4], Vec::new());
            packing.for_each(&message, |slot| unpacked.push(slot));
            assert_eq!(unpacked, slots);
            packing.unite(&mut bitmap, &message);
            assert!((0..128).all(|slot| contains(&bitmap, slot) == slots.contains(&slot)));
            assert_eq!(packing.pack_pieces(&bitmap), [message]);
        }
    }
}
