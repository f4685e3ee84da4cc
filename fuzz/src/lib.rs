//! What every dataset must satisfy, whatever it was read from.

use bfs_host::Result;
use bfs_host::io::Dataset;

/// Ids translate both ways, and no message could disturb a terminal.
pub fn check(outcome: Result<Dataset>) {
    let assert_printable =
        |message: &str| assert!(!message.contains(char::is_control), "{message:?}");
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

/// The reader turns the Parquet decoder's panics into errors. Any that escapes is still a crash.
pub fn allow_caught_panics() {
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
}
