//! Names that say that the sources and the targets are different kinds of thing.

use super::Outline;
use super::names::{has, neo4j_end};
use super::pairs::is_end_word;

/// Things that are not one another, whatever part they play in an edge. `u` and `i` are a user and an item.
const KINDS: &str = "actor album anime app article artist author book business category channel \
    city club comment company country course customer department disease doctor drug employee event \
    film forum game gene genre group hashtag item movie order organisation organization paper \
    patient person place playlist post product project recipe repo restaurant shop skill song store \
    student subreddit tag tagclass team topic track university user venue video u i";

/// What the sources are and what the targets are, where they are different things.
pub(in crate::io) type Kinds = [String; 2];

impl Outline<'_> {
    /// If the caller says that the `ends` `are_apart`, any names will do.
    pub(super) fn kinds(&self, ends: [usize; 2], are_apart: bool) -> Option<Kinds> {
        let name = |end: usize| match self.name(end) {
            [] => format!("column{}", end + 1),
            name => String::from_utf8_lossy(name).into_owned(),
        };
        named_kinds(ends.map(|end| self.name(end))).or(are_apart.then(|| ends.map(name)))
    }
}

/// The kinds of the two ends, if their names say that they differ: Neo4j's `:START_ID(Person)`,
/// LDBC's `Person.id`, and `user` or `user_id` beside `item` or `item_id`.
fn named_kinds(names: [&[u8]; 2]) -> Option<Kinds> {
    let kind = |name: &[u8]| {
        if let Some((_, space)) = neo4j_end(name) {
            return Some(String::from_utf8_lossy(space).replace(['(', ')'], ""));
        }
        let name = str::from_utf8(name).ok()?;
        let is_suffix = |at| has("id ids idx index", &name[at..].to_lowercase());
        let suffix =
            (name.char_indices().map(|(at, _)| at).rev().take(5)).find(|&at| is_suffix(at));
        let stem = &name[..suffix.unwrap_or(name.len())];
        let kind = stem.trim_end_matches(|c: char| !c.is_alphabetic());
        let word = kind.to_lowercase();
        let is_type = stem.ends_with('.')
            && kind.starts_with(char::is_uppercase)
            && kind.len() > 1
            && !is_end_word(&word);
        (is_type || has(KINDS, &word) || has(KINDS, word.strip_suffix('s').unwrap_or(&word)))
            .then(|| kind.to_owned())
    };
    let kinds = [kind(names[0])?, kind(names[1])?];
    let [from, to] = kinds.each_ref().map(|kind| kind.trim_end_matches('s'));
    (!from.eq_ignore_ascii_case(to)).then_some(kinds)
}
