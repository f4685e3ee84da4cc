//! Ids that a spreadsheet would run as formulas, and their harmless spelling in CSV and TSV.

use std::borrow::Cow;

use super::text::is_missing;

/// How the headers of the result files and mapping files begin.
const RESULT_HEADERS: [&[&str]; 10] = [
    &["vertex", "depth"],
    &["vertex", "component"],
    &["vertex", "betweenness"],
    &["vertex", "id"],
    &["timed_source"],
    &["path", "vertex", "depth"],
    &["source", "reached", "max_depth"],
    &["source", "vertex", "depth"],
    &["source", "target", "depth"],
    &["source", "target", "betweenness"],
];

/// Puts `'` before an id that a spreadsheet might evaluate: one that starts with `=`, `+`, `-`, `@`,
/// a tab or a line break, and is not a negative number. An id that already looks defused gets
/// another, so that [`restore_formula`] gives every id back.
///
/// ```
/// use bfs_host::io::{defuse_formula, restore_formula};
///
/// assert_eq!(["=1+1", "'=a", "'tis", "-5"].map(defuse_formula), ["'=1+1", "''=a", "'tis", "-5"]);
/// assert_eq!(restore_formula("''=a"), "'=a");
/// ```
pub fn defuse_formula(id: &str) -> Cow<'_, str> {
    match needs_defusing(id) {
        true => format!("'{id}").into(),
        false => id.into(),
    }
}

/// The id that [`defuse_formula`] spells as `field`.
pub fn restore_formula(field: &str) -> &str {
    (field.strip_prefix('\'').filter(|id| needs_defusing(id))).unwrap_or(field)
}

/// Whether a result file has to quote `id`, which would else be read as a missing value or a comment.
///
/// ```
/// assert_eq!(["NA", "# x", "#x"].map(bfs_host::io::needs_quotes), [true, true, false]);
/// ```
pub fn needs_quotes(id: &str) -> bool {
    !id.starts_with(|first: char| first.is_ascii_digit())
        && (is_missing(id.as_bytes())
            || id.starts_with(['#', '%', '/', '`']) && id.contains(char::is_whitespace))
}

/// Whether a table with these column names is one that gpubfs writes, and so has defused ids.
pub fn is_result_header<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let names: Vec<_> = names.into_iter().take(3).collect();
    RESULT_HEADERS.iter().any(|start| names.starts_with(start))
}

fn needs_defusing(id: &str) -> bool {
    let bare = id.trim_start_matches('\'');
    let text = bare.trim_start();
    let is_formula = match text.strip_prefix('-') {
        Some(rest) => !rest.is_empty() && !is_magnitude(rest),
        None => text.starts_with(['=', '+', '@', '＝', '＋', '－', '＠']),
    };
    is_formula || bare.starts_with(['\t', '\r', '\n'])
}

fn is_magnitude(text: &str) -> bool {
    text.starts_with(|first| matches!(first, '0'..='9' | '.')) && text.parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_change_and_numbers_do_not() {
        for id in [
            "=a", "+1", "-a", "-1+1", "-inf", "@a", " =a", "\ta", "\n", "＝a",
        ] {
            assert_eq!(defuse_formula(id), format!("'{id}"));
        }
        for id in ["a=b", "-5", "-1.5", "-.5", "-1e5", "-", "'", "'a", "'-5"] {
            assert_eq!((&*defuse_formula(id), restore_formula(id)), (id, id));
        }
    }

    #[test]
    fn every_id_comes_back() {
        let letters = ["", "'", "=", "-", " ", "\t", "1", "a"];
        for number in 0..letters.len().pow(5) {
            let id: String = (0..5).map(|at| letters[number >> (3 * at) & 7]).collect();
            assert_eq!(restore_formula(&defuse_formula(&id)), id);
        }
    }
}
