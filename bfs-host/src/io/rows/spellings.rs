//! Makes one vertex of the spellings of one id, and two of an id that names two kinds of thing.

use std::borrow::Cow;

use super::IdRows;
use crate::ids::{Interner, canonical};
use crate::io::columns::Kinds;
use crate::io::ids::{Id, respell};
use crate::io::{Parsed, restore_formula};

/// Whether `text` is a whole number of any spelling and size.
pub(super) fn is_whole(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit) || Id::whole_number(text).is_some()
}

impl IdRows {
    /// The same as [`Self::unify`] for a file that lists its vertices, where only one word among
    /// numbers can be a missing value.
    #[cfg(feature = "graphml")]
    pub fn unify_declared(&mut self, exact: bool) -> Parsed<()> {
        use crate::io::{Fault, Quoted, Remedy, text::is_missing_word};
        let words = Vec::from_iter(self.ids.texts().filter(|text| !is_whole(text)).take(2));
        let doubt = match words[..] {
            _ if exact => Ok(()),
            [] => self.refuse_look_alikes(true, 0),
            [word] if is_missing_word(word) => Err(Fault::new(format!(
                "the id {} is a missing value",
                Quoted(word)
            ))),
            _ => Ok(()),
        };
        doubt.map_err(|fault| fault.advise(Remedy::ExactIds, "takes every id as it is written"))?;
        self.unify(words.is_empty(), exact)
    }

    /// Merges the ids that can only be one, unless they are `exact`.
    pub(super) fn unify(&mut self, are_numbers: bool, exact: bool) -> Parsed<()> {
        // Without integers beside it, `7,0` is more likely a cell.
        let has_integers = self.ids.text_vertices().start > 0;
        let is_defused = self.claims.is_defused;
        let respelt = |text: &[u8]| {
            let spelt = str::from_utf8(text).ok()?;
            let id = match is_defused {
                true => restore_formula(spelt),
                false => spelt,
            };
            // `007` and `+49` are spelt with care.
            let unsigned = text.strip_prefix(b"-").unwrap_or(text);
            let is_float = !matches!(unsigned, [b'+', ..] | [b'0', b'0'..=b'9', ..])
                && (id.contains(['.', 'e', 'E']) || has_integers && id.contains(','));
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
        let spell = |_, vertex| respelt(self.ids.text_of(vertex));
        self.ids = respell(&self.ids, &mut self.rows, Interner::default(), spell)?;
        Ok(())
    }

    /// Puts the kind of each side before its ids.
    pub(super) fn prefix(&mut self, kinds: &Kinds) -> Parsed<()> {
        self.number()?;
        let spell =
            |side: usize, vertex| Some(format!("{}:{}", kinds[side], self.ids.name(vertex)));
        self.ids = respell(&self.ids, &mut self.rows, Interner::default(), spell)?;
        Ok(())
    }
}
