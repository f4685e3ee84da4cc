//! From two columns of the application's own ids to a first answer. A GPU numbers the ids and builds
//! the graph itself.
//!
//! `cargo run --release --example from_edges`

use bfs_host::{Direction, Edges, Engine, Query, Searcher};
use std::time::Instant;

const ACCOUNTS: i64 = 100_000;

fn main() -> bfs_host::Result<()> {
    // Each account has paid ten others. Their numbers are large, and far apart.
    let account = |index: i64| 4_000_000_000_000 + index % ACCOUNTS * 7_919;
    let payers: Vec<i64> = (0..10 * ACCOUNTS).map(|row| account(row / 10)).collect();
    let payees: Vec<i64> = (0..10 * ACCOUNTS)
        .map(|row| account(31 * row + 7))
        .collect();

    let engine = Engine::auto(0);
    let start = Instant::now();
    let built = engine.build(&Edges::new(&payers, &payees, Direction::Directed))?;
    let ids = built.ids()?;
    let [source, target] = [0, 4321].map(|index| ids.vertex_of_integer(account(index)));
    let (sources, targets) = (source.as_slice(), target.as_slice());

    let mut searcher = Searcher::new(built.graph())?;
    let search = searcher.search(&Query::new(sources).targets(targets))?;
    let path: Vec<i64> = ids.integers(&search.path()?.unwrap_or_default())?;
    let (backend, time) = (built.graph().backend(), start.elapsed());
    println!(
        "{} payments on the {backend} in {time:.1?}: {path:?}",
        payers.len()
    );
    Ok(())
}
