//! Tells comments from ids that merely begin like one, and reads what opening comments declare.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Separator;
use crate::io::text::{Lines, is_missing_word, is_number, is_space, trim};
use crate::io::{Fault, Parsed, Quoted, Remedy};

/// How a line begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    None,
    /// `# text`, or a code fence.
    Spaced,
    /// `#text`.
    Joined,
}

pub(super) fn begins_like_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..])
}

impl Mark {
    pub fn of(line: &[u8], separator: Separator) -> Self {
        let empty_first_field = separator == Separator::TAB && line.starts_with(b"\t");
        let line = trim(line);
        if line.starts_with(b"```") && !line.iter().any(|&byte| separator.matches(byte)) {
            return Self::Spaced;
        }
        if empty_first_field || !begins_like_comment(line) {
            return Self::None;
        }
        let separates = |byte: u8| separator != Separator::SPACES && byte == separator.0;
        match (line.iter()).find(|&&byte| !byte.is_ascii_punctuation() || separates(byte)) {
            Some(&byte) if !is_space(byte) || separates(byte) => Self::Joined,
            _ => Self::Spaced,
        }
    }
}

/// What is known of a table's marked lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentRule {
    /// The caller's word on whether they are comments.
    Stated(bool),
    /// Some ids begin with a mark.
    BeginIds,
    /// The table is a list, and no id of its graph begins so.
    AmongKnownIds,
    AmongNumbers,
    AmongNames,
}

impl CommentRule {
    /// Judges a marked `line`. If it has the shape of a row, `row` is its first field and last end.
    pub fn is_comment(self, line: &[u8], at: Separator, row: Option<[&[u8]; 2]>) -> Parsed<bool> {
        let is_spaced = Mark::of(line, at) == Mark::Spaced;
        match (self, row) {
            (Self::Stated(stated), _) => Ok(stated),
            (_, Some([first, _])) if is_missing_word(first) => Ok(false),
            (Self::BeginIds, _) if !is_spaced => Ok(false),
            (_, None) | (Self::AmongKnownIds, _) => Ok(true),
            _ if is_spaced && (at.matches(b' ') || at == Separator::LINE) => Ok(true),
            _ if is_spaced && at.is_prose(line) => Ok(true),
            // `#src dst` and `#nodes 2` are remarks, but `#1 2` may be a row.
            (Self::AmongNumbers, Some([first, last]))
                if is_spaced || !is_number(last) || at.matches(b' ') && !is_number(&first[1..]) =>
            {
                Ok(true)
            }
            _ => {
                let line = Quoted(line);
                let cause = format!("{line} begins like a comment, but has the shape of a row");
                let fault = Fault::new(cause).advise(Remedy::Comments(true), "skips such lines");
                Err(fault.advise(Remedy::Comments(false), "reads them as rows"))
            }
        }
    }
}

/// What the lines above a table's data declare.
#[derive(Default)]
pub(super) struct Declarations {
    pub is_undirected: bool,
    /// The line and the count of SNAP's `# Nodes: 7115 Edges: 103689`.
    edges: Option<(u64, u64)>,
}

const SYNONYMS: [&str; 4] = ["non-directed", "nondirected", "un-directed", "not directed"];
/// Statements that the graph is undirected, as against sentences that have the word.
const UNDIRECTED: &str = r"(?x)
    ^ ((an?|simple|connected|(un)?weighted),?\s+)* (undirected|symmetric)
        ( \s*($|[,.;(]) | \s+((un)?weighted|graph|network|edges|edge.?list|links)\b )
    | (^|\b(this|file|line|row)\s+(is|contains|holds|describes|represents|lists)\s+)
        ((an?|one|simple|connected|(un)?weighted),?\s+)* undirected
        (,?\s+[\w-]+){0,2}? \s+(graph|network|edges?|edgelist|links?)\b
    | :\s* (an?\s+)? undirected \s+(graph|network|edge.?list)\b
    | ^ sym(\s+\w+)?$ | ^ matrixmarket.*\s(skew-)?symmetric$
    | (^|[.;]\s) ((this|the|all)\s+)? (\w+\s+)? (this|graph|network|edges|links) \s+(is|are)\s+(an?\s+)? undirected\b
    | \b(type|kind|direction|graph|network|edges|edgedefault) \W?\s*[:=]\s*\W? undirected (\s+graph)? \W*($|[,;])
    | (\b|_)undirected \W?\s*[:=]\s*(true|yes|1)\b | (\b|_)directed \W?\s*[:=]\s*(false|no|0)\b
    | [(,]\s*undirected\s*($|[,)])";
/// Statements that it is directed, or that are about another graph. They outweigh those.
const DIRECTED: &str = r"(?x)
    ^ (an?\s+)? directed \s*($|[,.;(]|\s(graph|network))
    | (\b|_)directed \W?\s*[:=]\s*(true|yes|1)\b | \b(is|are)\s+(an?\s+)?directed\b
    | ^ (undirected|symmetric) [^,.;:(]* \b(were|was|removed|dropped|converted|version|available|twice)\b
    | \bundirected [\w\s]* [:=]\s* (see\b|(false|no|0)$) | \bundirected.*\boriented\b
    | \b((original|underlying)\b[^,.;(]*|(from|source|see|also):\s*(an?\s+)?) undirected";

impl Declarations {
    pub fn above(text: &[u8], first_row: u64) -> Self {
        /// Bounds the time that the patterns take.
        const SEARCHED: usize = 1000;
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            let counts = r"^((?:nodes|vertices):\s*[\d,]+[\s;]+)?edges:\s*(\d[\d,]*)";
            [UNDIRECTED, DIRECTED, counts]
                .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
        });
        let (mut declared, mut is_directed) = (Self::default(), false);
        let lines = (1..first_row).zip(Lines::new(text)).take(SEARCHED);
        for (number, line) in lines {
            let line = String::from_utf8_lossy(&line[..line.len().min(SEARCHED)]).to_lowercase();
            let respell = |line: String, word| line.replace(word, "undirected");
            let line = SYNONYMS.into_iter().fold(line, respell);
            // A spreadsheet adds empty cells to a comment.
            let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
            let line = line.trim_end_matches([' ', '\t', ',', ';', '"']);
            if line.contains("direct") || line.contains("sym") || line.contains("edges:") {
                let [undirected, directed, counts] = &*PATTERNS;
                declared.is_undirected |= undirected.is_match(line) && !directed.is_match(line);
                is_directed |= line.starts_with("directed") && directed.is_match(line);
                let count = counts.captures(line).map(|found| found[2].replace(',', ""));
                let count = count.and_then(|count| Some((number, count.parse().ok()?)));
                declared.edges = declared.edges.or(count);
            }
        }
        declared.is_undirected &= !is_directed;
        declared
    }

    pub fn refuse_fewer_edges(&self, count: u64) -> Parsed<()> {
        let Some((line, edges)) = self.edges.filter(|&(_, edges)| edges > count) else {
            return Ok(());
        };
        let cause = format!("the comment counts {edges} edges, but the file has {count}");
        let fault = Fault::at(line, cause).hint("it may be truncated");
        Err(fault.advise(Remedy::Partial, "reads what there is"))
    }
}
