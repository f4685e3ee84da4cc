//! Graphs from pairs of ids in memory.

use crate::common::{named, outline, read};
use bfs_host::Direction;
use bfs_host::io::Dataset;

#[test]
fn pairs_give_the_graph_and_ids_of_a_file() {
    // Enough for several blocks.
    let id = |number: u32| match number % 3 {
        0 => format!("v{}", number % 1000),
        _ => (number % 7001).to_string(),
    };
    let pairs = || (0..100_000).map(|edge| (id(edge), id(edge * 31 + 1)));
    let rows: String = pairs().map(|(from, to)| format!("{from},{to}\n")).collect();
    let file = read(&named("a.csv").header(false), rows);
    let dataset = Dataset::from_edges(pairs(), Direction::Directed).unwrap();
    assert_eq!(outline(&dataset), outline(&file));
    assert_eq!(dataset.ids().len(), file.graph().vertex_count());
}

#[test]
fn ids_are_taken_as_spelt() {
    let pairs = [(" a", "a,\n"), ("007", "7"), ("#", "#")];
    let dataset = Dataset::from_edges(pairs, Direction::Undirected).unwrap();
    let ids = dataset.ids();
    let names = (0..9).filter_map(|vertex| Some(ids.checked_name(vertex)?.to_string()));
    assert_eq!(names.collect::<Vec<_>>(), ["7", " a", "#", "007", "a,\n"]);
    assert_eq!((ids.len(), dataset.graph().arc_count()), (5, 4));
}

#[test]
fn no_pairs_are_an_empty_graph_and_an_empty_id_is_refused() {
    let none = Dataset::from_edges([("a", "b"); 0], Direction::Directed).unwrap();
    assert!(none.ids().is_empty() && none.ids().checked_name(0).is_none());
    let error = Dataset::from_edges([("a", "b"), ("b", "")], Direction::Directed).unwrap_err();
    assert_eq!(
        error.to_string(),
        "invalid graph: edge 1, counted from 0, has an empty id"
    );
}
