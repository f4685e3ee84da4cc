//! What every dataset must satisfy, whatever it was read from.

use bfs_host::io::{Dataset, Reader};
use bfs_host::{Direction, Result, UNREACHED};

fn assert_printable(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

/// Ids translate both ways, and no message could disturb a terminal.
pub fn check(outcome: Result<Dataset>) {
    let dataset = match outcome {
        Ok(dataset) => dataset,
        Err(error) => return assert_printable(&error.to_string()),
    };
    dataset
        .warnings()
        .iter()
        .for_each(|warning| assert_printable(warning));
    let (graph, ids) = (dataset.graph(), dataset.ids());
    for vertex in 0..graph.vertex_count() {
        assert!(graph.neighbors(vertex).all(|to| to < graph.vertex_count()));
        let is_blocked = graph
            .grid()
            .is_some_and(|grid| !grid.is_open(grid.cell(vertex).unwrap()));
        let found = ids.vertex(&ids.name(vertex).to_string()).ok();
        assert_eq!(found, (!is_blocked).then_some(vertex));
    }
}

/// A list names vertices of its graph, or reports what is absent.
pub fn check_list<const N: usize>(reader: &Reader, content: &[u8]) {
    let graph = Dataset::from_edges([("1", "2"), ("a", "#b")], Direction::Directed).unwrap();
    match reader.read_list::<N>(content, graph.ids()) {
        Ok(list) => {
            let mut vertices = list.rows.as_flattened().iter();
            assert_eq!(
                vertices.clone().all(|&vertex| vertex < 4),
                list.absent.is_empty()
            );
            assert!(vertices.all(|&vertex| vertex < 4 || vertex == UNREACHED));
        }
        Err(error) => assert_printable(&error.to_string()),
    }
}

/// The reader turns the Parquet decoder's panics into errors. Any that escapes is still a crash.
pub fn allow_caught_panics() {
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
}
