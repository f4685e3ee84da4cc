//! Ids that a spreadsheet would run.

use crate::support::Shell;

/// A chain from `a`, and its ids as CSV and TSV spell them.
const SIGNS: &str = "from,to\na,+b\n+b,-c\n-c,@d\n@d,-1+1\n-1+1,-1.5\n-1.5,=e\n=e,'=e\n'=e,'tis\n";
const DEFUSED: [&str; 9] = [
    "a", "'+b", "'-c", "'@d", "'-1+1", "-1.5", "'=e", "''=e", "'tis",
];

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("signs.csv", SIGNS);
    shell
}

fn first_column(rows: &str) -> Vec<&str> {
    let cells = rows
        .lines()
        .map(|row| row.split([',', '\t']).next().unwrap());
    cells.skip(1).collect()
}

#[test]
fn csv_and_tsv_are_defused_and_a_note_counts_each_id_once() {
    let shell = shell();
    for flags in [
        "--parents",
        "--output-format tsv",
        "--no-defuse-formulas --defuse-formulas",
    ] {
        let finished = shell.run(&format!("run signs.csv --source a -o - {flags}"));
        assert_eq!(first_column(finished.text()), DEFUSED);
        for part in [
            "before 6 ids",
            "--no-defuse-formulas",
            "Parquet and JSON Lines",
        ] {
            assert!(finished.stderr.contains(part), "{}", finished.stderr);
        }
    }
    for line in [
        "path signs.csv --source @d --target =e",
        "pairs signs.csv --source @d --target =e",
        "batch signs.csv --source =e",
        "batch signs.csv --source @d --depths",
        "components signs.csv",
    ] {
        assert!(
            shell.run(&format!("{line} -o -")).text().contains("'=e,"),
            "{line}"
        );
    }
}

#[test]
fn saved_sources_are_defused_where_a_spreadsheet_would_open_them() {
    let shell = Shell::new();
    shell.write("g.csv", "from,to\n=a,\"b,=c\"\n\"b,=c\",=a\n");
    for (name, flag, saved) in [
        ("out.csv", "", "'=a\n\"b,=c\"\n"),
        ("out.csv", "--no-defuse-formulas", "=a\n\"b,=c\"\n"),
        ("out.tsv", "", "'=a\nb,=c\n"),
        ("out.txt", "", "=a\nb,=c\n"),
    ] {
        let line = format!("bench g.csv --source =a --source b,=c --save-sources {name} {flag}");
        let notes = shell.run(&line).stderr;
        assert_eq!(shell.read(name), saved);
        assert_eq!(notes.contains("before 1 id "), saved.starts_with('\''));
    }
}

#[test]
fn other_formats_and_the_flag_keep_ids_exact() {
    let shell = shell();
    for (flags, row) in [
        ("--no-defuse-formulas", "\n+b,1\n"),
        ("--output-format jsonl", "{\"vertex\":\"+b\""),
        ("--output-format graphalytics", "+b 1\n"),
    ] {
        let finished = shell.run(&format!("run signs.csv --source a -o - {flags}"));
        assert!(finished.text().contains(row) && !finished.text().contains("'+"));
        assert_eq!(finished.stderr, "");
    }
    assert_eq!(shell.run("run diamond.csv --source a -o -").stderr, "");
}
