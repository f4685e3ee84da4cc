use super::oracle::validate_nearest_sources;
use super::*;
use crate::testing::{arcs, generate};
use crate::{Connectivity, Direction, Graph, Grid, Query};

const NO: u32 = UNREACHED;

/// 0 → 1 → 2 → 3 and 0 → 4 → 2, with 5 → 0 and an isolated 6.
fn diamond() -> Graph<'static> {
    let edges = [(0, 1), (1, 2), (2, 3), (0, 4), (4, 2), (5, 0)];
    Graph::from_edges(7, edges, Direction::Directed).unwrap()
}

#[test]
fn the_oracle_honours_every_option() {
    let cases = [
        (Query::new(&[0]), [0, 1, 2, 3, 1, NO, NO]),
        (Query::new(&[2, 5, 2]), [1, 2, 0, 1, 2, 0, NO]),
        (Query::new(&[0]).max_depth(1), [0, 1, NO, NO, 1, NO, NO]),
        (Query::new(&[0]).targets(&[3, 1]), [0, 1, NO, NO, 1, NO, NO]),
        (
            Query::new(&[0, 6]).targets(&[0]),
            [0, NO, NO, NO, NO, NO, 0],
        ),
        (Query::new(&[0]).targets(&[6]), [0, 1, 2, 3, 1, NO, NO]),
        (Query::new(&[2]).reverse(), [2, 1, 0, NO, 1, 3, NO]),
    ];
    for (query, depths) in cases {
        assert_eq!(reference_depths(&diamond(), &query).unwrap(), depths);
        validate(&diamond(), &query, &depths, None).unwrap();
    }
}

#[test]
fn each_kind_of_corruption_is_named() {
    let (depths, parents) = ([0, 1, 2, 3, 1, NO, NO], [0, 0, 4, 2, 0, NO, NO]);
    let reason = |query: Query, depths: &[u32], parents: Option<&[u32]>| {
        validate(&diamond(), &query, depths, parents)
            .unwrap_err()
            .to_string()
    };
    let changed = |mut labels: [u32; 7], vertex: usize, label| {
        labels[vertex] = label;
        labels
    };
    let query = || Query::new(&[0]);
    let with_depth = |vertex, depth| reason(query(), &changed(depths, vertex, depth), None);
    let with_parent =
        |vertex, parent| reason(query(), &depths, Some(&changed(parents, vertex, parent)));
    let two_sources = [0, 1, 2, 3, 1, NO, 0];
    for (found, expected) in [
        (reason(query(), &depths[1..], None), "6 depths for 7"),
        (reason(query(), &depths, Some(&[])), "0 parents for 7"),
        (with_depth(0, 1), "source 0 has depth 1"),
        (with_depth(6, 0), "6 has depth 0, and is not a source"),
        (with_depth(3, NO), "3 has no depth, but is one edge"),
        (with_depth(3, 4), "3 has depth 4, but is one edge"),
        (with_depth(3, 2), "3 has depth 2, but no edge"),
        (with_depth(5, 1), "5 has depth 1, but no edge"),
        (reason(query().max_depth(2), &depths, None), "stopped at 2"),
        (reason(query().targets(&[4]), &depths, None), "stopped at 1"),
        (with_parent(0, 5), "its own parent"),
        (with_parent(6, 0), "it was not reached"),
        (with_parent(3, NO), "3 has no parent"),
        (with_parent(3, 7), "one level up"),
        (with_parent(2, 0), "one level up"),
        (
            reason(
                Query::new(&[0, 6]),
                &two_sources,
                Some(&[0, 6, 4, 2, 0, NO, 6]),
            ),
            "no edge leads to vertex 1 from its parent 6",
        ),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

/// Every change to one label is tried, and must be accepted exactly if it is still right.
#[test]
fn only_right_answers_are_accepted() {
    let maze = Grid::new([6, 5, 1], Connectivity::All, |[x, y, _]| {
        (x * 3 + y) % 7 != 2
    })
    .unwrap();
    let graphs = ["kron:5", "dkron:5", "road:7x6", "comet:3+9"].map(generate);
    let queries = [
        Query::new(&[1]),
        Query::new(&[3, 15]).reverse(),
        Query::new(&[8]).max_depth(1),
        Query::new(&[1]).targets(&[12, 14]).reverse(),
    ];
    for graph in graphs
        .into_iter()
        .chain([diamond().to_undirected().unwrap(), Graph::from_grid(maze)])
    {
        for query in queries
            .iter()
            .filter(|query| query.check(graph.vertex_count()).is_ok())
        {
            check_every_change(&graph, query);
        }
    }
}

fn check_every_change(graph: &Graph<'_>, query: &Query<'_>) {
    let (depths, arcs) = (reference_depths(graph, query).unwrap(), arcs(graph));
    let may_be_parent = |parent: u32, vertex: u32| match depths[vertex as usize] {
        0 => parent == vertex,
        NO => parent == NO,
        depth => {
            let arc = if query.options.reverse {
                (vertex, parent)
            } else {
                (parent, vertex)
            };
            arcs.contains(&arc) && depths[parent as usize] == depth - 1
        }
    };
    let labels = || (0..graph.vertex_count()).chain([NO - 1, NO]);
    let parents: Vec<u32> = (0..graph.vertex_count())
        .map(|vertex| {
            labels()
                .find(|&parent| may_be_parent(parent, vertex))
                .unwrap()
        })
        .collect();
    for vertex in 0..depths.len() {
        for label in labels() {
            let (mut other_depths, mut other_parents) = (depths.clone(), parents.clone());
            (other_depths[vertex], other_parents[vertex]) = (label, label);
            let accepted = validate(graph, query, &other_depths, None).is_ok();
            assert_eq!(
                accepted,
                label == depths[vertex],
                "depth {label} for {vertex}"
            );
            let accepted = validate(graph, query, &depths, Some(&other_parents)).is_ok();
            assert_eq!(
                accepted,
                may_be_parent(label, vertex as u32),
                "parent {label} for {vertex}"
            );
        }
    }
}

#[test]
fn a_tie_goes_to_the_lowest_source_and_the_parent_follows() {
    let (graph, query) = (diamond(), Query::new(&[4, 1]));
    let check = |nearest: [u32; 7], parent_of_2| {
        let parents = [NO, 1, parent_of_2, 2, 4, NO, NO];
        validate_nearest_sources(&graph, &query, &nearest, Some(&parents)).is_ok()
    };
    assert!(check([NO, 1, 1, 1, 4, NO, NO], 1));
    assert!(!check([NO, 1, 1, 1, 4, NO, NO], 4));
    assert!(!check([NO, 1, 4, 4, 4, NO, NO], 4));
    assert!(!check([1, 1, 1, 1, 4, NO, NO], 1));
}
