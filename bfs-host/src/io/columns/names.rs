//! What the names of columns say.

use std::collections::HashSet;

use super::MAX_COMPARED_COLUMNS;

/// Words that say which end is which, wherever their columns stand.
const SOURCE_WORDS: &str =
    "source src from origin start sender subject subj quelle origen origem источник";
const TARGET_WORDS: &str = "target destination dest dst tgt trg to end sink receiver recipient \
    object obj ziel destino cible цель";
/// Those that belong together. The first are the surest.
const ROLE_PAIRS: &str = "source/target source/destination source/dest src/dst src/dest src/tgt \
    from/to origin/destination origin/dest sender/receiver sender/recipient subject/object subj/obj";
/// What such a word may be joined to, as in `FromNodeId` or `Person1Id`.
const NOUNS: [&str; 13] = [
    "index", "idx", "id", "node", "vertex", "name", "label", "user", "person", "protein", "gene",
    "column", "col",
];
/// Other usual names of a source and a target.
const DIRECTED_PAIRS: &str = "u/v i/j row/col row/column sender/receiver sender/recipient \
    follower/followee follower/followed caller/callee citing/cited ego/alter";
/// Usual names of the two ends that leave the direction to the order of the columns.
const PLAIN_PAIRS: &str = "head/tail parent/child";
/// Marks that number a noun, as in `node1` and `node2`.
const NUMBERED_PAIRS: &str = "1/2 a/b";
/// Names that belong together, whether they are the ends, a span or a position.
const LOOSE_PAIRS: &str = "start/end a/b x/y";
const WEIGHT_WORDS: &str =
    "weight weights w cost length distance dist duration time km miles minutes value";
/// Words for what an edge has, rather than for what it joins.
const ATTRIBUTE_WORDS: &str = "amount at capacity cost count date datetime day dist distance duration \
    freq frequency hash interaction kind km lat latitude length lng lon longitude month predicate \
    price qty quantity rating rel relation relationship score sign stars strength time timestamp ts \
    type units value w weight x y year";

pub(super) fn has(list: &str, word: &str) -> bool {
    list.contains(word) && list.split([' ', '/']).any(|own| own == word)
}

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(' ').filter_map(|pair| pair.split_once('/'))
}

/// A name in lower case, without spaces and punctuation.
pub(super) fn folded(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name).to_lowercase();
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `name` without the nouns at its ends.
fn bare(mut name: &str) -> &str {
    while let Some(rest) =
        (NOUNS.iter()).find_map(|noun| name.strip_prefix(noun).or(name.strip_suffix(noun)))
    {
        name = rest;
    }
    name
}

/// A name's words in lower case. Punctuation, a capital or the edge of a number starts one.
fn words(name: &[u8]) -> Vec<String> {
    let name: Vec<char> = String::from_utf8_lossy(name).chars().collect();
    let continues = |a: &char, b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    (name.chunk_by(continues))
        .filter(|word| word[0].is_alphanumeric())
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

/// The role and the id space of Neo4j's `:START_ID(Space)`, `name:END_ID`, `_start` and the like.
pub(super) fn neo4j_end(name: &[u8]) -> Option<(&'static str, &[u8])> {
    let at = name.iter().position(|&byte| byte == b'(');
    let (field, space) = name.split_at(at.unwrap_or(name.len()));
    let field = field.to_ascii_lowercase();
    if field == b"_start" || field.ends_with(b":start_id") {
        Some(("source", space))
    } else {
        (field == b"_end" || field.ends_with(b":end_id")).then_some(("target", space))
    }
}

/// The column that is called `word`, or else the first that is called so with a noun.
fn position(folded_names: &[String], word: &str) -> Option<usize> {
    // Alone, these are as often times, or name any two columns.
    let needs_noun = has("start end", word) || has(NUMBERED_PAIRS, word);
    let has_noun = |name: &String| name != word && bare(name) == word;
    let exact = folded_names.iter().position(|name| name == word);
    (exact.filter(|_| !needs_noun)).or_else(|| folded_names.iter().position(has_noun))
}

/// The columns that are called `from` and `to`, if possible with the same noun.
fn positions(folded_names: &[String], (from, to): (&str, &str)) -> Option<[usize; 2]> {
    let [source, target] = [position(folded_names, from)?, position(folded_names, to)?];
    let twin = folded_names[source].replacen(from, to, 1);
    Some([
        source,
        folded_names
            .iter()
            .position(|name| *name == twin)
            .unwrap_or(target),
    ])
}

/// The columns whose names mean "source" and "target".
pub(in crate::io) fn by_role(names: &[Vec<u8>]) -> Option<[usize; 2]> {
    let role = |name: &Vec<u8>| Some(neo4j_end(name)?.0);
    let declared = |wanted| names.iter().position(|name| role(name) == Some(wanted));
    if let (Some(source), Some(target)) = (declared("source"), declared("target")) {
        return Some([source, target]);
    }
    let names: Vec<_> = names.iter().map(|name| folded(name)).collect();
    // A `source` may also say where a row came from, and a `target` may be a class to predict.
    let closeness = |&[from, to]: &[usize; 2]| (to < from, from.max(to), from.abs_diff(to));
    let both = |words| positions(&names, words);
    let mut found = Vec::from_iter(pairs(ROLE_PAIRS).filter_map(both));
    if let Some(&[source, target]) = found.first() {
        found.retain(|pair| pair[0] == source || pair[1] == target);
    } else {
        let any = SOURCE_WORDS
            .split(' ')
            .filter(|from| position(&names, from).is_some());
        found.extend(any.flat_map(|from| {
            TARGET_WORDS
                .split(' ')
                .filter_map(move |to| both((from, to)))
        }));
    }
    found.into_iter().min_by_key(closeness)
}

/// The columns that have a usual pair of names, such as `u` and `v`, or `node1` and `node2`.
pub(in crate::io) fn usual_pair(names: &[impl AsRef<[u8]>]) -> Option<[usize; 2]> {
    let names: Vec<_> = names.iter().map(|name| folded(name.as_ref())).collect();
    let both = |words| positions(&names, words);
    let in_order = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
    (pairs(DIRECTED_PAIRS).find_map(both))
        .or_else(|| pairs(PLAIN_PAIRS).find_map(both).map(in_order))
        .or_else(|| pairs(NUMBERED_PAIRS).find_map(both))
        .or((names == ["start", "end"]).then_some([0, 1]))
        .or((names == ["end", "start"]).then_some([1, 0]))
}

/// The columns whose names differ only as a pair's do, as `from_account` and `to_account`.
pub(super) fn akin_pairs(names: &[Vec<u8>]) -> impl Iterator<Item = [usize; 2]> {
    let names = names.iter().take(MAX_COMPARED_COLUMNS);
    let names: Vec<_> = names.map(|name| words(name)).collect();
    let is_pair = |from: &str, to: &str| {
        has(SOURCE_WORDS, from) && has(TARGET_WORDS, to)
            || (pairs(DIRECTED_PAIRS).chain(pairs(NUMBERED_PAIRS))).any(|own| own == (from, to))
    };
    // Beside addresses, a port is no harbour.
    let has_ips = names.iter().flatten().any(|word| word == "ip");
    let is_attribute = move |word: &String| has(ATTRIBUTE_WORDS, word) || has_ips && word == "port";
    let count = names.len();
    let are_akin = move |&[from, to]: &[usize; 2]| {
        let (from, to) = (&names[from], &names[to]);
        let unequal = Vec::from_iter(from.iter().zip(to).filter(|(a, b)| a != b));
        from.len() == to.len()
            && from.len() > 1
            && matches!(unequal[..], [(a, b)] if is_pair(a, b))
            && !from.iter().any(is_attribute)
    };
    (0..count)
        .flat_map(|later| (0..later).flat_map(move |first| [[first, later], [later, first]]))
        .filter(are_akin)
}

/// Columns whose names belong together, and of which only one is among the `ends`.
pub(super) fn pair_split_by(ends: [usize; 2], names: &[Vec<u8>]) -> Option<[usize; 2]> {
    let find = |word| names.iter().position(|name| folded(name) == word);
    (pairs(LOOSE_PAIRS).filter_map(|(a, b)| Some([find(a)?, find(b)?])))
        .find(|[a, b]| ends.contains(a) != ends.contains(b))
}

/// Whether two columns have one name, to which pandas adds `.1` the second time.
/// Whether two columns have one name, to which pandas adds `.1` the second time.
pub(super) fn has_twins(names: &[Vec<u8>]) -> bool {
    let mut stems = names
        .iter()
        .map(|name| name.strip_suffix(b".1").unwrap_or(name));
    let mut seen = HashSet::new();
    stems.any(|stem| !stem.is_empty() && !seen.insert(stem))
}

/// Whether two columns are only numbered along with a third, as `column1` and `column2` may be.
pub(super) fn are_in_series(names: &[Vec<u8>], pair: [usize; 2]) -> bool {
    let stem = |name: &Vec<u8>| {
        let mut words = words(name);
        let is_mark = |word: &String| word.len() == 1 || word.parse::<u32>().is_ok();
        words.pop_if(|last| is_mark(last)).map(|_| words)
    };
    stem(&names[pair[0]]).is_some_and(|own| {
        let is_sibling = |name: &&Vec<u8>| stem(name).as_ref() == Some(&own);
        !own.is_empty() && names.iter().filter(is_sibling).count() > 2
    })
}

/// Whether two of the first names differ only in their role, as `from_city` and `to_city` do.
pub(in crate::io) fn has_akin_roles(names: &[Vec<u8>]) -> bool {
    akin_pairs(&names[..names.len().min(8)]).any(|[from, _]| has_source_word(&names[from]))
}

pub(super) fn has_source_word(name: &[u8]) -> bool {
    words(name).iter().any(|word| has(SOURCE_WORDS, word))
}

pub(super) fn is_role(word: &str) -> bool {
    ([SOURCE_WORDS, TARGET_WORDS, DIRECTED_PAIRS, PLAIN_PAIRS].iter()).any(|list| has(list, word))
}

/// Whether this is a usual name for a column of edges or of vertices.
pub(in crate::io) fn is_column_name(name: &[u8]) -> bool {
    // Every id of a graph is asked, and most are settled here.
    if name.len() > 24 || name.iter().filter(|byte| byte.is_ascii_digit()).count() > 1 {
        return false;
    }
    let whole = folded(name);
    let (word, first) = (
        bare(&whole),
        memchr::memchr(b'_', name).map(|end| &name[..end]),
    );
    let is_listed = is_role(word) || has(NUMBERED_PAIRS, word) || has(ATTRIBUTE_WORDS, word);
    is_listed || word.is_empty() && !whole.is_empty() || first.is_some_and(|w| is_role(&folded(w)))
}

/// Whether a name is one of a series of `ids`, as `node1` is beside `node3`, and `u` beside `w`.
pub(in crate::io) fn has_kin<'a>(name: &[u8], mut ids: impl Iterator<Item = &'a [u8]>) -> bool {
    let stem = &name[..name.len() - 1];
    let is_mark = |mark: &[u8]| match mark {
        [letter] if letter.is_ascii_alphabetic() => true,
        _ => !stem.is_empty() && !mark.iter().any(u8::is_ascii_alphabetic),
    };
    ids.any(|id| id.strip_prefix(stem).is_some_and(is_mark))
}

/// Whether a column of this name holds something about an edge, such as its weight or its time.
pub(super) fn is_attribute(name: &[u8]) -> bool {
    // Alone, `x` and `y` are as often the ends.
    (words(name).last()).is_some_and(|word| !has("x y", word) && has(ATTRIBUTE_WORDS, word))
}

/// Whether a column of this name may hold row numbers.
pub(in crate::io) fn may_number_rows(name: &[u8]) -> bool {
    let name = folded(name);
    has("id idx index key no nr", &name) || has("edge link row", bare(&name))
}

/// Whether these start a table of vertices, as Gephi's `Id` and `Label` do.
pub(super) fn are_of_vertices([first, second]: [&[u8]; 2]) -> bool {
    folded(first) == "id" && has("label name", &folded(second))
}

/// Whether a column of this name holds a number about a vertex, and never its id.
pub(super) fn is_measure(name: &[u8]) -> bool {
    has("count degree freq rank score weight", &folded(name))
}

/// Whether a column of this name holds a weight.
pub(super) fn is_weight(name: &[u8]) -> bool {
    words(name).iter().any(|word| has(WEIGHT_WORDS, word))
}

/// Whether this is a usual name for a list of vertices, as `id`, `node_id` and `sources` are.
pub(in crate::io) fn names_vertices(name: &[u8]) -> bool {
    let name = folded(name);
    let word = match bare(&name) {
        _ if name.is_empty() || may_number_rows(name.as_bytes()) && name != "id" => return false,
        "vertices" => "",
        word => word.strip_suffix('s').unwrap_or(word),
    };
    bare(word).is_empty() || has("seed root avoid source src target dst", bare(word))
}
