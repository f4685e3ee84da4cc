//! GraphML.

use bfs_host::Direction;
use bfs_host::io::Reader;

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

    let unsaid = document("", mixed);
    assert_refused(&reader, &unsaid, &["line 4", "edgedefault", "--directed"]);
    assert_surely(&Reader::new().directed(), &unsaid, "1>2 2>3");
    let said = "<edge source='2' target='3' directed='true'/>";
    assert_surely(&reader, document("", said), "2>3");
}

#[test]
fn the_declared_encoding_is_obeyed_and_a_document_type_is_passed_over() {
    let body = b"<graphml><graph edgedefault='directed'><edge source='\xe9' target='b'/></graph></graphml>";
    for (start, source) in [
        ("<?xml version='1.0' encoding='ISO-8859-1'?>", "é"),
        (
            "<?xml version=\"1.0\" encoding = \"windows-1251\"?>\n<!DOCTYPE graphml>",
            "й",
        ),
    ] {
        let dataset = read(&Reader::new().strict(), [start.as_bytes(), body].concat());
        assert_eq!(outline(&dataset), format!("{source}>b"));
    }
    assert_refused(&Reader::new(), body, &["UTF-8", "--encoding"]);

    let body =
        "<graphml><graph edgedefault='directed'><edge source='é' target='b'/></graph></graphml>";
    for start in [
        "<!DOCTYPE graphml SYSTEM \"graphml.dtd\">\n",
        "<!-- first --><!DOCTYPE graphml [ <!ELEMENT graphml ANY> ]>",
        "<?xml version='1.0' encoding='utf-16'?>",
    ] {
        assert_surely(&Reader::new(), format!("{start}{body}"), "é>b");
    }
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

#[test]
fn both_forms_of_a_name_are_one_vertex() {
    let text = document(
        DIRECTED,
        "<node id='Zo\u{eb}'/><edge source='a' target='Zoe\u{308}'/>",
    );
    assert_eq!(names(&read(&Reader::new(), &text)), ["Zo\u{eb}", "a"]);
    assert_eq!(names(&read(&Reader::new().exact_ids(), &text)).len(), 3);
}

#[test]
fn floats_among_whole_numbers_are_those_or_missing() {
    let edges = "<edge source='1' target='2.0'/><edge source='2' target='3'/>";
    assert_surely(&Reader::new(), document(DIRECTED, edges), "1>2 2>3");
    for id in ["nan", "1.23457E+17"] {
        let text = document(DIRECTED, &edges.replace('3', id));
        assert_refused(&Reader::new(), &text, &[id, "--exact-ids"]);
        assert_eq!(names(&read(&Reader::new().exact_ids(), &text)).len(), 4);
    }
    let grouped = document(DIRECTED, &edges.replace("2.0", "2.000"));
    assert_refused(&Reader::new(), grouped, &["may be 2 or"]);
}
