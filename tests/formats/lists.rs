//! Adjacency lists and SIF.

use bfs_host::io::{Format, Reader};

use crate::common::*;

#[test]
fn adjacency_lists_are_read_with_any_separator() {
    for separator in [" ", "\t", ",", ";"] {
        let text = "# by NetworkX\n1 2 3 4\n2 3\n9\n3\n4 1\n".replace(' ', separator);
        for form in saved_forms(&text) {
            let dataset = read(&named("g.adjlist").strict(), form);
            assert_eq!(outline(&dataset), "1>2 1>3 1>4 2>3 4>1");
            assert_eq!(names(&dataset), ["1", "2", "3", "4", "9"]);
        }
    }
    let reader = Reader::new().format(Format::Adjlist);
    assert_surely(&reader, "a: b c # the root\nb: c\n", "a>b a>c b>c");
    assert_refused(&reader, "1\t2,3\n2\t3\n", &["line 1", "separator"]);
    assert_refused(&reader, "1 2 {}\n", &["line 1", "--format snap"]);
    assert_refused(
        &Reader::new(),
        "1 2 3\n2\n3 1\n",
        &["line 2", "--format adjlist"],
    );
}

#[test]
fn sif_has_a_relation_before_its_targets() {
    let reader = named("g.sif");
    assert_surely(&reader, "a pp b c\nlone\nb pd c\n", "a>b a>c b>c");
    assert_eq!(names(&read(&reader, "a pp b\nlone\n")), ["a", "b", "lone"]);
    assert_surely(
        &reader,
        "Ann Lee\tworks with\tBo\tCy, Jr\n",
        "Ann Lee>Bo Ann Lee>Cy, Jr",
    );
    assert_surely(&reader, "source\tmetaedge\ttarget\na\tpp\tb\n", "a>b");
    assert_refused(&reader, "a pp b\nb pp\n", &["line 2", "target"]);
}

#[test]
fn a_missing_neighbour_never_becomes_a_hub() {
    let (reader, padded) = (named("g.adjlist"), "1,2,3\n2,3,nan\n3,nan,nan\n");
    assert_refused(&reader, padded, &["line 2", "--skip-incomplete"]);
    assert_surely(&reader.skip_incomplete(), padded, "1>2 1>3 2>3");
    assert_surely(&named("g.sif").exact_ids(), "ZA pp NA\n", "ZA>NA");
}
