//! The columns that the caller chose.

use super::names::folded;
use crate::io::{Fault, Parsed, Quoted, Remedy, listed};

/// The caller's choice: names, or numbers from 1.
#[derive(Clone, Debug)]
pub(in crate::io) struct Choice(pub [String; 2]);

impl Choice {
    pub fn needs_header(&self) -> bool {
        (self.0.iter()).any(|column| column.trim().parse::<usize>().is_err())
    }

    /// The chosen columns of a table that has `width` columns and perhaps `names`.
    pub fn resolve(&self, names: &[Vec<u8>], width: usize) -> Parsed<[usize; 2]> {
        let cause = match (self.0.each_ref()).map(|column| find(column.trim(), names, width)) {
            [Ok(from), Ok(to)] if from != to => return Ok([from, to]),
            [Err(cause), _] | [_, Err(cause)] => cause,
            _ => "one column is chosen twice, but an edge needs two".into(),
        };
        Err(Fault::new(cause).advise(Remedy::Columns(None), "takes names, or numbers from 1"))
    }
}

fn find(column: &str, names: &[Vec<u8>], width: usize) -> Result<usize, String> {
    if let Ok(number) = column.parse::<usize>() {
        return (number.checked_sub(1).filter(|&index| index < width))
            .ok_or_else(|| format!("column {number} is chosen, but the columns are 1 to {width}"));
    }
    let wanted = column.as_bytes();
    let is_exact = names.iter().any(|name| name == wanted);
    let is_wanted =
        |&at: &usize| names[at] == wanted || !is_exact && folded(&names[at]) == folded(wanted);
    let (wanted, all) = (Quoted(wanted), listed(names.iter().map(Vec::as_slice)));
    let but = match Vec::from_iter((0..names.len()).filter(is_wanted))[..] {
        [index] => return Ok(index),
        [] if names.is_empty() => "there is no header".into(),
        [] => format!("the columns are {all}"),
        _ => "several have that name".into(),
    };
    Err(format!("the column {wanted} is chosen, but {but}"))
}
