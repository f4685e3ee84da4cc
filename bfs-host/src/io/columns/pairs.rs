//! Finds the columns whose names make a pair, as `source` and `target` do.

use super::MAX_COMPARED_COLUMNS;
use super::names::{ATTRIBUTE_WORDS, are_in_series, bare, folded, has, neo4j_end, words};
use crate::io::text::is_number;

/// Words that say which end is which, wherever their columns stand.
const SOURCE_WORDS: &str =
    "source src from origin start sender subject subj quelle origen origem источник";
const TARGET_WORDS: &str = "target destination dest dst tgt trg to end sink receiver recipient \
    object obj ziel destino cible цель";
/// Those that belong together.
const ROLE_PAIRS: &str = "source/target source/destination source/dest src/dst src/dest src/tgt \
    from/to origin/destination origin/dest sender/receiver sender/recipient subject/object subj/obj";
/// Other usual names of the ends.
const USUAL_PAIRS: &str = "u/v i/j row/col row/column 1/2 a/b follower/followee follower/followed \
    caller/callee citing/cited ego/alter head/tail parent/child";
/// With no noun, these may as well be a span or a position.
const LOOSE_PAIRS: &str = "start/end a/b x/y";

/// How two names belong together, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::io) enum Naming {
    /// `source` and `target`, or `FromNodeId` and `ToNodeId`.
    Roles,
    /// `sender` and `to`.
    MixedRoles,
    /// `u` and `v`, or `node1` and `node2`.
    Usual,
    /// `from_city` and `to_city`.
    AkinRoles,
    /// `city1` and `city2`.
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
    ([SOURCE_WORDS, TARGET_WORDS, USUAL_PAIRS].iter()).any(|list| has(list, word))
}

/// The pairs among `names`, the surest first. Standing in the `leading` columns makes one surer.
pub(in crate::io) fn named_pairs(
    names: &[Vec<u8>],
    leading: [usize; 2],
) -> Vec<(Naming, [usize; 2])> {
    use Naming::*;
    // Beside addresses, a port is no harbour.
    let has_ips = names.iter().any(|name| folded(name).ends_with("ip"));
    let named = names
        .iter()
        .enumerate()
        .filter(|(_, name)| !is_number(name));
    let marks = named.flat_map(|(column, name)| marks(column, name));
    let marks = marks.filter(|mark| !(has_ips && mark.rest == "port"));
    let marks = Vec::from_iter(marks.take(4 * MAX_COMPARED_COLUMNS));
    let mut pairs = Vec::new();
    for (a, b) in (marks.iter()).flat_map(|a| marks.iter().map(move |b| (a, b))) {
        let (from, to) = (a.column, b.column);
        let is_leading = leading == [from, to] || leading == [to, from];
        let Some(naming) = naming(a, b, is_leading) else {
            continue;
        };
        let tier = match naming {
            Roles | Usual if is_leading => (Roles, 0),
            Roles => (Roles, 1 + u8::from(a.word == "from")),
            AkinRoles | Akin if is_leading => (MixedRoles, 1),
            _ => (naming, 0),
        };
        let nouns = [
            a.rest != b.rest,
            !a.rest.is_empty(),
            !a.rest.ends_with("id"),
        ];
        // A `source` may also say where a row came from, and a `target` may be a class to predict.
        let closeness = (to < from, from.max(to), from.abs_diff(to));
        let is_turned = has("head parent", &a.word) && to < from;
        let columns = if is_turned { [to, from] } else { [from, to] };
        pairs.push(((tier, nouns, closeness), naming, columns));
    }
    pairs.retain(|&(.., pair)| pair[0] != pair[1] && !are_in_series(names, pair));
    pairs.sort_unstable();
    Vec::from_iter(pairs.into_iter().map(|(_, naming, pair)| (naming, pair)))
}

fn marks(column: usize, name: &[u8]) -> Vec<Mark> {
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
    let mut words = words(name);
    if column >= MAX_COMPARED_COLUMNS
        || words
            .iter()
            .any(|word| has(ATTRIBUTE_WORDS, word) || has("x y", word))
    {
        words.clear();
    }
    let without = |at| [&words[..at], &words[at + 1..]].concat().concat();
    let ends = (0..words.len()).filter(|&at| is_end_word(&words[at]));
    ends.map(|at| mark(&words[at], without(at), true)).collect()
}

fn naming(a: &Mark, b: &Mark, is_leading: bool) -> Option<Naming> {
    let words = Some((&*a.word, &*b.word));
    let is_in = |list: &str| list.split(' ').any(|pair| pair.split_once('/') == words);
    let are_roles = has(SOURCE_WORDS, &a.word) && has(TARGET_WORDS, &b.word);
    let needs_noun = |mark: &Mark| mark.rest.is_empty() && has("start end 1 2 a b", &mark.word);
    Some(match (a.is_qualified, b.is_qualified) {
        (true, true) if a.rest == b.rest && are_roles => Naming::AkinRoles,
        (true, true) if a.rest == b.rest && is_in(USUAL_PAIRS) => Naming::Akin,
        (true, _) | (_, true) => return None,
        _ if is_leading && is_in("start/end") => Naming::Usual,
        _ if a.rest.is_empty() && b.rest.is_empty() && is_in(LOOSE_PAIRS) => Naming::Loose,
        _ if needs_noun(a) || needs_noun(b) => return None,
        _ if is_in(ROLE_PAIRS) => Naming::Roles,
        _ if are_roles => Naming::MixedRoles,
        _ => is_in(USUAL_PAIRS).then_some(Naming::Usual)?,
    })
}
