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
fn our_own_files_read_back_as_the_same_ids() {
    let shell = shell();
    let ids = ["@d", "-1+1", "-1.5", "=e", "'=e", "'tis"];
    let sources = ids.map(|id| format!("--source={id}")).join(" ");
    for name in ["out.csv", "out.tsv", "out.parquet", "out.txt"] {
        for line in [
            "run signs.csv --source @d -o".to_owned(),
            format!("batch signs.csv {sources} -o"),
            format!("bench signs.csv {sources} --save-sources"),
        ] {
            let notes = shell.run(&format!("{line} {name}")).stderr;
            assert!(notes.contains("before 4 ids") || !name.ends_with("sv"));
            let report = shell.json(&format!("run signs.csv --sources-file {name}"));
            assert_eq!(report["sources"], serde_json::json!(ids), "{line} {name}");
        }
    }
    assert_eq!(shell.read("out.txt"), ids.join("\n") + "\n");
}

#[test]
fn our_own_files_are_graphs_though_ids_look_missing_or_like_comments() {
    let shell = Shell::new();
    shell.write("g.csv", "from,to\na,NA\nNA,# x\n# x,#N/A\n#N/A,None\n");
    for name in ["out.csv", "out.tsv"] {
        let flags = "--exact-ids --no-comments --source a --parents -o";
        shell.run(&format!("run g.csv {flags} {name}")).text();
        let flags = "--columns parent,vertex --skip-incomplete --source a";
        let report = shell.json(&format!("run {name} {flags}"));
        assert_eq!([&report["reached"], &report["max_depth"]], [5, 4]);
    }
    shell.write("crawl.csv", "source,target,depth\nNone,a,0\na,b,1\n");
    shell.run("run crawl.csv").fails(1, "missing value");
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
