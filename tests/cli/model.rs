//! A random graph whose answers come from counting walks, and not from a search.

use crate::support::Shell;
use serde_json::Value;

pub const SIZE: usize = 30;

#[derive(Clone)]
pub struct Model {
    pub edges: Vec<[usize; 2]>,
}

/// Integers and then texts, so that they ascend as the graph's vertices do.
pub fn id(vertex: usize) -> String {
    match vertex {
        ..15 => vertex.to_string(),
        _ => format!("v{vertex}"),
    }
}

pub fn vertex(id: &Value) -> usize {
    let id = id.as_str().unwrap();
    id.trim_start_matches('v').parse().unwrap()
}

pub fn lines(vertices: impl IntoIterator<Item = usize>) -> String {
    vertices.into_iter().map(|one| id(one) + "\n").collect()
}

pub fn table(pairs: &[[usize; 2]]) -> String {
    let rows = pairs.iter().map(|pair| pair.map(id).join(",") + "\n");
    format!("source,target\n{}", rows.collect::<String>())
}

impl Model {
    /// Writes the graph, which is directed, as `g.csv`.
    pub fn write(shell: &Shell, edge_count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(5);
        let draw = |_| [random.usize(..SIZE), random.usize(..SIZE)];
        let mut edges: Vec<_> = (0..edge_count).map(draw).collect();
        edges.retain(|[from, to]| from != to);
        let loops: Vec<_> = (0..SIZE).map(|vertex| [vertex; 2]).collect();
        shell.write("g.csv", table(&[&edges[..], &loops].concat()));
        Self { edges }
    }

    pub fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&[from, to]| [to, from]).collect();
        Self { edges }
    }

    pub fn undirected(&self) -> Self {
        let edges = [self.edges.clone(), self.reversed().edges].concat();
        Self { edges }
    }

    pub fn without(mut self, vertices: &[usize], edges: &[[usize; 2]]) -> Self {
        let is_kept = |edge: &[usize; 2]| !edge.iter().any(|end| vertices.contains(end));
        (self.edges).retain(|edge| is_kept(edge) && !edges.contains(edge));
        self
    }

    /// The length of the shortest walks from `source` to `target`, and how many there are.
    pub fn shortest(&self, source: usize, target: usize) -> Option<(usize, u128)> {
        let mut edges = self.edges.clone();
        edges.sort_unstable();
        edges.dedup();
        let mut walks = [0_u128; SIZE];
        walks[source] = 1;
        for length in 0..SIZE {
            if walks[target] > 0 {
                return Some((length, walks[target]));
            }
            let shorter = std::mem::replace(&mut walks, [0; SIZE]);
            (edges.iter()).for_each(|&[from, to]| walks[to] += shorter[from]);
        }
        None
    }

    pub fn depth(&self, source: usize, target: usize) -> Option<usize> {
        self.shortest(source, target).map(|(length, _)| length)
    }

    /// Checks that `path`, an array of ids or null, is a shortest path if there is one.
    #[track_caller]
    pub fn check_path(&self, [source, target]: [usize; 2], path: &Value) {
        let path = path
            .as_array()
            .map(|ids| Vec::from_iter(ids.iter().map(vertex)));
        let length = path.as_ref().map(|path| path.len() - 1);
        assert_eq!(length, self.depth(source, target), "{source} {target}");
        if let Some(path) = path {
            assert_eq!([path[0], path[path.len() - 1]], [source, target]);
            let is_edge = |step: &[usize]| self.edges.contains(&[step[0], step[1]]);
            assert!(path.windows(2).all(is_edge), "{path:?}");
        }
    }

    /// The rows of `pairs`.
    pub fn distances(&self, pairs: &[[usize; 2]], max_depth: usize) -> String {
        let row = |&[source, target]: &[usize; 2]| {
            let depth = self
                .depth(source, target)
                .filter(|&depth| depth <= max_depth);
            let depth = depth.map_or(String::new(), |depth| depth.to_string());
            format!("{},{},{depth}\n", id(source), id(target))
        };
        let rows: String = pairs.iter().map(row).collect();
        format!("source,target,depth\n{rows}")
    }

    /// The rows of `batch --depths`.
    pub fn depths(&self, sources: &[usize], max_depth: usize) -> String {
        let all = self.distances(&product(sources, &Vec::from_iter(0..SIZE)), max_depth);
        let reached = all
            .split_inclusive('\n')
            .filter(|row| !row.ends_with(",\n"));
        reached.collect::<String>().replace("target", "vertex")
    }
}

pub fn product(sources: &[usize], targets: &[usize]) -> Vec<[usize; 2]> {
    let from = |&source: &usize| targets.iter().map(move |&target| [source, target]);
    sources.iter().flat_map(from).collect()
}
