use crate::model::{Model, SIZE, lines, product, table, vertex};
use crate::support::{Shell, pick};
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value, json};
use std::fs::File;

on_both_backends!(
    a_list_keeps_its_order_and_repeats,
    a_matrix_goes_source_by_source
);

/// Checks the rows, and then the JSON with paths, in each direction.
fn check(shell: &Shell, asked: &str, pairs: &[[usize; 2]]) {
    let model = Model::write(shell, 50);
    for (flags, model) in [
        ("", model.clone()),
        ("--reverse", model.reversed()),
        ("--undirected --reverse", model.undirected()),
    ] {
        let line = format!("pairs g.csv {asked} {flags} --validate");
        let rows = shell.run(&format!("{line} -o -"));
        assert_eq!(rows.text(), model.distances(pairs, SIZE), "{line}");
        let near = shell.run(&format!("{line} -o - --max-depth 2"));
        assert_eq!(near.text(), model.distances(pairs, 2), "{line}");

        let report = shell.json(&format!("{line} --paths"));
        assert_eq!(report["backend"], shell.backend);
        let found = report["pairs"].as_array().unwrap();
        assert_eq!(found.len(), pairs.len());
        for (found, &pair) in found.iter().zip(pairs) {
            assert_eq!([&found["source"], &found["target"]].map(vertex), pair);
            assert_eq!(found["depth"], json!(model.depth(pair[0], pair[1])));
            model.check_path(pair, &found["path"]);
        }
    }
}

fn a_list_keeps_its_order_and_repeats(shell: &Shell) {
    let mut random = fastrand::Rng::with_seed(1);
    let draw = |_| [random.usize(..SIZE), random.usize(..SIZE)];
    let mut pairs: Vec<_> = (0..300).map(draw).collect();
    pairs.extend([[3, 3], [20, 20], pairs[0], pairs[0]]);
    shell.write("pairs.csv", table(&pairs));
    check(shell, "--pairs-file pairs.csv", &pairs);
}

fn a_matrix_goes_source_by_source(shell: &Shell) {
    let (sources, targets) = ([7, 20, 3, 20], [29, 3, 0, 16, 3, 11, 25]);
    shell.write("sources", lines(sources[1..].iter().copied()));
    shell.write("targets", lines(targets));
    let asked = "--source 7 --sources-file sources --targets-file targets";
    check(shell, asked, &product(&sources, &targets));
}

#[test]
fn the_table_for_people_marks_what_has_no_path() {
    let line = "pairs diamond.csv --source b --target x --target e --paths --reverse";
    let finished = Shell::new().run(line);
    let lines: Vec<_> = finished.text().lines().take(5).collect();
    assert_eq!(
        lines,
        [
            "source  target       depth  path",
            "b       x                2  b <- a <- x",
            "b       e                -  -",
            "",
            "pairs      2",
        ]
    );
}

fn parquet_rows(shell: &Shell, name: &str) -> (usize, Vec<String>) {
    let reader = SerializedFileReader::new(File::open(shell.path(name)).unwrap()).unwrap();
    let rows = reader.get_row_iter(None).unwrap();
    let rows = rows.map(|row| row.unwrap().to_string()).collect();
    (reader.num_row_groups(), rows)
}

#[test]
fn the_ids_of_a_path_stay_apart_in_every_format() {
    let shell = Shell::new();
    shell.write("g.tsv", "from\tto\n007\ta -> b\na -> b\t=c,\"d\n");
    shell.write("p.tsv", "from\tto\n007\t=c,\"d\na -> b\t007\n");
    let write = |name| {
        let line = format!("pairs g.tsv --pairs-file p.tsv --paths -o {name}");
        shell.run(&line).text().to_owned()
    };
    let path = json!(["007", "a -> b", "=c,\"d"]);
    for (name, delimiter) in [("out.csv", b','), ("out.tsv", b'\t')] {
        write(name);
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).from_path(shell.path(name));
        let rows: Vec<_> = reader.unwrap().records().map(Result::unwrap).collect();
        assert_eq!(serde_json::from_str::<Value>(&rows[0][3]).unwrap(), path);
        assert_eq!(rows[1], vec!["a -> b", "007", "", ""]);
    }
    write("out.jsonl");
    let rows = shell.read("out.jsonl");
    let rows = (rows.lines()).map(|row| pick(&serde_json::from_str(row).unwrap(), "depth path"));
    assert!(rows.eq([json!([2, path]), json!([null, null])]));
    write("out.parquet");
    assert_eq!(
        parquet_rows(&shell, "out.parquet").1,
        [
            r#"{source: "007", target: "=c,"d", depth: 2, path: ["007", "a -> b", "=c,"d"]}"#,
            r#"{source: "a -> b", target: "007", depth: null, path: null}"#
        ]
    );
}

#[test]
fn numeric_ids_are_integers_in_a_path_too() {
    let shell = Shell::new();
    shell.write("pairs.csv", "source,target\n2.0,0\n");
    let line = "pairs chain:3 --numeric-ids --pairs-file pairs.csv --paths -o";
    assert_eq!(
        shell.run(&format!("{line} - --output-format jsonl")).text(),
        "{\"source\":2,\"target\":0,\"depth\":2,\"path\":[2,1,0]}\n"
    );
    shell.run(&format!("{line} out.parquet")).text();
    assert_eq!(
        parquet_rows(&shell, "out.parquet").1,
        ["{source: 2, target: 0, depth: 2, path: [2, 1, 0]}"]
    );
}

#[test]
fn long_paths_end_a_row_group_early() {
    let shell = Shell::new();
    shell.write("targets", "99999\n".repeat(7));
    let line = "pairs chain:100000 --source 0 --targets-file targets --paths -o out.parquet";
    shell.run(line).text();
    let (groups, rows) = parquet_rows(&shell, "out.parquet");
    assert_eq!((groups, rows.len()), (2, 7));
    assert!(
        rows.iter()
            .all(|row| row.ends_with(r#""99998", "99999"]}"#))
    );
}
