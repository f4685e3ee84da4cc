use crate::support::{Finished, Shell, finish};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use std::fs::File;

/// A chain of ids that each need some care.
const AWKWARD: &str = "from,to\n007,\"a,\"\"b\"\"\"\n\"a,\"\"b\"\"\",=1+1\n=1+1,-5\n-5,\"t\tab\"\n";

fn written(name: &str, flags: &str) -> Shell {
    let shell = Shell::new();
    shell.write("awkward.csv", AWKWARD);
    shell
        .run(&format!(
            "run awkward.csv --source 007 --output {name} {flags}"
        ))
        .text();
    shell
}

#[test]
fn csv_and_tsv_quote_what_they_must() {
    assert_eq!(
        written("out.csv", "").read("out.csv"),
        "vertex,depth\n007,0\n\"a,\"\"b\"\"\",1\n'=1+1,2\n-5,3\nt\tab,4\n"
    );
    assert_eq!(
        written("OUT.TSV", "").read("OUT.TSV"),
        "vertex\tdepth\n007\t0\n\"a,\"\"b\"\"\"\t1\n'=1+1\t2\n-5\t3\n\"t\tab\"\t4\n"
    );
}

#[test]
fn json_lines_keep_ids_as_text() {
    assert_eq!(
        written("out.jsonl", "--parents --max-depth 1").read("out.jsonl"),
        r#"{"vertex":"007","depth":0,"parent":"007"}
{"vertex":"a,\"b\"","depth":1,"parent":"007"}
"#
    );
}

#[test]
fn parquet_keeps_ids_as_text_across_row_groups() {
    let read = |shell: Shell| {
        let reader =
            SerializedFileReader::new(File::open(shell.path("out.parquet")).unwrap()).unwrap();
        let groups = reader.num_row_groups();
        let last_group = reader.get_row_group(groups - 1).unwrap();
        let rows = last_group.get_row_iter(None).unwrap().map(Result::unwrap);
        let rows: Vec<_> = rows
            .map(|row| {
                format!(
                    "{} {}",
                    row.get_string(0).unwrap(),
                    row.get_long(1).unwrap()
                )
            })
            .collect();
        (groups, reader.metadata().file_metadata().num_rows(), rows)
    };
    assert_eq!(
        read(written("out.parquet", "")).2,
        ["007 0", "a,\"b\" 1", "=1+1 2", "-5 3", "t\tab 4"]
    );

    let shell = Shell::new();
    shell.run("run star:262145 --output out.parquet").text();
    assert_eq!(read(shell), (2, 262_145, vec!["262144 1".to_owned()]));
}

#[test]
fn graphalytics_lists_every_vertex() {
    let shell = Shell::new();
    let finished =
        shell.run("run chain:3 --source 2 --max-depth 1 -o - --output-format graphalytics");
    assert_eq!(finished.text(), "0 9223372036854775807\n1 1\n2 0\n");
}

#[test]
fn an_unknown_extension_gets_csv_and_a_note() {
    let shell = Shell::new();
    let finished = shell.run("run chain:1 --source 0 --output out.dat");
    assert!(finished.stderr.contains("as CSV"), "{}", finished.stderr);
    assert_eq!(shell.read("out.dat"), "vertex,depth\n0,0\n");
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let shell = written("out.csv", "");
    let before = (shell.files(), shell.read("out.csv"));
    shell
        .run("run diamond.csv --source nobody -o out.csv")
        .fails(1, "nobody");
    shell
        .run("run diamond.csv --source nobody -o new.parquet")
        .fails(1, "nobody");
    shell
        .run("run diamond.csv --source nobody -o -")
        .fails(1, "nobody");
    // This fails with some rows already written.
    shell
        .run("run awkward.csv -o out.csv --output-format graphalytics")
        .fails(1, "white space");
    shell
        .run("run diamond.csv -o absent/out.csv")
        .fails(1, "absent/out.csv: there is no such folder");
    shell
        .run("run diamond.csv -o absent/")
        .fails(1, "is a directory");
    shell.run("run diamond.csv -o .").fails(1, "cannot write .");
    assert_eq!((shell.files(), shell.read("out.csv")), before);
}

#[test]
fn the_name_of_another_format_is_refused() {
    let shell = Shell::new();
    for (name, remedy) in [
        ("x.xlsx", ".csv"),
        ("X.XLS", ".csv"),
        ("x.feather", ".parquet"),
        ("x.json", ".jsonl"),
        ("x.csv.lz4", "compressor"),
        ("x.mtx", "convert"),
    ] {
        shell
            .run(&format!("run chain:2 -o {name}"))
            .fails(2, remedy);
    }
    assert_eq!(shell.files(), ["diamond.csv"]);
    shell
        .run("run chain:1 -o x.json --output-format jsonl")
        .text();
    assert_eq!(shell.read("x.json"), "{\"vertex\":\"0\",\"depth\":0}\n");
}

#[test]
fn every_summary_says_how_the_graph_was_read() {
    let shell = Shell::new();
    for (graph, word) in [
        ("diamond.csv", " directed"),
        ("diamond.csv --undirected", " undirected"),
    ] {
        for command in [
            "run",
            "path --source a --target e",
            "path --source a --target y",
            "path --source a --target e --all -o out.csv",
            "pairs --source a --target e",
            "batch --all",
            "batch --all -o out.csv",
            "components",
            "info --backend cpu",
        ] {
            let line = format!("{command} {graph}");
            assert!(shell.run(&line).text().contains(word), "{line}");
            assert_eq!(shell.json(&line)["directed"], word == " directed", "{line}");
        }
        let line = format!("convert {graph} out.gbfs");
        assert!(shell.run(&line).text().contains(word));
        assert_eq!(shell.json(&line)["directed"], word == " directed");
        let bench = shell.json(&format!("bench {graph}"));
        assert_eq!(bench["results"][0]["directed"], word == " directed");
    }
    assert!(shell.run("diameter chain:3").text().contains(" undirected"));
    for line in ["diameter chain:3", "graph500 --scale 2"] {
        assert_eq!(shell.json(line)["directed"], false, "{line}");
    }
}

/// `gpubfs` on `threads` threads, with its rows on standard output.
fn on_threads(shell: &Shell, threads: u32, line: &str) -> Finished {
    let mut command = shell.command(&format!("{line} --output -"));
    finish(command.env("RAYON_NUM_THREADS", threads.to_string()), b"")
}

#[test]
fn many_rows_keep_their_order_on_any_number_of_threads() {
    const LEAVES: u32 = 55_000;
    let leaves = |row: fn(u32) -> String| (1..=LEAVES).map(row).collect::<String>();
    let json = |leaf| format!("{{\"vertex\":\"{leaf}\",\"depth\":1}}\n");
    let cases = [
        (
            "run --parents",
            "vertex,depth,parent\n0,0,0\n".to_owned() + &leaves(|leaf| format!("{leaf},1,0\n")),
        ),
        (
            "run --output-format jsonl",
            "{\"vertex\":\"0\",\"depth\":0}\n".to_owned() + &leaves(json),
        ),
        (
            "run --output-format graphalytics",
            "0 0\n".to_owned() + &leaves(|leaf| format!("{leaf} 1\n")),
        ),
        (
            "batch --depths --source 0",
            "source,vertex,depth\n".to_owned()
                + &("0,0,0\n".to_owned() + &leaves(|leaf| format!("0,{leaf},1\n"))).repeat(2),
        ),
    ];
    let shell = Shell::new();
    for (command, expected) in cases {
        for threads in [1, 3] {
            let line = format!("{command} star:{} --source 0", LEAVES + 1);
            let is_expected = on_threads(&shell, threads, &line).text() == expected;
            assert!(is_expected, "{line} on {threads} threads");
        }
    }
}

#[test]
fn a_very_long_row_keeps_its_place_among_many() {
    // As a parent, this id makes the rows in the middle too long to be held in memory.
    let long = "x".repeat(3000);
    let (mut edges, mut rows) = (String::new(), String::new());
    for (parent, depth, children) in [
        ("0", 1, 1..5000),
        (&long, 2, 5000..9000),
        ("5000", 3, 9000..20_000),
    ] {
        let last = (depth == 1).then(|| long.clone());
        for child in children.map(|child| child.to_string()).chain(last) {
            edges += &format!("{parent},{child}\n");
            rows += &format!("{child},{depth},{parent}\n");
        }
    }
    let shell = Shell::new();
    shell.write("tree.csv", format!("from,to\n{edges}"));
    shell
        .run("run tree.csv --exact-ids --source 0 --parents -o out.csv")
        .text();
    assert!(shell.read("out.csv") == format!("vertex,depth,parent\n0,0,0\n{rows}"));
}

#[test]
fn of_many_rows_the_first_that_cannot_be_written_is_reported() {
    let id = |leaf| match leaf {
        5000 | 9000 => format!("v{leaf:05} x"),
        _ => format!("v{leaf:05}"),
    };
    let edges: String = (0..10_000)
        .map(|leaf| format!("a,{}\n", id(leaf)))
        .collect();
    let shell = Shell::new();
    shell.write("star.csv", format!("from,to\n{edges}"));
    let finished = on_threads(
        &shell,
        3,
        "run star.csv --source a --output-format graphalytics",
    );
    assert_eq!(finished.status, Some(1));
    assert!(
        finished.stderr.contains("\"v05000 x\""),
        "{}",
        finished.stderr
    );
    assert!(finished.stdout.ends_with("\nv04999 1\n"));
}

#[test]
fn parquet_groups_are_full_and_in_order_across_the_searches_of_a_batch() {
    const GROUP: i64 = 1 << 18;
    const VERTICES: i64 = 2 * GROUP + 5;
    let shell = Shell::new();
    let line = format!("batch star:{VERTICES} --source 0 --source 0 --depths --numeric-ids");
    shell.run(&format!("{line} -o out.parquet")).text();
    let reader = SerializedFileReader::new(File::open(shell.path("out.parquet")).unwrap()).unwrap();
    let groups = reader.metadata().row_groups().iter();
    let sizes: Vec<_> = groups.map(|group| group.num_rows()).collect();
    assert_eq!(sizes, [GROUP, GROUP, GROUP, GROUP, 10]);
    let vertices = reader
        .into_iter()
        .map(|row| row.unwrap().get_long(1).unwrap());
    assert!(vertices.eq((0..VERTICES).chain(0..VERTICES)));
}
