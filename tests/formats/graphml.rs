//! GraphML.

use bfs_host::Direction;
use bfs_host::io::{Reader, WarningKind};

use crate::common::*;

fn document(default: &str, body: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<graphml>\n<graph {default}>\n{body}\n</graph>\n</graphml>\n")
}

const DIRECTED: &str = "edgedefault='directed'";
const UNDIRECTED: &str = "edgedefault='undirected'";

#[test]
fn nodes_and_edges_are_read_however_the_file_is_saved() {
    let body = "<edge target='2' source='a &amp; &#233;'><data><node id='no'/></data></edge>\n\
                <!-- <node id='no'/> --><node id='lone'/>";
    for form in saved_forms(&document(UNDIRECTED, body)) {
        let dataset = read(&Reader::new().strict(), form);
        assert_eq!(names(&dataset), ["2", "a & é", "lone"]);
        assert_eq!(outline(&dataset), "2>a & é a & é>2");
        assert_eq!(dataset.graph().direction(), Direction::Undirected);
    }
}

#[test]
fn an_edge_or_a_nested_graph_may_have_its_own_direction() {
    let reader = Reader::new();
    let mixed = "<edge source='1' target='2'/><edge source='2' target='3' directed='true'/>";
    assert_surely(&reader, document(UNDIRECTED, mixed), "1>2 2>1 2>3");
    let nested = format!(
        "<node id='1'><graph {UNDIRECTED}><edge source='2' target='3'/></graph></node>\
         <edge source='1' target='2'/>"
    );
    assert_surely(&reader, document(DIRECTED, &nested), "1>2 2>3 3>2");
    assert_doubted(
        &reader,
        document("", mixed),
        WarningKind::Direction,
        &["edgedefault"],
    );
}

#[test]
fn what_cannot_be_read_is_an_error_on_its_line() {
    for (body, cause) in [
        ("<edge source='1'/>", "target"),
        ("<edge source='1' target='2' directed='maybe'/>", "maybe"),
        ("<hyperedge/>", "hyperedge"),
        ("</graph><graph>", "second graph"),
        ("<node id='&bomb;'/>", "bomb"),
        (&"<a>".repeat(2000), "limit"),
    ] {
        assert_refused(&Reader::new(), document(DIRECTED, body), &["line 4", cause]);
    }
    let whole = document(DIRECTED, "<edge source='1' target='2'/>");
    for length in whole.find("<graph ").unwrap()..whole.len() - 1 {
        assert_refused(&Reader::new(), &whole[..length], &["truncated"]);
    }
}
