//! What the names of columns say.

use super::pairs::is_end_word;

/// What the name of an end may be joined to, as in `FromNodeId` or `Person1Id`.
const NOUNS: &str = "index idx id node vertex name label user person protein gene column col";
const WEIGHT_WORDS: &str =
    "weight weights w cost length distance dist duration time km miles minutes value";
/// Words for what an edge has, rather than for what it joins.
pub(super) const ATTRIBUTE_WORDS: &str = "amount at balance bytes capacity cost count date datetime day dist distance duration \
    elo freq frequency hash interaction kind km lat latitude length lng lon longitude month packets pkts \
    predicate price qty quantity rating rel relation relationship score sign stars strength time timestamp ts \
    type units value w weight year";

pub(super) fn has(list: &str, word: &str) -> bool {
    list.contains(word) && list.split([' ', '/']).any(|own| own == word)
}

/// A name in lower case, without spaces and punctuation.
pub(super) fn folded(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name).to_lowercase();
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `name` without the nouns at its ends.
pub(super) fn bare<'a>(mut name: &'a str) -> &'a str {
    let strip = |name: &'a str, noun| name.strip_prefix(noun).or(name.strip_suffix(noun));
    while let Some(rest) = NOUNS.split(' ').find_map(|noun| strip(name, noun)) {
        name = rest;
    }
    name
}

/// A name's words in lower case. Punctuation, a capital or the edge of a number starts one.
pub(super) fn words(name: &[u8]) -> Vec<String> {
    let name: Vec<char> = String::from_utf8_lossy(name).chars().collect();
    let continues = |a: &char, b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = (name.chunk_by(continues)).filter(|word| word[0].is_alphanumeric());
    Vec::from_iter(words.map(|word| String::from_iter(word).to_lowercase()))
}

/// The role and the id space of Neo4j's `:START_ID(Space)`, `name:END_ID`, `_start` and the like.
pub(super) fn neo4j_end(name: &[u8]) -> Option<(&'static str, &[u8])> {
    let at = name.iter().position(|&byte| byte == b'(');
    let (field, space) = name.split_at(at.unwrap_or(name.len()));
    let field = String::from_utf8_lossy(field).to_uppercase();
    let is_it =
        |role: &&str| field == format!("_{role}") || field.ends_with(&format!(":{role}_ID"));
    Some((["START", "END"].into_iter().find(is_it)?, space))
}

/// Whether two columns are only numbered along with a third, as `column1` and `column2` may be.
pub(super) fn are_in_series(names: &[Vec<u8>], pair: [usize; 2]) -> bool {
    let stem = |name: &Vec<u8>| {
        let mut words = words(name);
        let is_mark = |word: &String| word.len() == 1 || word.parse::<u32>().is_ok();
        words.pop_if(|last| is_mark(last)).map(|_| words)
    };
    let own = stem(&names[pair[0]]).filter(|own| !own.is_empty());
    own.is_some() && names.iter().filter(|name| stem(name) == own).count() > 2
}

/// Whether this is a usual name for a column of edges or of vertices.
pub(in crate::io) fn is_column_name(name: &[u8]) -> bool {
    // Every id of a graph is asked, and most are settled here.
    if name.len() > 24 || name.iter().filter(|byte| byte.is_ascii_digit()).count() > 1 {
        return false;
    }
    let whole = folded(name);
    let first = memchr::memchr(b'_', name).map(|end| folded(&name[..end]));
    let is_known = |word| is_end_word(word) || has(ATTRIBUTE_WORDS, word) || has("x y", word);
    is_known(bare(&whole))
        || bare(&whole).is_empty() && !whole.is_empty()
        || first.is_some_and(|word| is_end_word(&word) && !has("1 2 a b", &word))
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
    (words(name).last()).is_some_and(|word| has(ATTRIBUTE_WORDS, word))
}

/// Whether a column of this name may hold row numbers.
pub(in crate::io) fn may_number_rows(name: &[u8]) -> bool {
    let name = folded(name);
    has("id idx index key no nr", &name) || has("edge link row", bare(&name))
}

/// Whether a column of this name holds a weight.
pub(super) fn is_weight(name: &[u8]) -> bool {
    words(name).iter().any(|word| has(WEIGHT_WORDS, word))
}
