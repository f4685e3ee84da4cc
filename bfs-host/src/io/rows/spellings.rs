//! Makes one vertex of the spellings of one id, and two of an id that names two kinds of thing.

use std::borrow::Cow;

use rayon::prelude::*;

use super::IdRows;
use crate::ids::{Interner, canonical};
use crate::io::columns::Kinds;
use crate::io::fault::Parsed;
use crate::io::ids::Id;
use crate::io::restore_formula;
use crate::support::host_memory;

/// Whether `text` is a whole number of any spelling and size.
pub(super) fn is_whole(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit) || Id::whole_number(text).is_some()
}

impl IdRows {
    /// Merges the ids that can only be one, unless they are `exact`.
    pub(super) fn unify(&mut self, are_numbers: bool, exact: bool) -> Parsed<()> {
        // Without integers beside it, `7,0` is more likely a cell.
        let has_integers = self.ids.text_vertices().start > 0;
        let is_defused = self.claims.is_defused;
        let respelt = |text: &[u8]| {
            let spelt = str::from_utf8(text).ok()?;
            let id = if is_defused {
                restore_formula(spelt)
            } else {
                spelt
            };
            // `007` and `+49` are spelt with care.
            let is_float = !matches!(
                text,
                [b'+', ..] | [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..]
            ) && (id.contains(['.', 'e', 'E']) || has_integers && id.contains(','));
            let id: Cow<str> = match are_numbers && is_float {
                _ if exact => id.into(),
                true => Id::whole_number(text)?.to_string().into(),
                false => canonical(id),
            };
            (id != spelt && !id.is_empty()).then(|| id.into_owned())
        };
        if self.ids.texts().all(|text| respelt(text).is_none()) {
            return Ok(());
        }
        let interner = Interner::default();
        let numbers = self.intern(
            &interner,
            |_| true,
            |vertex| respelt(self.ids.text_of(vertex)),
        )?;
        self.renumber(interner, [&numbers; 2])
    }

    /// Puts the kind of each side before its ids.
    pub(super) fn prefix(&mut self, kinds: &Kinds) -> Parsed<()> {
        let (sides, interner) = (self.sides()?, Interner::default());
        let [sources, targets] = [0, 1].map(|side| {
            let prefixed = |vertex| Some(format!("{}:{}", kinds[side], self.ids.name(vertex)));
            self.intern(&interner, |vertex| sides[vertex][side], prefixed)
        });
        self.renumber(interner, [&sources?, &targets?])
    }

    /// The number in `interner` of each vertex that is `wanted`, by its new spelling if it has one.
    fn intern(
        &self,
        interner: &Interner,
        wanted: impl Fn(usize) -> bool + Sync,
        respelt: impl Fn(u32) -> Option<String> + Sync,
    ) -> Parsed<Vec<u32>> {
        let mut numbers: Vec<u32> = host_memory::zeroed(self.ids.len() as usize)?;
        let wanted = (numbers.par_iter_mut().enumerate()).filter(|(vertex, _)| wanted(*vertex));
        wanted.try_for_each(|(vertex, number)| {
            let (old, new) = (self.ids.get(vertex as u32), respelt(vertex as u32));
            let id = new.as_ref().map_or(old, |new| Id::spelt(new.as_bytes()));
            interner.intern_one(id).map(|found| *number = found)
        })?;
        Ok(numbers)
    }

    fn renumber(&mut self, interner: Interner, numbers: [&[u32]; 2]) -> Parsed<()> {
        let vertices;
        (self.ids, vertices) = interner.into_sorted()?;
        self.rows.par_iter_mut().flatten().for_each(|row| {
            *row = [0, 1].map(|side| vertices[numbers[side][row[side] as usize] as usize]);
        });
        Ok(())
    }
}
