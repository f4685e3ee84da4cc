//! Compressed streams, and the graph inside a zip or tar archive.

use std::io::{Cursor, Read, Write};

use bfs_host::io::{Format, Reader};
use zip::write::SimpleFileOptions;

use crate::common::*;

type Members<'a> = &'a [(&'a str, &'a [u8])];

const MATRIX: &[u8] = b"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n";
const OTHER: &[u8] = b"8 9\n";

fn bzip2(content: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = bzip2::read::BzEncoder::new(content, bzip2::Compression::fast());
    encoder.read_to_end(&mut packed).unwrap();
    packed
}

fn xz(content: &[u8]) -> Vec<u8> {
    liblzma::encode_all(content, 0).unwrap()
}

pub fn tar(members: Members) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, *content).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn zip(members: Members) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn archives(members: Members) -> [Vec<u8>; 4] {
    [
        zip(members),
        tar(members),
        xz(&tar(members)),
        gzip(zip(members)),
    ]
}

#[test]
fn streams_may_be_joined_and_padded_but_not_cut() {
    for pack in [bzip2, xz, |content: &[u8]| gzip(content)] {
        let joined = [pack(b"1 2\n2"), vec![0; 3], pack(b" 3\n"), vec![0; 511]].concat();
        assert_surely(&Reader::new(), joined, "1>2 2>3");
        let whole = pack(b"1 2\n");
        for length in 10..whole.len() {
            assert_refused(&Reader::new(), &whole[..length], &["truncated"]);
        }
        let followed = [&whole[..], b"3 4\n5 6\n7 8\n9 10\n"].concat();
        assert_refused(&Reader::new(), followed, &["damaged"]);
    }
}

#[test]
fn the_one_graph_is_found_in_any_order() {
    let packed = gzip("1,2\n");
    let layouts: [Members; 5] = [
        &[
            ("a/a.mtx", MATRIX),
            ("a/a_b.mtx", OTHER),
            ("a/a_nodename.txt", OTHER),
        ],
        &[
            ("a/README.a", OTHER),
            ("a/out.a", b"% asym\n1 2\n"),
            ("a/ent.a.name", OTHER),
        ],
        &[
            ("readme.html", OTHER),
            ("a.edges", b"1 2\n"),
            ("a.node_labels", OTHER),
        ],
        &[
            ("__MACOSX/._a.csv.gz", OTHER),
            ("a.csv.gz", &packed),
            ("LICENSE.txt", OTHER),
            ("CITATION.txt", OTHER),
        ],
        &[("links", b"1 2\n"), ("Thumbs.db", OTHER)],
    ];
    for mut members in layouts.map(<[_]>::to_vec) {
        for _ in 0..members.len() {
            members.rotate_left(1);
            for archive in archives(&members) {
                assert_surely(&Reader::new(), archive, "1>2");
            }
        }
    }
}

#[test]
fn several_graphs_are_listed_and_one_can_be_named() {
    let members = [
        ("d/a.mtx", MATRIX),
        ("d/b.txt", OTHER),
        ("d/README", b"5 6\n"),
    ];
    for archive in archives(&members) {
        let member = |name| Reader::new().member(name);
        assert_refused(
            &Reader::new(),
            &archive,
            &["\"d/a.mtx\", \"d/b.txt\"", "--member"],
        );
        assert_surely(&member("d/a.mtx"), &archive, "1>2");
        assert_surely(&member("b.txt"), &archive, "8>9");
        assert_surely(&member("README"), &archive, "5>6");
        assert_refused(&member("c.txt"), &archive, &["\"c.txt\"", "\"d/b.txt\""]);
    }
    assert_refused(
        &Reader::new().member("a"),
        OTHER,
        &["--member", "no zip or tar"],
    );
}

#[test]
fn a_member_that_may_be_the_graph_must_be_settled() {
    for [first, graph] in [
        ["nodes.txt", "links.dat"],
        ["data.csv", "data_links.dat"],
        ["nodes.csv", "citations.csv"],
        ["nodes.csv", "rel.csv"],
        ["nodes.dat", "rel.dat"],
        ["mobile.txt", "desktop.txt"],
        ["papers.txt", "citation.txt"],
        ["features.npy", "edges.txt"],
    ] {
        for archive in archives(&[(first, OTHER), (graph, b"1 2\n")]) {
            assert_refused(&Reader::new(), &archive, &[first, graph, "--member"]);
            assert_surely(&Reader::new().member(graph), archive, "1>2");
        }
    }
}

#[test]
fn paths_may_have_backslashes() {
    let members = [
        ("a\\README.txt", OTHER),
        ("a\\a_b.mtx", OTHER),
        ("a\\a.mtx", MATRIX),
    ];
    let archive = zip(&members);
    assert_surely(&Reader::new(), &archive, "1>2");
    for name in ["a.mtx", "a/a.mtx", "a\\a.mtx"] {
        assert_surely(&Reader::new().member(name), &archive, "1>2");
    }
}

#[test]
fn a_graphalytics_graph_is_not_read_in_part() {
    let members: Members = &[("g.e", b"1 2\n"), ("g.v", b"1\n2\n3\n")];
    for archive in archives(members) {
        for reader in [Reader::new(), Reader::new().member("g.e")] {
            assert_refused(&reader, &archive, &["Graphalytics", "unpack"]);
        }
        assert_surely(
            &Reader::new().member("g.e").format(Format::Snap),
            archive,
            "1>2",
        );
    }
}

#[test]
fn faults_name_the_member_or_the_archive() {
    let cases: [(Members, &[&str]); 3] = [
        (
            &[("a\u{1b}.txt", b"1 2\n3\n")],
            &["in.x:a\\u{1b}.txt, line 2"],
        ),
        (&[("README", OTHER)], &["nothing", "--member"]),
        (
            &[("inner", &zip(&[("a.txt", OTHER)]))],
            &["within an archive"],
        ),
    ];
    for (members, parts) in cases {
        for archive in archives(members) {
            assert_refused(&named("in.x"), archive, parts);
        }
    }
    let workbook = zip(&[("[Content_Types].xml", b"<Types/>")]);
    assert_refused(&Reader::new(), workbook, &["spreadsheet", "CSV"]);
}

#[test]
fn an_archive_that_is_cut_within_its_graph_is_an_error() {
    let rows: String = (0..300).map(|id| format!("{id} 1000\n")).collect();
    let members = [("a.txt", rows.as_bytes())];
    let (tar, zip) = (tar(&members), zip(&members));
    for length in 512..512 + rows.len() {
        assert_refused(&Reader::new(), &tar[..length], &["truncated"]);
    }
    for length in 4..zip.len() {
        assert_refused(&Reader::new(), &zip[..length], &["truncated"]);
    }
}
