//! Finds the crossings and the roads that most shortest paths of a road network run through.

use bfs_host::{Betweenness, Engine, Graph, Searcher};

const SIDE: u32 = 64;

fn main() -> bfs_host::Result<()> {
    let roads = Graph::generate(format!("road:{SIDE}x{SIDE}").parse()?, 1)?;
    let mut searcher = Searcher::new(&Engine::auto(0).upload(&roads)?)?;
    let exact = searcher.betweenness(&Betweenness::exact().edges())?;
    let estimate = searcher.betweenness(&Betweenness::sample(256, 1))?;

    let place = |crossing: u32| (crossing % SIDE, crossing / SIDE);
    let mut crossings: Vec<(&f64, u32)> = exact.of_vertices().iter().zip(0..).collect();
    crossings.sort_by(|a, b| b.0.total_cmp(a.0));
    for &(score, crossing) in &crossings[..5] {
        let guess = estimate.of_vertices()[crossing as usize];
        println!(
            "{:?}: {score:.4}, or {guess:.4} from a sample",
            place(crossing)
        );
    }

    let roads = exact.of_edges().iter().zip(exact.edges());
    if let Some((score, &[from, to])) = roads.max_by(|a, b| a.0.total_cmp(b.0)) {
        println!(
            "busiest road: {:?} to {:?}, {score:.4}",
            place(from),
            place(to)
        );
    }
    Ok(())
}
