//! What a list names and the graph lacks: an error, or with `--skip-absent` a note.

use crate::report::units::{Count, counted};
use crate::terminal;
use anyhow::{Result, bail};
use std::collections::HashSet;
use std::fmt::Display;

/// A message names this many, and counts the rest.
const SHOWN: usize = 5;

/// The absent things of one list. A repeated one counts once.
#[derive(Default)]
pub(super) struct Absent {
    names: HashSet<String>,
    /// The first few, each with its place.
    shown: Vec<String>,
    first_cause: Option<String>,
}

impl Absent {
    pub fn record(&mut self, name: String, place: impl Display, cause: impl Display) {
        if self.shown.len() < SHOWN && !self.names.contains(&name) {
            self.shown.push(format!("{name} ({place})"));
            self.first_cause
                .get_or_insert_with(|| format!("{place}: {cause}"));
        }
        self.names.insert(name);
    }

    /// Fails if anything is absent, unless it `skips` them and the list has something left.
    pub fn settle(self, noun: &str, skips: bool, has_others: bool) -> Result<()> {
        let Some(mut message) = self.first_cause else {
            return Ok(());
        };
        let count = self.names.len();
        let [one, many] = ["", "s"].map(|ending| format!("absent {noun}{ending}"));
        let all = counted(count as u64, &one, &many);
        let rest = match count - self.shown.len() {
            0 => String::new(),
            rest => format!(" and {} more", Count(rest as u64)),
        };
        if skips && has_others {
            let shown = self.shown.join(", ");
            terminal::note(format_args!("skipping {all}: {shown}{rest}"));
            return Ok(());
        }
        if count > 1 {
            let others = self.shown[1..].join(", ");
            message += &format!("; it is one of {all}, with {others}{rest}");
        }
        bail!(match (skips, has_others) {
            (true, _) => format!("{message}; --skip-absent would leave nothing"),
            (_, true) => format!("{message}; --skip-absent goes on without absent {noun}s"),
            _ => message,
        })
    }
}
