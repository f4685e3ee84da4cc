//! The formats that declare their own shape.

use std::fs;

use bfs_host::Direction;
use bfs_host::io::{Format, Reader};

use crate::common::*;

const PATH: &str = "1>2 2>1 2>3 3>2";

/// Asserts that `text` is recognised by its content alone, and read alike however it is saved.
#[track_caller]
fn assert_read_as(text: &str, format: Format, vertex_count: u32, expected: &str) {
    let readers = [
        named("-"),
        named("misleading.csv"),
        named(&format!("g.{format}")),
        Reader::new().format(format),
    ];
    for (reader, form) in readers.iter().flat_map(|reader| {
        saved_forms(text)
            .into_iter()
            .map(move |form| (reader, form))
    }) {
        let dataset = read(reader, &form);
        let found = (
            dataset.format(),
            dataset.graph().vertex_count(),
            outline(&dataset),
        );
        assert_eq!(
            found,
            (Some(format), vertex_count, expected.into()),
            "{:?}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn matrix_market_in_every_field_and_symmetry() {
    for (field, value) in [
        ("pattern", ""),
        ("real", " -1.5E+3"),
        ("integer", " 0"),
        ("complex", " nan .5"),
    ] {
        for symmetry in ["general", "symmetric", "skew-symmetric", "Hermitian"] {
            let text = format!(
                "%%MatrixMarket matrix coordinate {field} {symmetry}\n% 1 1\n\n 4 4 3\n2 1{value}\n3\t2{value}\n3 3{value}\n"
            );
            assert_read_as(
                &text,
                Format::Mtx,
                4,
                if symmetry == "general" {
                    "2>1 3>2"
                } else {
                    PATH
                },
            );
        }
    }
    assert_read_as(
        "A title\n%matrixmarket matrix coordinate pattern general\n2 2 1\n% x\n1 2\n",
        Format::Mtx,
        2,
        "1>2",
    );
}

#[test]
fn dimacs_is_directed_and_keeps_isolated_vertices() {
    assert_read_as(
        "c roads\np sp 4 2\nc arcs\na 1 2 7\n\na 3 2 0\n",
        Format::Gr,
        4,
        "1>2 3>2",
    );
}

#[test]
fn dimacs_edges_and_pace_are_undirected() {
    for text in [
        "c colours\np edge 4 2\nn 1 7\ne 1 2\ne 3 2\n",
        "p col 4 4\ne 1 2\ne 2 1\ne 2 3 5\ne 3 2 5\n",
        "c by hand\np tw 4 2\n1 2\nc more\n3 2\n",
        "p ds 4 2\n1 2\n3 2\n",
        "p ocr 1 3 2\n1 2\n3 2\n",
    ] {
        assert_read_as(text, Format::Gr, 4, PATH);
    }
    for (text, cause) in [
        ("p tw 3 2\n1 2\n", "2 edges"),
        ("p edge 3 1\na 1 2 1\n", "line 2"),
        ("p hs 3 1\n1 2\n", "\"hs\""),
        ("p cnf 3 1\n1 2 0\n", "\"cnf\""),
        ("p novel 3 1\n1 2\n", "\"novel\""),
        ("e 1 2\ne 2 3\n", "problem line"),
    ] {
        assert_refused(&named("g.gr"), text, &[cause]);
    }
}

#[test]
fn a_matrix_without_its_banner_is_no_edge_list() {
    for text in ["3 3 2\n1 2\n2 3\n", "3 5 2\n1 4 0.5\n2 3 1\n"] {
        assert_refused(&named("g.mtx"), text, &["banner"]);
    }
}

#[test]
fn a_format_has_one_name_and_several_extensions() {
    for format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), *format);
    }
    for alias in ["mm", "matrix-market", "txt", "dimacs", "graph", "e", "pq"] {
        assert!(alias.parse::<Format>().is_err(), "{alias}");
    }
    let dataset = read(&named("g.TAB.gz").strict(), "1\t2\n");
    assert_eq!(dataset.format(), Some(Format::Tsv));
}

#[test]
fn metis_in_every_format_code() {
    for (code, vertex, edge) in [
        ("", "", ""),
        ("0", "", ""),
        ("1", "", " 9"),
        ("10", "8 ", ""),
        ("011", "8 ", " 9"),
        ("010 3", "8 8 8 ", ""),
        ("100", "7 ", ""),
        ("101", "7 ", " 9"),
        ("110", "7 8 ", ""),
        ("111 2", "7 8 8 ", " 9"),
    ] {
        let text = format!(
            "% mesh\n4 2 {code}\n{vertex}2{edge}\n% middle\n{vertex}1{edge} 3{edge}\n{vertex}2{edge}\n{vertex}\n"
        );
        assert_read_as(&text, Format::Metis, 4, PATH);
    }
    assert_read_as("A mesh\n3 1\n\n3\n2\n", Format::Metis, 3, "2>3 3>2");
}

#[test]
fn a_file_that_is_both_metis_and_an_edge_list_goes_by_its_name() {
    let triangle = "3 3\n2 3\n1 3\n1 2\n";
    assert_eq!(
        read(&named("g.graph"), triangle).format(),
        Some(Format::Metis)
    );
    assert_eq!(read(&named("g.el"), triangle).format(), Some(Format::El));
}

#[test]
fn konect_takes_its_direction_from_its_first_line() {
    assert_read_as(
        "% sym unweighted\n% 2 3 3\n1 2\n2 3\n",
        Format::Konect,
        3,
        PATH,
    );
    assert_read_as(
        "% asym posweighted\n1 2\t0.5 1200\n2 3\t1 1300\n",
        Format::Konect,
        3,
        "1>2 2>3",
    );
    assert_read_as(
        "% bip unweighted\n1 1\n2 1\n",
        Format::Konect,
        3,
        "L1>R1 L2>R1 R1>L1 R1>L2",
    );
}

#[test]
fn an_edge_list_under_another_name_is_read_with_a_warning() {
    for name in [
        "g.mtx",
        "g.graph",
        "g.gr",
        "g.map",
        "g.konect",
        "g.e",
        "g.parquet",
    ] {
        let dataset = read(&named(name), "0 1\n1 2\n");
        assert_eq!(outline(&dataset), "0>1 1>2", "{name}");
        let warning = dataset.typed_warnings()[0].spelt(flag);
        assert_mentions(&warning, &["edge list", "--format"]);
    }
}

#[test]
fn graphalytics_is_read_from_any_of_its_three_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let properties =
        "# g\ngraph.g.meta.vertices = 3\ngraph.g.meta.edges = 1\ngraph.g.directed = false\n";
    fs::write(path("g-7.5.e.zst"), zstd("20 10 0.5\n")).unwrap();
    fs::write(path("g-7.5.v"), "30\n10\n20\n").unwrap();
    let failure = || {
        Reader::new()
            .open(path("g-7.5.e.zst"))
            .unwrap_err()
            .spelt(flag)
    };
    assert_mentions(&failure(), &["g-7.5.properties", "--undirected"]);

    fs::write(path("g-7.5.properties"), properties).unwrap();
    for name in ["g-7.5.e.zst", "g-7.5.v", "g-7.5.properties"] {
        let dataset = Reader::new().open(path(name)).unwrap();
        assert_eq!(names(&dataset), ["10", "20", "30"]);
        assert_eq!(outline(&dataset), "10>20 20>10");
        assert_eq!(dataset.graph().direction(), Direction::Undirected);
    }

    fs::write(path("g-7.5.e.zst"), zstd("\n20 11\n")).unwrap();
    assert_mentions(&failure(), &["g-7.5.e.zst, line 2", "g-7.5.v", "\"11\""]);
    fs::write(path("g-7.5.e.zst"), zstd("")).unwrap();
    assert_mentions(&failure(), &["the 1 edges", "found 0"]);
    fs::write(path("g-7.5.v"), "10\n20\n").unwrap();
    assert_mentions(&failure(), &["g-7.5.v", "the 3 vertices", "found 2"]);
}

#[test]
fn konect_keeps_the_last_state_of_each_edge() {
    let reader = Reader::new();
    // By time and not by line, in either direction, and with the ends of a removed edge kept.
    let changes = "% sym dynamic\n2 1 -1 5\n1 2 +1 1\n2 3 +1 1\n2 3 -1 2\n2 3 +1 3\n";
    assert_surely(&reader, changes, "2>3 3>2");
    assert_eq!(names(&read(&reader, changes)), ["1", "2", "3"]);
    assert_surely(&reader, "% asym dynamic\n1,2,1\n2,1,1\n2,1,-1\n", "1>2");
    assert_surely(&reader, "% asym signed\n1 2 -1\n", "1>2");
    let removed = read(&reader, "% bip dynamic\n1 1 +1\n2 3 +1\n2 3 -1\n");
    assert_eq!(names(&removed), ["L1", "L2", "R1", "R3"]);
    assert_eq!(outline(&removed), "L1>R1 R1>L1");
    assert_refused(
        &reader,
        "% asym\n1 2\n2 x\n",
        &["line 3", "a vertex number"],
    );
    assert_refused(&reader, "% asym dynamic\n1 2 x\n", &["line 2", "-1"]);
}

#[test]
fn konect_counts_isolated_vertices_if_its_ids_start_at_1() {
    let ids = |text| names(&read(&Reader::new(), text)).join(" ");
    assert_eq!(ids("% asym unweighted\n% 1 4 4\n1;3\n"), "1 2 3 4");
    assert_eq!(ids("% bip unweighted\n% 1 2 3\n1 1\n"), "L1 L2 R1 R2 R3");
    assert_eq!(ids("% bip unweighted\n% 1 2 3\n3 1\n"), "L3 R1");
    assert_surely(&Reader::new(), "% asym\n% 2 9 9\n2 7\n7 4\n", "2>7 7>4");
    assert_eq!(ids("% asym unweighted\n% 1 2 2\n0 70\n"), "0 70");
    let vast = "% sym unweighted\n% 1 4000000000 4000000000\n1 2\n";
    assert_refused(&Reader::new(), vast, &["line 2", "isolated"]);
}
