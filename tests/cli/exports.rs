//! Files as other tools write them, and the flags that settle their reading.

use crate::support::{Shell, pick};
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub fn export(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/fixtures/exports");
    folder.join(name)
}

#[test]
fn every_expected_row_holds() {
    let (shell, table) = (
        Shell::new(),
        fs::read_to_string(export("expected.tsv")).unwrap(),
    );
    let rows: Vec<Vec<_>> = (table.lines().skip(1).map(|row| row.split('\t').collect())).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let (line, says) = (format!("run --json {}", row[1]), row[6]);
        let arguments = [export(row[0]), "--source".into(), row[2].into()];
        let finished = shell.run_with(&line, &arguments);
        let expected: Value = row[3..6].iter().map(|n| n.parse::<u64>().ok()).collect();
        let is_right = finished.status == Some(0)
            && pick(&finished.json(), "reached max_depth depth_sum") == expected;
        if is_right {
            continue;
        }
        // The file's own name says nothing.
        let messages = finished.stderr.replace(row[0], "");
        let warns = |message: &str| !message.starts_with("note:") && message.contains(says);
        assert!(
            !says.is_empty() && messages.lines().any(warns),
            "{row:?}: {messages}"
        );
        shell
            .run_with(&format!("{line} --strict"), &arguments)
            .fails(1, says);
    }
}

#[test]
fn strict_allows_what_is_only_noted() {
    let line = "run --strict --skip-incomplete --source 1 --json";
    let finished = Shell::new().run_with(line, &[export("apoc-all.csv")]);
    assert_eq!(finished.json()["reached"], 9);
    assert!(
        finished.stderr.contains("note: 11 rows lack an end"),
        "{}",
        finished.stderr
    );
}

#[test]
fn numeric_ids_are_written_as_integers() {
    let shell = Shell::new();
    for (target, stored) in [
        ("-3", "INT64 vertex;"),
        ("18446744073709551615", "(64,false)"),
    ] {
        shell.write("g.csv", format!("from,to\n7.0,{target}\n"));
        let flags = "g.csv --numeric-ids --source 7e0";
        let lines =
            |command: &str| shell.run(&format!("{command} {flags} -o - --output-format jsonl"));
        let last = format!("{{\"vertex\":{target},\"depth\":1,\"parent\":7}}\n");
        assert!(lines("run --parents").text().ends_with(&last));
        assert!(
            lines(&format!("path --parents --target {target}"))
                .text()
                .ends_with(&last)
        );
        assert!(lines("batch").text().starts_with("{\"source\":7,"));

        assert_eq!(
            shell.json(&format!("run {flags} -o out.parquet"))["sources"],
            json!(["7"])
        );
        let file =
            SerializedFileReader::new(File::open(shell.path("out.parquet")).unwrap()).unwrap();
        let mut schema = Vec::new();
        parquet::schema::printer::print_schema(
            &mut schema,
            file.metadata().file_metadata().schema(),
        );
        assert!(String::from_utf8(schema).unwrap().contains(stored));
        let row = file.into_iter().last().unwrap().unwrap();
        assert_eq!(row.to_string(), format!("{{vertex: {target}, depth: 1}}"));
    }
    shell.run("run open:2x2 --numeric-ids").fails(2, "grid");
}

#[test]
fn convert_defuses_its_mapping_unless_asked_not_to() {
    let shell = Shell::new();
    shell.write("g.csv", "from,to\n=1+1,-5\n");
    shell
        .run("convert g.csv plain.mtx --no-defuse-formulas")
        .text();
    let notes = shell.run("convert g.csv safe.mtx").stderr;
    assert!(notes.contains("before 1 id ") && notes.contains("--no-defuse-formulas"));
    assert_eq!(shell.read("plain.mtx.ids.csv"), "vertex,id\n1,-5\n2,=1+1\n");
    assert_eq!(shell.read("safe.mtx.ids.csv"), "vertex,id\n1,-5\n2,'=1+1\n");
}

#[test]
fn a_member_is_chosen_by_its_flag() {
    let finished = Shell::new().run_with("run --member net_coord.mtx", &[export("net.tar.gz")]);
    finished.fails(1, "net.tar.gz:net/net_coord.mtx, line 1");
}
