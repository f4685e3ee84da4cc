//! Finds the columns whose names make a pair, as `source` and `target` do.

use std::cmp::Reverse;

use itertools::Itertools;

use super::MAX_COMPARED_COLUMNS;
use super::names::{ATTRIBUTE_WORDS, are_in_series, bare, folded, has, neo4j_end, words};
use crate::io::text::is_number;

/// Words that say which end is which, wherever their columns stand.
const SOURCE_WORDS: &str = "source src from origin orig start sender";
const TARGET_WORDS: &str = "target destination dest dst tgt trg to end sink receiver recipient";
/// Those that belong together, the surest first. `START` and `END` stand for Neo4j's names.
const ROLE_PAIRS: &str = "START/END source/target source/destination source/dest src/dst src/dest \
    src/tgt from/to origin/destination origin/dest sender/receiver sender/recipient subject/object subj/obj \
    start/end orig/dest saddr/daddr exporter/importer source/sink source/cible quelle/ziel origen/destino origem/destino источник/цель";
/// Other usual names of the ends. In the first two columns, they outweigh those.
const USUAL_PAIRS: &str = "u/v i/j row/col row/column sender/receiver sender/recipient \
    follower/followee follower/followed caller/callee citing/cited ego/alter head/tail parent/child start/end 1/2 a/b";
/// With no noun, these may as well be a span or a position.
const LOOSE_PAIRS: &str = "start/end a/b x/y";

/// How two names belong together, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::io) enum Naming {
    /// `source` and `target`, `FromNodeId` and `ToNodeId`, or `sender` and `to`.
    Roles,
    /// `u` and `v`, or `node1` and `node2`.
    Usual,
    /// `from_city` and `to_city`.
    AkinRoles,
    /// `city1` and `city2`, or a `source` far behind a `recipient`.
    Akin,
    Loose,
}

/// A word that may mark a column as an end.
struct Mark {
    column: usize,
    word: String,
    /// The name without that word, and whether that is more than nouns such as `node` and `id`.
    rest: String,
    is_qualified: bool,
}

pub(super) fn is_end_word(word: &str) -> bool {
    ([TARGET_WORDS, ROLE_PAIRS, USUAL_PAIRS].iter()).any(|list| has(list, word))
}

/// The pairs among `names`, the surest first. Standing in the `leading` columns makes one surer.
pub(in crate::io) fn named_pairs(
    names: &[Vec<u8>],
    leading: [usize; 2],
) -> Vec<(Naming, [usize; 2])> {
    use Naming::*;
    // Beside addresses, a port is no harbour.
    let has_ips = names.iter().any(|name| folded(name).ends_with("ip"));
    let marks = (names.iter().enumerate()).flat_map(|(column, name)| marks(column, name));
    let marks = marks.filter(|mark| !(has_ips && mark.rest == "port"));
    let marks = Vec::from_iter(marks.take(4 * MAX_COMPARED_COLUMNS));
    let mut pairs = Vec::new();
    for (a, b) in marks.iter().cartesian_product(&marks) {
        let words = Some((&*a.word, &*b.word));
        let place = |list: &str| list.split(' ').position(|own| own.split_once('/') == words);
        let [role, usual, loose] = [ROLE_PAIRS, USUAL_PAIRS, LOOSE_PAIRS].map(place);
        let are_roles = role.is_some() || has(SOURCE_WORDS, &a.word) && has(TARGET_WORDS, &b.word);
        let (from, to, are_twins) = (a.column, b.column, a.rest == b.rest);
        let is_leading = leading == [from, to] || leading == [to, from];
        let lacks_noun = |mark: &Mark| mark.rest.is_empty() && has("start end 1 2 a b", &mark.word);
        let naming = match (a.is_qualified, b.is_qualified) {
            (true, true) if are_twins && are_roles => AkinRoles,
            (true, true) if are_twins && usual.is_some() => Akin,
            (true, _) | (_, true) => continue,
            _ if is_leading && lacks_noun(a) && words == Some(("start", "end")) => Usual,
            _ if are_twins && a.rest.is_empty() && loose.is_some() => Loose,
            _ if lacks_noun(a) || lacks_noun(b) => continue,
            _ if are_roles && role.is_none() && from > to + 1 => Akin,
            _ if are_roles => Roles,
            _ if usual.is_some() => Usual,
            _ => continue,
        };
        let tier = match naming {
            Roles | Usual if is_leading && usual.is_some() && !lacks_noun(a) => (None, 0),
            Roles => (Some(Roles), role.unwrap_or(usize::MAX - 1)),
            AkinRoles | Akin if is_leading => (Some(Roles), usize::MAX),
            _ => (Some(naming), usual.unwrap_or(0)),
        };
        let are_ids = a.rest.is_empty() || a.rest.ends_with("id");
        let nouns = [are_twins, are_ids, is_leading];
        let is_turned = has("head parent", &a.word) && to < from;
        let columns = if is_turned { [to, from] } else { [from, to] };
        pairs.push((tier, Reverse(nouns), naming, columns));
    }
    pairs.retain(|&(.., pair)| pair[0] != pair[1] && !are_in_series(names, pair));
    let closeness = |[from, to]: [usize; 2]| (to < from, from.max(to), from.abs_diff(to));
    pairs.sort_by_key(|&(tier, nouns, _, pair)| (tier, nouns, closeness(pair)));
    // A `source` may also say where a row came from, and a `target` may be a class to predict.
    if let Some(&(_, _, Roles, [from, to])) = pairs.first()
        && bare(&folded(&names[from])) == "source"
    {
        pairs.sort_by_key(|&((_, place), Reverse(nouns), naming, pair)| {
            let competes =
                naming == Roles && place < usize::MAX - 1 && (pair[0] == from || pair[1] == to);
            competes.then(|| (!nouns[0], closeness(pair))).ok_or(())
        });
    }
    Vec::from_iter(pairs.into_iter().map(|(.., naming, pair)| (naming, pair)))
}

fn marks(column: usize, name: &[u8]) -> Vec<Mark> {
    if is_number(name) {
        return Vec::new();
    }
    let mark = |word: &str, rest, is_qualified| Mark {
        column,
        word: word.into(),
        rest,
        is_qualified,
    };
    let whole = neo4j_end(name).map_or_else(|| folded(name), |(role, _)| role.into());
    let mut plain = [&whole, bare(&whole)].into_iter();
    if let Some(word) = plain.find(|word| is_end_word(word) || has(LOOSE_PAIRS, word)) {
        return vec![mark(word, whole.replacen(word, "", 1), false)];
    }
    let is_attribute = |word: &String| has(ATTRIBUTE_WORDS, word) || has("x y", word);
    let mut words = words(name);
    // `srcip` has no break between its words. Far from the start, `FROMHN` is as often a range.
    if let [glued] = &words[..]
        && column < 2
        && let Some(word) = ["src", "dst", "from", "to"]
            .into_iter()
            .find(|word| glued.starts_with(word))
    {
        words = vec![word.into(), glued[word.len()..].into()];
    }
    let may_be_end = column < MAX_COMPARED_COLUMNS && !words.iter().any(is_attribute);
    let without = |at| [&words[..at], &words[at + 1..]].concat().concat();
    let ends = (0..words.len()).filter(|&at| may_be_end && is_end_word(&words[at]));
    ends.map(|at| mark(&words[at], without(at), true)).collect()
}
