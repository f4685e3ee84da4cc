//! Files of sources, targets and vertices to avoid.

use crate::support::{Finished, Shell};
use serde_json::json;
use std::io::Write;

fn from(shell: &Shell, graph: &str, list: impl AsRef<[u8]>) -> Finished {
    shell.write("list", list);
    shell.run(&format!("run {graph} --sources-file list --json"))
}

#[test]
fn every_form_of_a_table_gives_the_same_sources() {
    let shell = Shell::new();
    shell.write("g.tsv", "from\tto\nDoe, Jo\t#go\n#go\t7\n7\t=a\n");
    let plain = "7\nDoe, Jo\n#go\n7\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(plain.as_bytes()).unwrap();
    for list in [
        plain.as_bytes(),
        &gzip.finish().unwrap(),
        b"# chosen\nid\n7\n\"Doe, Jo\"\n\n#go\n 7 ",
        b"\xef\xbb\xbfNode;\r\n7;\r\nDoe, Jo;\r\n#go;\r\n7;\r\n",
        b"sep=;\nvertex\n7\nDoe, Jo\n#go\n7\n",
        b"rank,vertex\n1,7\n2,\"Doe, Jo\"\n3,#go\n4,7\n",
        b",0\n0,7\n1,\"Doe, Jo\"\n2,#go\n3,7\n",
        b"\"\",\"x\"\n\"1\",\"7\"\n\"2\",\"Doe, Jo\"\n\"3\",\"#go\"\n\"4\",\"7\"\n",
        b"who\tscore\n7\t0.5\nDoe, Jo\t0.25\n#go\t1\n7\t2\n",
    ] {
        let report = from(&shell, "g.tsv --strict", list).json();
        assert_eq!(
            report["sources"],
            json!(["7", "Doe, Jo", "#go", "7"]),
            "{list:?}"
        );
    }
}

#[test]
fn an_index_of_ids_is_not_passed_over_for_its_values() {
    let shell = Shell::new();
    for list in [
        ",degree\n7,2\n0,3\n",
        ",0\n7,2\n",
        "\"\",\"x\"\n\"7\",2\n\"5\",3\n",
    ] {
        from(&shell, "chain:9", list).fails(1, "column with no name");
    }
    let filtered = from(&shell, "chain:9", ",node\n7,2\n0,3\n").json();
    assert_eq!(filtered["sources"], json!(["2", "3"]));
}

#[test]
fn the_rows_of_a_search_serve_as_any_list() {
    let shell = Shell::new();
    shell.write("g.csv", "from,to\nx,=a\n=a,'=b\n'=b,\"NA\"\n");
    for (graph, reached) in [
        ("g.csv --source =a", json!(["'=b", "=a", "NA"])),
        ("open:2x1 --source 1,0", json!(["0,0", "1,0"])),
        ("chain:2 --source 1", json!(["0", "1"])),
    ] {
        let (name, _) = graph.split_once(' ').unwrap();
        for rows in ["rows.csv", "rows.tsv", "rows.parquet", "rows.jsonl"] {
            shell
                .run(&format!("run {graph} --parents -o {rows}"))
                .text();
            let mut report = shell.json(&format!("run {name} --sources-file {rows}"));
            let sources = report["sources"].as_array_mut().unwrap();
            sources.sort_by_key(|id| id.to_string());
            assert_eq!(report["sources"], reached, "{rows}");
        }
    }
    shell
        .run("run diamond.csv --source d -o tail.parquet")
        .text();
    let avoiding = shell.json("run diamond.csv --source a --avoid-file tail.parquet");
    assert_eq!(avoiding["reached"], 3);
    let pairs = shell.run("pairs diamond.csv --source a --targets-file tail.parquet -o -");
    assert_eq!(pairs.text(), "source,target,depth\na,d,2\na,e,3\n");
    (shell.run("pairs diamond.csv --source a --target e -o asked.jsonl")).text();
    let again = shell.run("pairs diamond.csv --pairs-file asked.jsonl -o -");
    assert_eq!(again.text(), "source,target,depth\na,e,3\n");
}

#[test]
fn a_list_has_the_graphs_encoding_unless_it_is_given_its_own() {
    let shell = Shell::new();
    shell.write("latin.csv", b"from,to\nZo\xeb,a\n");
    shell.write("plain.csv", "from,to\nZoë,a\n");
    let (latin, plain) = (&b"a\nZo\xeb\n"[..], "a\nZoë\n".as_bytes());
    for (graph, list) in [
        ("latin.csv --encoding latin1", latin),
        ("latin.csv --encoding latin1 --list-encoding utf-8", plain),
        ("plain.csv --list-encoding latin1", latin),
    ] {
        assert_eq!(
            from(&shell, graph, list).json()["sources"],
            json!(["a", "Zoë"])
        );
    }
    for (graph, list) in [("plain.csv", latin), ("latin.csv --encoding latin1", plain)] {
        let refused = from(&shell, graph, list);
        refused.fails(1, "line 2");
        refused.fails(1, "--list-encoding");
    }
}

#[test]
fn what_may_be_an_id_is_never_dropped() {
    let shell = Shell::new();
    for (graph, list, cause) in [
        ("diamond.csv", "Staff\na\n", "name the column vertex"),
        ("diamond.csv", "source,target\na,b\n", "any of the columns"),
        ("diamond.csv", "vertex,depth\na,0\n,1\n", "line 3"),
        ("chain:3", "{\"vertex\":1}\n\n{\"depth\":2}\n", "line 3"),
        ("chain:3", "{\"vertex\":1}\n{\"vertex\":2", "line 2"),
        ("chain:3", "{\"vertex\":null}\n", "--skip-incomplete"),
        ("chain:9", "id,station\n1,7\n2,8\n", "any of the columns"),
        (
            "chain:9",
            "paper_id,label\n5,1\n7,0\n",
            "any of the columns",
        ),
        ("chain:9", "id,target\n0,8\n1,7\n", "any of the columns"),
        ("chain:9", "{\"source\":1,\"target\":4}\n", "\"vertex\""),
        (
            "chain:9",
            "\n{\"vertex\":1.0}\n{\"vertex\":1.5}\n",
            "line 3",
        ),
        (
            "chain:9",
            "id,nearest_node\n1,5\n4,7\n",
            "any of the columns",
        ),
        ("chain:9", "{\"id\":5,\"target\":1}\n", "\"vertex\""),
        ("chain:3", "one\n", "line 1"),
        ("chain:3", "x1\n2\n", "line 1"),
        ("chain:30", "l2\n2\n1\n", "\"l2\""),
        ("chain:3", "NA\n1\n", "missing value"),
        ("chain:3", "1,2\n", "\"1,2\""),
    ] {
        from(&shell, graph, list).fails(1, cause);
    }
    let titled = from(&shell, "chain:3", "Depots\n\nvertex\n2\n");
    assert_eq!(titled.json()["sources"], json!(["2"]));
    assert!(titled.stderr.contains("line 1: \"Depots\" is skipped"));
    let series = from(&shell, "chain:3", ",0\n0,2\n1,1\n").json();
    assert_eq!(series["sources"], json!(["2", "1"]));
    for name in ["x", "V1", "col1"] {
        let named = from(&shell, "chain:3", format!("{name}\n2\n")).json();
        assert_eq!(named["sources"], json!(["2"]));
    }
    let floats = from(&shell, "chain:3", "Knoten\n2.0\n1\n").json();
    assert_eq!(floats["sources"], json!(["2", "1"]));
}

#[test]
fn a_count_is_not_taken_for_ids_that_the_graph_lacks() {
    let shell = Shell::new();
    from(&shell, "chain:9", "station,delay\n98,3\n99,3\n").fails(1, "name theirs `vertex`");
    from(&shell, "chain:9", "value,n\n7,1\n8,2\n").fails(1, "name theirs `vertex`");
    from(&shell, "chain:9", "station,count\n98,3\n99,3\n").fails(1, "98");
    for list in ["count,station\n3,7\n3,8\n", "n,degree\n7,1\n8,2\n"] {
        assert_eq!(
            from(&shell, "chain:9", list).json()["sources"],
            json!(["7", "8"])
        );
    }
}
