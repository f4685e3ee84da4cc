//! A column that says which way each row leads.

use super::Outline;
use super::names::folded;
use super::values::{Kind, Values};
use crate::io::{Fault, Load, Parsed, Quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Leads {
    Forward,
    Backward,
    BothWays,
}

/// How the column says it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Code {
    /// Words about something else, until a row says `Directed` or `Undirected`.
    Types,
    /// Those two as in Gephi's `Type`, other words such as `both`, or arrows.
    Ways,
    /// True where a row leads one way, as in `directed` or OpenStreetMap's `oneway`.
    IsOneWay,
    /// True where it leads both ways, as in GTFS's `is_bidirectional`.
    IsTwoWay,
}

#[derive(Clone, Copy)]
pub(in crate::io) struct DirectionColumn {
    pub column: usize,
    code: Code,
    /// The caller has said whether edges lead both ways, so only their order is heeded.
    is_overridden: bool,
    /// A comment has said that they do, which holds where the column has other words.
    pub is_undirected: bool,
}

fn is_one_of(value: &[u8], words: &[&str]) -> bool {
    (words.iter()).any(|word| word.as_bytes().eq_ignore_ascii_case(value))
}

fn is_kind(value: &[u8]) -> bool {
    is_one_of(value, &["directed", "undirected"])
}

pub(in crate::io) fn arrow(value: &[u8]) -> Option<Leads> {
    match value {
        b"->" | b"-->" | b"=>" | b"\xe2\x86\x92" => Some(Leads::Forward),
        b"<-" | b"<--" | b"<=" | b"\xe2\x86\x90" => Some(Leads::Backward),
        b"--" | b"---" | b"<->" | b"<-->" | b"<=>" | b"\xe2\x86\x94" => Some(Leads::BothWays),
        _ => None,
    }
}

impl Outline<'_> {
    /// The column beside the `ends` that is most surely about direction. A list has none.
    pub(super) fn direction(&self, ends: [usize; 2], load: &Load) -> Option<DirectionColumn> {
        let is_overridden = load.options.direction.is_some();
        let columns = (self.beside(ends).filter(|_| !load.is_list())).filter_map(|at| {
            let values = self.values(at);
            let column = DirectionColumn::of(at, self.name(at), &values, is_overridden)?;
            Some((column.rank(&values), column))
        });
        (columns.min_by_key(|&(rank, _)| rank)).map(|(_, column)| column)
    }
}

impl DirectionColumn {
    /// The column of this name and these first values, if it is about direction.
    pub fn of(column: usize, name: &[u8], values: &Values, is_overridden: bool) -> Option<Self> {
        // Neo4j puts a type after the name.
        let name = folded(name.strip_suffix(b":boolean").unwrap_or(name));
        let is_type = (["type", "kind", "direction", "directed"].iter()).any(|w| name.ends_with(w));
        let is_mutual = |value| name.ends_with("type") && is_one_of(value, &["mutual"]);
        // In a later column, `--` is as often a placeholder.
        let is_pointed =
            |value: &[u8]| arrow(value).is_some() && !is_one_of(value, &["--", "---", "<=", "=>"]);
        let has_arrows = column == 1 || values.iter().any(is_pointed);
        let is_way =
            |value| is_kind(value) || is_mutual(value) || has_arrows && arrow(value).is_some();
        let code = match name.strip_prefix("is").unwrap_or(&name) {
            "directed" | "oneway" | "unidirectional" => Code::IsOneWay,
            "undirected" | "bidirectional" | "bidirected" | "twoway" | "bothways" => Code::IsTwoWay,
            "direction" | "edgedirection" | "directionality" | "dir" => Code::Ways,
            _ if values.kind.is_some_and(|kind| kind != Kind::Text) => return None,
            _ if values.kind.is_some() && values.iter().all(is_way) => Code::Ways,
            _ if (is_type || name.contains("direct")) && values.iter().any(is_kind) => Code::Ways,
            _ if is_type && !is_overridden => Code::Types,
            _ => return None,
        };
        Some(Self {
            column,
            code,
            is_overridden,
            is_undirected: false,
        })
    }

    /// The least of these is heeded: a column whose first `values` can only be about direction, and
    /// then one that turns some rows.
    fn rank(&self, values: &Values) -> [bool; 3] {
        let is_forward = |value| matches!(self.leads(value), Ok(Leads::Forward));
        // A relation may be mutual, and still be listed one way.
        let is_way = |value| {
            is_kind(value)
                || arrow(value).is_some()
                || !is_forward(value) && !is_one_of(value, &["mutual"])
        };
        let is_plain =
            matches!(self.code, Code::IsOneWay | Code::IsTwoWay) || values.iter().any(is_way);
        [
            !is_plain,
            values.iter().all(is_forward),
            self.code == Code::Types,
        ]
    }

    pub fn leads(self, value: &[u8]) -> Parsed<Leads> {
        use {Code::*, Leads::*};
        let is = |words: &[&str]| is_one_of(value, words);
        let is_true = || is(&["1", "true", "t", "yes", "y", "1.0"]);
        let is_false = || is(&["0", "false", "f", "no", "n", "0.0"]);
        let leads = match self.code {
            IsOneWay if is_true() => Some(Forward),
            IsOneWay if is_false() => Some(BothWays),
            IsTwoWay if is_true() => Some(BothWays),
            IsTwoWay if is_false() => Some(Forward),
            _ if is(&["directed", "forward", "one-way", "oneway"]) => Some(Forward),
            _ if is(&["undirected"]) => Some(BothWays),
            Ways if is(&["mutual", "bidirectional", "both"]) => Some(BothWays),
            Ways if is(&["bi-directional", "both ways"]) => Some(BothWays),
            Ways if is(&["two-way", "two way", "twoway", "two_way"]) => Some(BothWays),
            // These may turn the row, or only describe it.
            Ways if is(&["backward", "backwards", "reverse", "reversed"]) => None,
            Ways if is(&["in", "inbound", "incoming"]) => None,
            Ways if arrow(value).is_some() => arrow(value),
            Types | Ways if self.is_undirected => Some(BothWays),
            Types | Ways => Some(Forward),
            IsOneWay if value == b"-1" => Some(Backward),
            _ => None,
        };
        match leads {
            None | Some(BothWays) if self.is_overridden => Ok(Forward),
            _ => leads.ok_or_else(|| Self::unclear(value)),
        }
    }

    fn unclear(value: &[u8]) -> Fault {
        let cause = format!(
            "the direction {} leaves open which way the edge leads",
            Quoted(value)
        );
        Fault::new(cause).advise_direction()
    }
}
