//! A column that says which way each row leads.

use super::names::folded;
use super::values::{Kind, Values};
use crate::io::{Fault, Parsed, Quoted};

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
    /// `Directed` and `Undirected`, as in Gephi's `Type`, or arrows.
    Kinds,
    /// Those, and `both`.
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

pub(in crate::io) fn arrow(value: &[u8]) -> Option<Leads> {
    match value {
        b"->" | b"-->" | b"=>" | b"\xe2\x86\x92" => Some(Leads::Forward),
        b"<-" | b"<--" | b"<=" | b"\xe2\x86\x90" => Some(Leads::Backward),
        b"--" | b"---" | b"<->" | b"<-->" | b"<=>" | b"\xe2\x86\x94" => Some(Leads::BothWays),
        _ => None,
    }
}

impl DirectionColumn {
    /// The column of this name and these first values, if it is about direction.
    pub(super) fn of(
        column: usize,
        name: &[u8],
        values: &Values,
        is_overridden: bool,
    ) -> Option<Self> {
        let name = folded(name);
        let is_kind = |value: &[u8]| is_one_of(value, &["directed", "undirected"]);
        let all =
            |holds: &dyn Fn(&[u8]) -> bool| values.kind().is_some() && values.iter().all(holds);
        let code = match name.strip_prefix("is").unwrap_or(&name) {
            _ if values.iter().any(is_kind) && name.contains("direct") => Code::Ways,
            "directed" | "oneway" | "unidirectional" => Code::IsOneWay,
            "undirected" | "bidirectional" | "bidirected" | "twoway" | "bothways" => Code::IsTwoWay,
            "direction" | "edgedirection" | "directionality" | "dir" => Code::Ways,
            "type" | "edgetype"
                if values.iter().any(is_kind) || all(&|value| is_one_of(value, &["mutual"])) =>
            {
                Code::Kinds
            }
            // In a later column, `--` is as often a placeholder.
            _ if all(&|value| is_kind(value) || column == 1 && arrow(value).is_some()) => {
                Code::Kinds
            }
            _ if is_overridden || values.kind().is_some_and(|kind| kind != Kind::Text) => {
                return None;
            }
            "kind" => Code::Types,
            _ if (["type", "direction", "directed"].iter()).any(|word| name.ends_with(word)) => {
                Code::Types
            }
            _ => return None,
        };
        Some(Self {
            column,
            code,
            is_overridden,
            is_undirected: false,
        })
    }

    /// Whether its first values say nothing about direction.
    pub(super) fn is_silent(&self) -> bool {
        self.code == Code::Types
    }

    pub fn leads(self, value: &[u8]) -> Parsed<Leads> {
        use {Code::*, Leads::*};
        let is = |words: &[&str]| is_one_of(value, words);
        let is_true = || is(&["1", "true", "t", "yes", "y", "1.0"]);
        let is_false = || is(&["0", "false", "f", "no", "n", "0.0"]);
        let unsaid = if self.is_undirected {
            BothWays
        } else {
            Forward
        };
        let leads = match self.code {
            Types | Kinds | Ways if is(&["directed", "forward", "one-way", "oneway"]) => Forward,
            Types if is(&["undirected"]) => BothWays,
            Types => unsaid,
            Kinds | Ways if is(&["undirected", "mutual", "bidirectional"]) => BothWays,
            Ways if is(&["both", "two-way", "twoway", "two_way"]) => BothWays,
            // These may turn the row, or only describe it.
            Ways if is(&["backward", "backwards", "reverse"]) => return self.unclear(value),
            Kinds | Ways => arrow(value).unwrap_or(unsaid),
            IsOneWay if value == b"-1" => Backward,
            IsOneWay if is_true() => Forward,
            IsOneWay if is_false() => BothWays,
            IsTwoWay if is_true() => BothWays,
            IsTwoWay if is_false() => Forward,
            _ => return self.unclear(value),
        };
        Ok(match leads {
            BothWays if self.is_overridden => Forward,
            _ => leads,
        })
    }

    fn unclear(self, value: &[u8]) -> Parsed<Leads> {
        if self.is_overridden {
            return Ok(Leads::Forward);
        }
        let (column, value) = (self.column + 1, Quoted(value));
        let cause =
            format!("column {column} gives each edge's direction, but {value} leaves it open");
        Err(Fault::new(cause).advise_direction())
    }
}
