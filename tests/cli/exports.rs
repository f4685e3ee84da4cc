//! Files as other tools write them, and the flags that settle their reading.

use crate::support::Shell;
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::json;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/fixtures")
}

pub fn export(name: &str) -> PathBuf {
    fixtures().join("exports").join(name)
}

/// Checks the `count` rows of the `expected.tsv` in `folder`.
fn assert_rows_hold(folder: &str, count: usize) {
    let (shell, folder) = (Shell::new(), fixtures().join(folder));
    let mut table = csv::ReaderBuilder::new();
    let table = table
        .delimiter(b'\t')
        .from_path(folder.join("expected.tsv"));
    let rows: Result<Vec<HashMap<String, String>>, _> = table.unwrap().deserialize().collect();
    let mut rows = rows.unwrap();
    assert_eq!(rows.len(), count);
    rows.retain_mut(|row| {
        let mut arguments = vec![folder.join(&row["file"])];
        if !row["source"].is_empty() {
            arguments.extend(["--source", &row["source"]].map(PathBuf::from));
        }
        let finished = shell.run_with(&format!("run --json {}", row["flags"]), &arguments);
        let is_right = |key: &str| match row.get(key).map_or("", String::as_str) {
            "" => key == "arcs",
            expected => finished.json()[key].as_u64() == expected.parse().ok(),
        };
        // The file's own path says nothing.
        let message = finished.stderr.replace(arguments[0].to_str().unwrap(), "");
        let holds = match (finished.status, &*row["or_refuses"]) {
            (Some(0), _) => {
                ["reached", "max_depth", "depth_sum", "arcs"].map(is_right) == [true; 4]
            }
            (status, cause) => status == Some(1) && !cause.is_empty() && message.contains(cause),
        };
        row.insert("found".into(), message + &finished.stdout);
        !holds
    });
    assert!(rows.is_empty(), "{rows:#?}");
}

#[test]
fn exports_are_read_rightly_or_refused() {
    assert_rows_hold("exports", 43);
}

#[test]
fn no_default_gives_another_graph() {
    assert_rows_hold("defaults", 58);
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
fn a_separator_is_named_by_its_flag() {
    let shell = Shell::new();
    shell.write("g.txt", "u;a p\nu;a q\n");
    shell.run("info g.txt").fails(1, "--separator");
    for (separator, source) in [("space", "u;a"), (";", "u")] {
        let report = shell.json(&format!(
            "run g.txt --separator {separator} --source {source}"
        ));
        assert_eq!(report["reached"], 3);
    }
    shell
        .run("info g.txt --separator comma")
        .fails(2, "tab, space");
    shell
        .run("info chain:3 --separator tab")
        .fails(2, "generator");
}

#[test]
fn a_member_is_chosen_by_its_flag() {
    let finished = Shell::new().run_with("run --member net_coord.mtx", &[export("net.tar.gz")]);
    finished.fails(1, "net.tar.gz:net/net_coord.mtx, line 1");
}
