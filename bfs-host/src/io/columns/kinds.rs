//! Names that say that the sources and the targets are different kinds of thing.

use super::names::{has, is_role, neo4j_end};

/// Things that are not one another, whatever part they play in an edge. `u` and `i` are a user and an item.
const KINDS: &str = "actor album anime app article artist author book business category channel \
    city club comment company country course customer event film forum game genre group hashtag \
    item movie order organisation organization paper person place playlist post product project \
    recipe repo restaurant shop skill song store student subreddit tag tagclass team topic track \
    university user venue video u i";

/// The kinds of the two ends, if their names say that they differ: Neo4j's `:START_ID(Person)`,
/// LDBC's `Person.id`, and `user` or `user_id` beside `item` or `item_id`.
pub(super) fn kinds(names: [&[u8]; 2]) -> Option<[String; 2]> {
    let kind = |name: &[u8]| {
        if let Some((_, space)) = neo4j_end(name) {
            return Some(String::from_utf8_lossy(space).replace(['(', ')'], ""));
        }
        let name = str::from_utf8(name).ok()?;
        let stem = ["id", "Id", "ID"]
            .iter()
            .find_map(|id| name.strip_suffix(id))
            .unwrap_or(name);
        let kind = stem.trim_end_matches(|c: char| !c.is_alphabetic());
        let word = kind.to_lowercase();
        let is_type = stem.ends_with('.')
            && kind.starts_with(char::is_uppercase)
            && kind.len() > 1
            && !is_role(&word);
        (is_type || has(KINDS, &word)).then(|| kind.to_owned())
    };
    let kinds = [kind(names[0])?, kind(names[1])?];
    (!kinds[0].eq_ignore_ascii_case(&kinds[1])).then_some(kinds)
}
