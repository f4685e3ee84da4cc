//! Graphs from other crates' types.

use super::{Direction, Graph};
use crate::Result;
use crate::support::limits::check_vertex_count;

impl Graph<'static> {
    /// Copies the edges of a petgraph 0.8 graph, or of a view of one. Needs the feature `petgraph`.
    ///
    /// A node's vertex is its `NodeIndexable::to_index`. An index with no node, as a `StableGraph`
    /// may have, is an isolated vertex. Weights, self-loops and parallel edges are dropped.
    ///
    /// ```
    /// use bfs_host::Graph;
    /// use petgraph::stable_graph::StableUnGraph;
    ///
    /// let mut ring = StableUnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 0)]);
    /// ring.remove_node(1.into());
    /// let graph = Graph::from_petgraph(&ring)?;
    /// assert_eq!(graph.vertex_count(), 4);
    /// assert!(graph.neighbors(3).eq([0, 2]));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_edges`](Self::from_edges).
    #[cfg(feature = "petgraph")]
    pub fn from_petgraph<G>(graph: G) -> Result<Self>
    where
        G: petgraph::visit::IntoEdgeReferences
            + petgraph::visit::NodeIndexable
            + petgraph::visit::GraphProp,
    {
        use petgraph::visit::EdgeRef;

        let vertex_count = check_vertex_count(graph.node_bound() as u64)?;
        let direction = match graph.is_directed() {
            true => Direction::Directed,
            false => Direction::Undirected,
        };
        let vertex = |node| graph.to_index(node) as u32;
        let edges = graph
            .edge_references()
            .map(|edge| (vertex(edge.source()), vertex(edge.target())));
        Self::from_edges(vertex_count, edges, direction)
    }

    /// Copies the pattern of a square sprs 0.11 matrix, CSR or CSC. Needs the feature `sprs`.
    ///
    /// Every stored entry, an explicit zero too, is an edge from its row to its column. An
    /// undirected graph needs only one triangle.
    ///
    /// ```
    /// use bfs_host::{Direction, Graph};
    /// use sprs::CsMat;
    ///
    /// let matrix = CsMat::new((3, 3), vec![0, 2, 2, 2], vec![1, 2], vec![0.5, 0.0]);
    /// for matrix in [matrix.to_csc(), matrix] {
    ///     let graph = Graph::from_sprs(matrix.view(), Direction::Directed)?;
    ///     assert!(graph.neighbors(0).eq([1, 2]));
    /// }
    /// let oblong = CsMat::<f64>::zero((2, 3));
    /// assert!(Graph::from_sprs(oblong.view(), Direction::Directed).is_err());
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the matrix is not square, and as for [`from_edges`](Self::from_edges).
    #[cfg(feature = "sprs")]
    pub fn from_sprs<N, I: sprs::SpIndex, P: sprs::SpIndex>(
        matrix: sprs::CsMatViewI<'_, N, I, P>,
        direction: Direction,
    ) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        if rows != columns {
            return Err(crate::Error::invalid_graph(format!(
                "an adjacency matrix is square, and this one is {rows} by {columns}"
            )));
        }
        let vertex_count = check_vertex_count(rows as u64)?;
        let edges = matrix
            .iter()
            .map(|(_, (row, column))| (row.index() as u32, column.index() as u32));
        Self::from_edges(vertex_count, edges, direction)
    }
}
