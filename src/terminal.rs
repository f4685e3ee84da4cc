//! Text for people. Ids and file names come from outside, so all of it is escaped here.

use crate::lease::Checked;
use anyhow::{Context, Result};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static ADVISES: AtomicBool = AtomicBool::new(true);

/// Whether a terminal would act on `character`, or reorder text for it, rather than show it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each control character spelt out, as in `\n` or `\u{1b}`.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Standard output, by which every result must leave.
pub fn stdout() -> Checked<Stdout> {
    Checked(io::stdout())
}

/// Prints what `write` gives, and ends the line.
pub fn line_by(
    write: impl FnOnce(&mut BufWriter<Checked<Stdout>>) -> io::Result<()>,
) -> Result<()> {
    let mut stdout = BufWriter::new(stdout());
    (write(&mut stdout).and_then(|()| writeln!(stdout)))
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// Prints one line of a result to standard output.
pub fn line(text: impl Display) -> Result<()> {
    joined(std::iter::once(text.to_string()), "")
}

/// Prints a line of any length to standard output, a part at a time.
pub fn joined(parts: impl Iterator<Item = String>, separator: &str) -> Result<()> {
    let separators = std::iter::once("").chain(std::iter::repeat(separator));
    line_by(|stdout| {
        (separators.zip(parts))
            .try_for_each(|(separator, part)| write!(stdout, "{separator}{}", escape(&part)))
    })
}

/// Prints a labelled line of a summary to standard output.
pub fn field(label: &str, value: impl Display) -> Result<()> {
    line(format_args!("{label:<11}{value}"))
}

/// For a process whose notes and warnings another would give too.
pub fn drop_notes_and_warnings() {
    ADVISES.store(false, Ordering::Relaxed);
}

/// Tells the user of a choice that was made for them.
pub fn note(text: impl Display) {
    advise("note", &text);
}

/// Tells the user that the result may not be what they meant.
pub fn warning(text: impl Display) {
    advise("warning", &text);
}

/// Tells the user why the command failed.
pub fn error(text: impl Display) {
    diagnose("error", &text);
}

fn advise(kind: &str, text: &dyn Display) {
    if ADVISES.load(Ordering::Relaxed) {
        diagnose(kind, text);
    }
}

fn diagnose(kind: &str, text: &dyn Display) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{kind}: {}", escape(&text.to_string()));
}

/// Prints the help, or a complaint about the arguments, which may quote them.
pub fn print_clap(error: &clap::Error) {
    if error.use_stderr() {
        for line in error.render().to_string().split_terminator('\n') {
            let _ = writeln!(io::stderr(), "{}", escape(line));
        }
    } else {
        let _ = error.print();
    }
}
