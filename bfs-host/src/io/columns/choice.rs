//! The columns that the caller chose.

use super::super::Remedy;
use super::super::fault::{Fault, Parsed, Quoted, listed};
use super::names::folded;

/// The caller's choice: names, or numbers from 1.
#[derive(Clone, Debug)]
pub(in crate::io) struct Choice(pub [String; 2]);

impl Choice {
    pub fn needs_header(&self) -> bool {
        self.0
            .iter()
            .any(|column| column.trim().parse::<usize>().is_err())
    }

    /// The chosen columns of a table that has `width` columns and perhaps `names`.
    pub fn resolve(&self, names: &[Vec<u8>], width: usize) -> Parsed<[usize; 2]> {
        let advice =
            |fault: Fault| fault.advise(Remedy::Columns(None), "takes names, or numbers from 1");
        self.find_both(names, width).map_err(advice)
    }

    fn find_both(&self, names: &[Vec<u8>], width: usize) -> Parsed<[usize; 2]> {
        let [from, to] = self
            .0
            .each_ref()
            .map(|column| find(column.trim(), names, width));
        match [from?, to?] {
            [from, to] if from == to => Err(Fault::new(format!(
                "column {} is chosen twice, but an edge needs two different columns",
                from + 1
            ))),
            columns => Ok(columns),
        }
    }
}

fn find(column: &str, names: &[Vec<u8>], width: usize) -> Parsed<usize> {
    if let Ok(number) = column.parse::<usize>() {
        return (number.checked_sub(1).filter(|&index| index < width)).ok_or_else(|| {
            Fault::new(format!(
                "column {number} is chosen, but the columns are 1 to {width}"
            ))
        });
    }
    let wanted = column.as_bytes();
    let matching = |equal: &dyn Fn(&[u8]) -> bool| -> Vec<usize> {
        (0..names.len())
            .filter(|&index| equal(&names[index]))
            .collect()
    };
    let mut found = matching(&|name| name == wanted);
    if found.is_empty() {
        found = matching(&|name| folded(name) == folded(wanted));
    }
    let wanted = Quoted(wanted);
    match found[..] {
        [index] => Ok(index),
        [] if names.is_empty() => Err(Fault::new(format!(
            "the column {wanted} is chosen, but there is no header"
        ))),
        [] => Err(Fault::new(format!(
            "the column {wanted} is chosen, but the columns are {}",
            listed(names.iter().map(Vec::as_slice))
        ))),
        _ => Err(Fault::new(format!("several columns are named {wanted}"))),
    }
}
