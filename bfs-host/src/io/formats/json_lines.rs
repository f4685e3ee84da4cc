//! A list of ids in JSON Lines, with the keys that gpubfs writes.

use itertools::Itertools;
use serde_json::{Map, Value};

use crate::io::columns::names_vertices;
use crate::io::ids::{Id, Numbering, PendingEdges};
use crate::io::rows::{Claims, IdRows, IdRule, Tally};
use crate::io::text::{Blocks, Lines, trim};
use crate::io::{Fault, Load, Parsed, Source};

pub(in crate::io) fn recognises(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"{\"")
}

pub(in crate::io) fn read(source: Source, load: &Load) -> Parsed<IdRows> {
    let keys = match load.is_single {
        true => ["vertex"; 2],
        false => ["source", "target"],
    };
    let (numbering, rule) = (Numbering::of_table(load), IdRule::new(load, false));
    let read_block = |lines: &mut Lines| {
        let (mut edges, mut tally) = (numbering.block(), Tally::default());
        while let Some(line) = lines.find(|line| !trim(line).is_empty()) {
            let on_line = |fault: Fault| fault.on_line(lines.number());
            let [from, to] = ids(line, keys).map_err(on_line)?;
            if from.is_empty() || to.is_empty() {
                rule.allow_missing(b"", String::new).map_err(on_line)?;
                tally.incomplete += 1;
            } else {
                edges.push(Id::spelt(from.as_bytes()), Id::spelt(to.as_bytes()));
                tally.add_lines(lines.number()..lines.number() + 1);
            }
        }
        Ok((numbering.admit(edges)?, tally))
    };
    let (mut edges, mut tally) = (PendingEdges::default(), Tally::default());
    Blocks::new(source).parse(read_block, |(more, later), lines_before| {
        tally.append(later, lines_before);
        edges.append(more)
    })?;
    IdRows::new(numbering, edges, tally, Claims::default())
}

/// The values of the `keys`. A null is empty.
fn ids(line: &[u8], keys: [&str; 2]) -> Parsed<[String; 2]> {
    let row: Map<_, _> = serde_json::from_slice(trim(line)).unwrap_or_default();
    let id = |key: &str| {
        match row
            .get(key)
            .or_else(|| renamed_vertex(&row).filter(|_| key == "vertex"))
        {
            Some(Value::String(id)) => Ok(id.clone()),
            Some(Value::Number(id)) if !id.is_f64() => Ok(id.to_string()),
            // A longer float may have been rounded.
            Some(Value::Number(id))
                if let Some(whole) = id.to_string().strip_suffix(".0")
                    && whole.len() < 16 =>
            {
                Ok(whole.into())
            }
            Some(Value::Null) => Ok(String::new()),
            _ => {
                let wanted = format!("a JSON object whose {key:?} is text or an integer");
                Err(Fault::expected(wanted, Some(line)))
            }
        }
    };
    Ok([id(keys[0])?, id(keys[1])?])
}

/// A vertex may also stand alone under another name, or be the source in a row of a batch.
fn renamed_vertex(row: &Map<String, Value>) -> Option<&Value> {
    match row.iter().exactly_one() {
        Ok((key, id)) => (key == "timed_source" || names_vertices(key.as_bytes())).then_some(id),
        Err(_) => row.get("reached").and(row.get("source")),
    }
}
