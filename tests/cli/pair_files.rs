//! The ways in which a file of pairs may be written.

use crate::support::{Finished, Shell, finish};
use std::io::Write;

const ROWS: &str = "source,target,depth\nx,e,4\nb,b,0\ne,a,\nx,e,4\n";

fn pairs(shell: &Shell, graph: &str, contents: impl AsRef<[u8]>) -> Finished {
    shell.write("pairs", contents);
    shell.run(&format!("pairs {graph} --pairs-file pairs -o -"))
}

#[test]
fn every_form_of_an_edge_list_gives_the_same_rows() {
    let shell = Shell::new();
    let plain = "x,e\nb,b\ne,a\nx,e\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(plain.as_bytes()).unwrap();
    let marked = format!("\u{feff}from,to\n{plain}");
    for contents in [
        plain.into(),
        gzip.finish().unwrap(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "# my pairs\nx e\n\nb  b\n# more\ne a\nx e".into(),
        "Source;Target\r\n\"x\";\"e\"\r\nb; b\r\ne;a\r\nx;e\r\n".into(),
        ",source,target\n0,x,e\n1,b,b\n2,e,a\n3,x,e\n".into(),
        "why\tto\tfrom\n1\te\tx\n2\tb\tb\n3\ta\te\n4\te\tx\n".into(),
        ROWS.as_bytes().to_vec(),
    ] {
        let finished = pairs(&shell, "diamond.csv --strict", &contents);
        assert_eq!(finished.text(), ROWS, "{contents:?}");
        assert!(!finished.stderr.contains("--"), "{}", finished.stderr);
    }
    let mut piped = shell.command("pairs diamond.csv --pairs-file - -o -");
    assert_eq!(finish(&mut piped, plain.as_bytes()).text(), ROWS);
}

#[test]
fn many_blocks_of_text_and_of_parquet_keep_their_order() {
    let shell = Shell::new();
    // Small and large integers, and text, are each numbered in a way of their own.
    let ids = ["1", "99999999999", "2", "z"];
    shell.write("g.csv", "from,to\n1,99999999999\n99999999999,2\n2,z\n");
    let mut random = fastrand::Rng::with_seed(3);
    let mut expected = "source,target,depth\n".to_owned();
    for _ in 0..300_000 {
        let [from, to] = [random.usize(..4), random.usize(..4)];
        let depth = to.checked_sub(from).map_or("".into(), |d| d.to_string());
        expected += &format!("{},{},{depth}\n", ids[from], ids[to]);
    }
    assert!(pairs(&shell, "g.csv", &expected).text() == expected);
    let line = "pairs g.csv --pairs-file pairs -o out.parquet";
    shell.run(line).text();
    let again = shell.run("pairs g.csv --pairs-file out.parquet -o -");
    assert!(again.text() == expected);
}

#[test]
fn no_pair_is_taken_for_a_header_or_a_count() {
    let shell = Shell::new();
    shell.write("names.csv", "from,to\nu,v\nv,1\n1,2\n");
    for (graph, contents, rows) in [
        ("names.csv", "u,v\n", "u,v,1\n"),
        ("names.csv", "v,u\n1,2\n", "v,u,\n1,2,1\n"),
        // As a graph, this is a triangle in the format of METIS.
        (
            "chain:9",
            "3 3\n2 3\n1 3\n1 2\n",
            "3,3,0\n2,3,1\n1,3,2\n1,2,1\n",
        ),
        (
            "chain:9",
            "3 4\n0 1\n0 2\n1 2\n2 0\n",
            "3,4,1\n0,1,1\n0,2,2\n1,2,1\n2,0,2\n",
        ),
    ] {
        let finished = pairs(&shell, graph, contents);
        assert_eq!(finished.text(), format!("source,target,depth\n{rows}"));
        assert_eq!(finished.stderr, "");
    }
}

#[test]
fn our_own_header_is_one_though_its_names_are_ids() {
    let shell = Shell::new();
    shell.write("flow.csv", "from,to\nsource,a\na,target\n");
    let rows = "source,target,depth\nsource,target,2\nsource,a,1\n";
    assert_eq!(pairs(&shell, "flow.csv", rows).text(), rows);
}

#[test]
fn cells_may_be_quoted_or_set_apart_by_another_separator() {
    let shell = Shell::new();
    for contents in ["\"0,0\",\"3,2\"", "0,0 3,2", "0,0;3,2", "0, 0\t3, 2"] {
        assert_eq!(
            pairs(&shell, "open:4x4", contents).text(),
            "source,target,depth\n\"0,0\",\"3,2\",5\n"
        );
    }
}

#[test]
fn absent_ids_are_named_or_their_pairs_are_skipped() {
    let shell = Shell::new();
    let contents = "from,to\nx,e\nx,p\nb,b\nq,p\ne,a\nx,e\n";
    let refused = pairs(&shell, "diamond.csv", contents);
    refused.fails(1, r#"pairs, pair 2: there is no vertex "p""#);
    refused.fails(1, r#"one of 2 absent ids, with "q" (pairs, pair 4)"#);
    let skipped = pairs(&shell, "diamond.csv --skip-absent", contents);
    assert_eq!(skipped.text(), ROWS);
    assert!(skipped.stderr.contains("skips 2 of 6 pairs"));
}

#[test]
fn a_bad_file_is_an_error_that_names_the_cause() {
    let shell = Shell::new();
    let matrix = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n";
    for (contents, cause) in [
        ("", "lists no pairs"),
        ("source,target\n", "lists no pairs"),
        ("a,b\nc,\n", "line 2"),
        ("a\nb\n", "expected an id in column 2"),
        ("person,friend\na,b\n", "name its columns source and target"),
        (matrix, "found the format mtx"),
    ] {
        pairs(&shell, "diamond.csv", contents).fails(1, cause);
    }
    let floats = pairs(&shell, "chain:3", "1.0,2.0\n");
    assert_eq!(floats.text(), "source,target,depth\n1,2,1\n");
    let doubtful = pairs(&shell, "diamond.csv --strict", "My pairs\na,b\nb,d\n");
    doubtful.fails(1, "--strict makes this warning an error");
}
