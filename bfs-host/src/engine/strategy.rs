//! A caller's choice between top-down and bottom-up steps.

/// How a search finds each level. The depths are the same with all of them.
///
/// ```
/// use bfs_host::{Engine, Graph, Query, Searcher, Strategy};
///
/// let star = Graph::generate("star:4".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&star)?)?;
/// let search = searcher.search(&Query::new(&[1]).strategy(Strategy::BottomUp))?;
/// assert_eq!(search.depths()?, [1, 0, 2, 2]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Chooses for each level, by the size of the frontier.
    #[default]
    Auto,
    /// The frontier's vertices claim their out-neighbours.
    TopDown,
    /// Every unreached vertex looks for an in-neighbour in the frontier.
    BottomUp,
}
