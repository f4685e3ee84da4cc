//! What the comments above a table declare: its direction, and the number of its edges.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::io::text::Lines;
use crate::io::{Fault, Load, Parsed, Remedy};

#[derive(Default)]
pub(super) struct Declarations {
    pub is_undirected: bool,
    /// The line and the count of SNAP's `# Nodes: 7115 Edges: 103689`.
    edges: Option<(u64, u64)>,
}

const SYNONYMS: [&str; 4] = ["non-directed", "nondirected", "un-directed", "not directed"];
/// Statements that the graph is undirected, as against sentences that have the word.
const UNDIRECTED: &str = r"(?x)
    ^ ((an?|simple|connected|random|(un)?weighted),?\s+)* (undirected|symmetric)
        ( \s*($|[,.;(]) | \s+((un)?weighted|graph|network|edges|edge.?list|links)\b )
    | (^|\b(this|file|line|row)\s+(is|contains|holds|describes|represents|lists)\s+)
        ((an?|one|simple|connected|(un)?weighted),?\s+)* undirected
        (,?\s+[\w-]+){0,2}? \s+(graph|network|edges?|edgelist|links?)\b
    | ([:,(]|^(edge.?list|edges|adjacency\slist)\s+(of|for)) \s* (an?\s+)? undirected \s+(graph|network|edge.?list)\b
    | ^ sym(\s+\w+)?$ | ^ matrixmarket.*\s(skew-)?symmetric$
    | (^|([.;:]|\bthat)\s) ((this|the|all)\s+)? (\w+\s+)? (this|graph|network|edges|links)
        \s+(is|are|(should|must)\sbe) (\s(treated|read|interpreted|considered)(\sas)?)?
        \s+(an?\s+|\w+\sand\s)? undirected\b
    | \b(type|kind|direction|graph|network|edges|edgedefault|directedness) \W?\s*[:=]\s*\W? undirected (\s+graph)? \W*($|[,;])
    | (\b|_)undirected \W?\s*[:=]\s*(true|yes|1)\b | (\b|_)directed \W?\s*[:=]\s*(false|no|0)\b
    | ([(,:]|\s-)\s*undirected\s*($|[,)]) | edges:\s*[\d,]+\s+undirected$";
/// Statements that it is directed, or that are about another graph or a few edges. They outweigh those.
const DIRECTED: &str = r"(?x)
    ^ (an?\s+)? directed \s*($|[,.;(]|\s(graph|network))
    | (\b|_)directed \W?\s*[:=]\s*(true|yes|1)\b | (\b(is|are)\s+(an?\s+)?|[:=]\s*)directed\b
    | ^ (undirected|symmetric) [^,.;:(]* \b(were|was|removed|dropped|converted|version\s+[a-z]+|available|twice)\b
    | \bundirected [\w\s]* [:=]\s* (see\b|(false|no|0)$) | \bundirected.*\boriented\b
    | \b(undirected|symmetric) \s+(edges|links) \s*[:=]\s* (\d|none)
    | \b((original|underlying)\b[^,.;(]*|(from|source|see|also):\s*(an?\s+)?) undirected";
/// Any other sentence about an undirected graph leaves a doubt, unless a word shows that it is another.
const MENTIONED: &str = r"(^|\s)undirected( \S+)? (graph|network)\b";
const OTHER: &str = r"\b(directed|not?|never|if|may|can(not)?|could|would|use|to|on|from|see|than|unlike|original|underlying)\b|n't";

impl Declarations {
    pub fn above(text: &[u8], first_row: u64, load: &Load) -> Parsed<Self> {
        /// Bounds the time that the patterns take.
        const SEARCHED: usize = 1000;
        static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
            let counts = r"^(?:(?:un)?directed graph\W+)?((?:nodes|vertices):\s*[\d,]+[\s;]+)?edges:\s*(\d[\d,]*)";
            [UNDIRECTED, DIRECTED, MENTIONED, OTHER, counts]
                .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
        });
        let (mut declared, mut is_directed, mut unclear) = (Self::default(), false, None);
        let lines = (1..first_row).zip(Lines::new(text)).take(SEARCHED);
        for (number, line) in lines {
            let line = String::from_utf8_lossy(&line[..line.len().min(SEARCHED)]).to_lowercase();
            let respell = |line: String, word| line.replace(word, "undirected");
            let line = SYNONYMS.into_iter().fold(line, respell);
            // A spreadsheet adds empty cells to a comment.
            let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
            let line = line.trim_end_matches([' ', '\t', ',', ';', '"']);
            if line.contains("direct") || line.contains("sym") || line.contains("edges:") {
                let [undirected, directed, mentioned, other, counts] = &*PATTERNS;
                declared.is_undirected |= undirected.is_match(line) && !directed.is_match(line);
                if mentioned.is_match(line) && !directed.is_match(line) && !other.is_match(line) {
                    unclear.get_or_insert(number);
                }
                is_directed |= line.starts_with("directed") && directed.is_match(line);
                let count = counts.captures(line).map(|found| found[2].replace(',', ""));
                let count = count.and_then(|count| Some((number, count.parse().ok()?)));
                declared.edges = declared.edges.or(count);
            }
        }
        declared.is_undirected &= !is_directed;
        let is_settled = declared.is_undirected
            || is_directed
            || load.options.direction.is_some()
            || load.is_list();
        unclear
            .filter(|_| !is_settled)
            .map_or(Ok(declared), |line| {
                Err(Fault::at(
                    line,
                    "the comment may or may not mean that this graph is undirected",
                )
                .advise_direction())
            })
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
