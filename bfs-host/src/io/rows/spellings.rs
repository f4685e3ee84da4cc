//! Makes one vertex of the spellings of one id. Each distinct id is looked at once.

use std::borrow::Cow;

use rayon::prelude::*;

use super::IdRows;
use crate::ids::{Interner, canonical};
use crate::io::fault::{Fault, Parsed, Quoted};
use crate::io::ids::{Chunks, Id};
use crate::io::options::Options;
use crate::io::text::{is_number, trim, unsigned};
use crate::io::{Remedy, restore_formula};
use crate::support::host_memory;
use crate::{IdType, Ids};

/// Whether `text` is a whole number of any spelling and size.
pub(super) fn is_whole(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit) || Id::whole_number(text).is_some()
}

/// Merges the ids that can only be one, and refuses those that may be.
pub(super) fn unify(table: &mut IdRows, options: &Options) -> Parsed<()> {
    let (ids, claims) = (&table.ids, &table.claims);
    let words = ids.texts().filter(|text| !is_whole(text)).count() as u64;
    let may_be_numbers = claims.id_type != Some(IdType::Text);
    if !options.exact_ids {
        refuse_look_alikes(table, may_be_numbers)?;
        refuse_several_in_one(table)?;
        // The caller has said that `#4` is an id.
        let is_vouched_for =
            |text: &[u8]| options.comments == Some(false) && b"#%/".contains(&text[0]);
        if !ids
            .texts()
            .all(|text| is_whole(text) || is_vouched_for(text))
        {
            refuse_strays(table, words)?;
        }
    }
    // Without integers beside it, `7,0` is more likely a cell.
    let has_integers = !ids.is_empty() && !matches!(ids.get(0), Id::Text(_));
    let respelt = |text: &[u8]| -> Option<String> {
        let spelt = str::from_utf8(text).ok()?;
        let id = if claims.is_defused {
            restore_formula(spelt)
        } else {
            spelt
        };
        // `007` and `+49` are spelt with care.
        let is_float = !matches!(
            text,
            [b'+', ..] | [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..]
        ) && (id.contains(['.', 'e', 'E']) || has_integers && id.contains(','));
        let id: Cow<str> = match words == 0 && may_be_numbers && is_float {
            _ if options.exact_ids => id.into(),
            true => Id::whole_number(text)?.to_string().into(),
            false => canonical(id),
        };
        (id != spelt && !id.is_empty()).then(|| id.into_owned())
    };
    if ids.texts().all(|text| respelt(text).is_none()) {
        return Ok(());
    }
    let interner = Interner::default();
    let mut numbers: Vec<u32> = host_memory::zeroed(ids.len() as usize)?;
    (numbers.par_iter_mut().enumerate()).try_for_each(|(vertex, number)| {
        let id = ids.get(vertex as u32);
        let new = if let Id::Text(text) = id {
            respelt(text)
        } else {
            None
        };
        let id = new.as_ref().map_or(id, |new| Id::spelt(new.as_bytes()));
        interner.intern_one(id).map(|found| *number = found)
    })?;
    table.ids = renumber(&mut table.rows, interner, [&numbers; 2])?;
    Ok(())
}

/// `numbers` gives, for each side of a row, each vertex's number in `interner`.
pub(super) fn renumber(rows: &mut Chunks, interner: Interner, numbers: [&[u32]; 2]) -> Parsed<Ids> {
    let (ids, vertices) = interner.into_sorted()?;
    rows.par_iter_mut().for_each(|chunk| {
        for row in chunk {
            *row = [0, 1].map(|side| vertices[numbers[side][row[side] as usize] as usize]);
        }
    });
    Ok(ids)
}

/// `1,000` beside `1000`, and a name with and without no-break spaces.
fn refuse_look_alikes(table: &IdRows, may_be_numbers: bool) -> Parsed<()> {
    let twin = |text: &[u8]| {
        let id = str::from_utf8(text).ok()?;
        let groups = || id.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let is_grouped = may_be_numbers
            && matches!(text, [b'1'..=b'9', ..])
            && groups().all(|group| unsigned(group.as_bytes()).is_some() && group.len() <= 3)
            && groups().skip(1).all(|group| group.len() == 3);
        let twin = match is_grouped {
            true => groups().collect(),
            false => id.contains('\u{a0}').then(|| id.replace('\u{a0}', " "))?,
        };
        table.ids.find(Id::spelt(twin.as_bytes())).map(|_| twin)
    };
    let Some((id, twin)) = table.ids.texts().find_map(|id| Some((id, twin(id)?))) else {
        return Ok(());
    };
    let [id, twin] = [id, twin.as_bytes()].map(|id| Quoted(id).to_string());
    let fault = Fault::new(format!(
        "the ids {id} and {twin} may be one vertex or two; spell them alike"
    ));
    Err(fault
        .near(table.tally.line_of(&id))
        .advise(Remedy::ExactIds, "keeps them apart"))
}

/// A cell such as `2;3`, among rows of numbers that have 2 and 3.
fn refuse_several_in_one(table: &IdRows) -> Parsed<()> {
    let is_id =
        |part| unsigned(trim(part)).is_some() && table.ids.find(Id::spelt(trim(part))).is_some();
    let mut texts = table.ids.texts().take_while(|_| table.claims.has_numbers);
    let Some(id) =
        texts.find(|id| id.split(|byte| b",;|".contains(byte)).all(is_id) && !is_number(id))
    else {
        return Ok(());
    };
    let id = Quoted(id).to_string();
    let fault = Fault::new(format!(
        "the id {id} looks like several; give each edge a row"
    ));
    Err((fault.near(table.tally.line_of(&id))).advise(Remedy::ExactIds, "takes it for one"))
}

/// A few words among numbers are placeholders, totals or the like.
fn refuse_strays(table: &IdRows, words: u64) -> Parsed<()> {
    let numbers = u64::from(table.ids.len()) - words;
    let are_few = numbers >= words * if words <= 3 { 4 } else { 1000 };
    match &table.tally.first_word {
        Some((line, word)) if are_few && table.claims.has_numbers => Err(Fault::at(
            *line,
            format!("the id {word} does not fit the others, which are whole numbers; mend or delete the row"),
        )
        .advise(Remedy::ExactIds, "makes a vertex of it")),
        _ => Ok(()),
    }
}
