//! Finds the columns whose names make a pair, as `source` and `target` do.

use itertools::Itertools;

use super::MAX_COMPARED_COLUMNS;
use super::names::{ATTRIBUTE_WORDS, are_in_series, bare, folded, has, neo4j_end, words};
use crate::io::text::is_number;

/// Words that say which end is which, wherever their columns stand.
const SOURCE_WORDS: &str = "source src from origin orig start sender";
const TARGET_WORDS: &str = "target destination dest dst tgt trg to end sink receiver recipient";
/// Those that belong together. `START` and `END` stand for Neo4j's names.
const ROLE_PAIRS: &str = "START/END source/target source/destination source/dest src/dst src/dest \
    src/tgt from/to origin/destination origin/dest sender/receiver sender/recipient subject/object subj/obj \
    start/end orig/dest saddr/daddr exporter/importer source/sink source/cible quelle/ziel origen/destino origem/destino источник/цель";
/// Other usual names of the ends.
const USUAL_PAIRS: &str = "u/v i/j row/col row/column follower/followee follower/followed \
    caller/callee citing/cited ego/alter head/tail parent/child 1/2 a/b";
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

pub(super) fn is_end_word(word: &str) -> bool {
    ([TARGET_WORDS, ROLE_PAIRS, USUAL_PAIRS].iter()).any(|list| has(list, word))
}

/// The pairs among `names`: the surest first, then ids before labels, and then from the left.
pub(in crate::io) fn named_pairs(names: &[Vec<u8>]) -> Vec<(Naming, [usize; 2])> {
    use Naming::*;
    let all = Vec::from_iter(names.iter().map(|name| folded(name)));
    let is_index = |name: &&String| name.is_empty() || *name == "unnamed0";
    let first = all.iter().take_while(is_index).count();
    let marks = (0..names.len()).flat_map(|at| std::iter::repeat(at).zip(marks(at, &names[at])));
    let mut marks = Vec::from_iter(marks.take(4 * MAX_COMPARED_COLUMNS));
    // Beside addresses, a port is no harbour.
    let has_ips = (marks.iter()).any(|(_, [_, rest])| has("ip addr address ipaddress", rest));
    marks.retain(|(_, [_, rest])| !(has_ips && rest == "port"));
    let mut pairs = Vec::new();
    for (start, end) in marks.iter().cartesian_product(&marks) {
        let (&(from, [ref a, ref rest]), &(to, [ref b, ref other])) = (start, end);
        let is_in = |list: &str| (list.split(' ')).any(|own| own.split_once('/') == Some((a, b)));
        let [role, usual, loose] = [ROLE_PAIRS, USUAL_PAIRS, LOOSE_PAIRS].map(is_in);
        let are_roles = role || has(SOURCE_WORDS, a) && has(TARGET_WORDS, b);
        let lacks_noun = |word, rest: &str| rest.is_empty() && has("start end 1 2 a b", word);
        let is_qualified = !bare(rest).is_empty() || !bare(other).is_empty();
        let naming = match (is_qualified, rest == other) {
            (true, true) if are_roles => AkinRoles,
            (true, true) if usual => Akin,
            (_, true) if rest.is_empty() && role && loose && from + to == 2 * first + 1 => Usual,
            (_, true) if rest.is_empty() && loose => Loose,
            _ if is_qualified || lacks_noun(a, rest) || lacks_noun(b, other) => continue,
            _ if are_roles && !role && from > to + 1 => Akin,
            _ if are_roles => Roles,
            _ if usual => Usual,
            _ => continue,
        };
        let has_id = !rest.is_empty() && all.contains(&format!("{}id", all[from]));
        let are_labels = rest.ends_with("name") || rest.ends_with("label") || has_id;
        let flaws = [!role && !usual, rest != other, are_labels, to < from];
        let place = (from.max(to), a != "src", from.abs_diff(to));
        let is_turned = has("head parent", a) && to < from;
        let pair = if is_turned { [to, from] } else { [from, to] };
        pairs.push((naming.max(Usual), flaws, place, naming, pair));
    }
    pairs.retain(|&(.., pair)| pair[0] != pair[1] && !are_in_series(names, pair));
    pairs.sort_unstable();
    Vec::from_iter(pairs.into_iter().map(|(.., naming, pair)| (naming, pair)))
}

/// Each word of a `name` that may mark its `column` as an end, and the name without that word.
fn marks(column: usize, name: &[u8]) -> Vec<[String; 2]> {
    let whole = neo4j_end(name).map_or_else(|| folded(name), |(role, _)| role.into());
    let is_mark = |word: &&str| is_end_word(word) || has(LOOSE_PAIRS, word);
    let mut words = words(name);
    // `srcip` has no break between its words. Far from the start, `FROMHN` is as often a range.
    let glued = ("src dst from to".split(' ')).find(|word| whole.starts_with(word));
    if is_number(name) || words.len() > MAX_COMPARED_COLUMNS {
        return Vec::new();
    } else if let Some(word) = [&whole, bare(&whole)].into_iter().find(is_mark) {
        return vec![[word.into(), whole.replacen(word, "", 1)]];
    } else if let Some(word) = glued.filter(|_| words.len() == 1 && column < 2) {
        words = vec![word.into(), whole[word.len()..].into()];
    }
    let is_attribute = |word: &String| has(ATTRIBUTE_WORDS, word) || has("x y", word);
    let may_be_end = column < MAX_COMPARED_COLUMNS && !words.iter().any(is_attribute);
    let without = |at| [&words[..at], &words[at + 1..]].concat().concat();
    let ends = (0..words.len()).filter(|&at| may_be_end && is_end_word(&words[at]));
    ends.map(|at| [words[at].clone(), without(at)]).collect()
}
