//! Any ids, written as a properly quoted table, must come back as the same edges.
#![no_main]

use std::collections::BTreeSet;

use bfs_host::io::Reader;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let separator = [',', ';', '\t', '|'][input.len() % 4];
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '\x1a' | '\u{200b}'..='\u{2060}' | '\u{feff}');
    let ids = input.split('~').map(|id| id.trim_matches(is_padding));
    // Many control characters make a file binary, and `source` could repeat the header.
    let is_usable = |id: &&str| {
        let is_control = |c: char| c.is_control() && !c.is_whitespace();
        !id.is_empty() && !id.contains(is_control) && !id.eq_ignore_ascii_case("source")
    };
    let ids: Vec<_> = ids.filter(is_usable).collect();
    if ids.len() < 2 {
        return;
    }
    let mut text = format!("source{separator}target\n");
    let mut expected = BTreeSet::new();
    for edge in ids.windows(2) {
        let [from, to] = [edge[0], edge[1]].map(|id| {
            if id.chars().all(|c| c.is_alphanumeric() || c == ' ') {
                id.to_owned()
            } else {
                format!("\"{}\"", id.replace('"', "\"\""))
            }
        });
        text += &format!("{from}{separator}{to}\r\n");
        expected.extend((edge[0] != edge[1]).then(|| [edge[0], edge[1]].map(String::from)));
    }

    let dataset = Reader::new()
        .header(true)
        .exact_ids()
        .ragged()
        .read(text.as_bytes())
        .unwrap();
    let (graph, ids) = (dataset.graph(), dataset.ids());
    let arcs =
        (0..graph.vertex_count()).flat_map(|from| graph.neighbors(from).map(move |to| [from, to]));
    let found: BTreeSet<_> = arcs
        .map(|arc| arc.map(|vertex| ids.name(vertex).to_string()))
        .collect();
    assert_eq!(found, expected, "{text:?}");
});
