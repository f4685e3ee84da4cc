//! The writers, their mapping files and their notes.

use std::fs;

use bfs_host::io::{Dataset, Reader, write};
use bfs_host::{Connectivity, Direction, Graph, Grid};

use crate::common::*;

struct Converted {
    dataset: Dataset,
    mapping: Option<String>,
    notes: String,
}

fn convert(reader: Reader, text: &str, name: &str) -> Converted {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let notes = write(&read(&reader, text), &path).unwrap().join("\n");
    let mapping = fs::read_to_string(folder.path().join(format!("{name}.ids.csv"))).ok();
    assert_eq!(
        fs::read_dir(&folder).unwrap().count(),
        1 + mapping.iter().count()
    );
    Converted {
        dataset: Reader::new().open(path).unwrap(),
        mapping,
        notes,
    }
}

#[test]
fn ids_that_a_format_can_hold_are_kept() {
    for (text, name) in [
        ("1 2\n3 2\n", "g.MTX"),
        ("0 1\n2 1\n", "g.sg"),
        ("5 9000000000\n", "g.el"),
        ("from,to\na,b\n", "g.gbfs"),
    ] {
        let converted = convert(Reader::new(), text, name);
        assert_same(&converted.dataset, &read(&Reader::new(), text));
        assert_eq!((converted.mapping, converted.notes), (None, String::new()));
    }
}

#[test]
fn other_ids_go_into_a_mapping_file() {
    for (name, first) in [("g.mtx", 1), ("g.el", 0), ("g.sg", 0)] {
        let converted = convert(Reader::new(), "from,to\n\"a,b\",-7\n", name);
        let second = first + 1;
        assert_eq!(outline(&converted.dataset), format!("{second}>{first}"));
        assert_eq!(
            converted.mapping.unwrap(),
            format!("vertex,id\n{first},-7\n{second},\"a,b\"\n")
        );
        assert_mentions(&converted.notes, &[&format!("{name}.ids.csv")]);
    }
}

#[test]
fn direction_and_isolated_vertices_are_kept() {
    let undirected = || Reader::new().undirected();
    for (text, name) in [("1 2\n3 3\n", "g.mtx"), ("0 1\n2 2\n", "g.sg")] {
        assert_same(
            &convert(undirected(), text, name).dataset,
            &read(&undirected(), text),
        );
    }
    let converted = convert(undirected(), "1 2\n", "g.el");
    assert_eq!(outline(&converted.dataset), "1>2 2>1");
    assert_mentions(&converted.notes, &["undirected"]);

    let converted = convert(Reader::new(), crate::grids::MAP, "g.mtx");
    assert_eq!(converted.dataset.graph().arc_count(), 8);
    assert_mentions(&converted.mapping.unwrap(), &["6,\"2,1\""]);
    assert_mentions(&converted.notes, &["grid"]);
}

#[test]
fn a_format_that_would_lose_vertices_is_refused_and_another_is_named() {
    let of = |vertices, edges: &[(u32, u32)]| {
        Dataset::from(Graph::from_edges(vertices, edges.to_vec(), Direction::Directed).unwrap())
    };
    let folder = tempfile::tempdir().unwrap();
    for (dataset, cause) in [
        (of(4, &[(0, 2), (1, 1)]), "has 2, such as \"1\""),
        (read(&Reader::new(), crate::grids::MAP), "isolated"),
        (of(0, &[]), "no edges"),
    ] {
        let error = write(&dataset, folder.path().join("g.el")).unwrap_err();
        assert_mentions(&error.to_string(), &["g.el", cause, ".gbfs or .mtx"]);
    }
    let walls = Grid::new([10_001, 10_001, 1], Connectivity::Faces, |_| false);
    let walls = Dataset::from(Graph::from_grid(walls.unwrap()));
    let error = write(&walls, folder.path().join("g.mtx")).unwrap_err();
    assert_mentions(&error.to_string(), &["isolated", "write .gbfs,"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// Small graphs are the ones whose first rows can pass for counts, a header or another format.
#[test]
fn whatever_is_written_reads_back_as_the_same_graph() {
    let mut random = fastrand::Rng::with_seed(7);
    let folder = tempfile::tempdir().unwrap();
    for round in 0..300 {
        let (first, step) = [(0, 1), (1, 1), (2, 1), (0, 10_u64.pow(12))][round % 4];
        let (span, count) = (random.u64(2..9), random.usize(1..8));
        let mut id = || (first + step * random.u64(..span)).to_string();
        let edges: Vec<_> = (0..count).map(|_| (id(), id())).collect();
        let direction = [Direction::Directed, Direction::Undirected][round / 4 % 2];
        let dataset = Dataset::from_edges(edges, direction).unwrap();
        for name in ["g.el", "g.mtx", "g.sg"] {
            let path = folder.path().join(name);
            if let Err(error) = write(&dataset, &path) {
                assert_mentions(&error.to_string(), &["g.el", "isolated"]);
                continue;
            }
            let again = read(&named(name).strict(), fs::read(path).unwrap());
            let lists = |graph: &Graph| -> Vec<Vec<u32>> {
                ((0..graph.vertex_count()).map(|from| graph.neighbors(from).collect())).collect()
            };
            assert_eq!(lists(again.graph()), lists(dataset.graph()), "{name}");
        }
    }
}

#[test]
fn a_directed_sg_file_holds_both_directions_as_gap_lays_them_out() {
    let bytes = written(&read(&Reader::new(), "0 1\n"), "sg");
    let wide = |values: &[u64]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let expected = [
        vec![1],
        wide(&[1, 2, 0, 1, 1]),
        vec![1, 0, 0, 0],
        wide(&[0, 0, 1]),
        vec![0; 4],
    ];
    assert_eq!(bytes, expected.concat());

    for length in 1..bytes.len() {
        assert_refused(&named("g.sg"), &bytes[..length], &["g.sg", "expected"]);
    }
    let inflated = [vec![0], wide(&[60_000_000_000, 2_000_000_000, 0])].concat();
    assert_refused(&Reader::new(), inflated, &["60000000000 arcs", "found 25"]);
}

#[test]
fn a_failure_leaves_an_existing_file_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.mtx");
    let dataset = read(&Reader::new(), "from,to\na,b\n");
    fs::write(&path, "precious").unwrap();
    fs::create_dir(folder.path().join("g.mtx.ids.csv")).unwrap();
    assert_mentions(
        &write(&dataset, &path).unwrap_err().to_string(),
        &["g.mtx.ids.csv"],
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    assert!(write(&dataset, folder.path().join("absent/g.el")).is_err());
    assert_mentions(
        &bfs_host::io::Writer::create("g.graphml")
            .err()
            .unwrap()
            .to_string(),
        &["g.graphml", ".gbfs"],
    );
}

#[test]
fn notes_say_that_weights_and_a_declared_type_are_lost() {
    let converted = convert(Reader::new().numeric_ids(), "1 2 0.5\n", "g.gbfs");
    assert_mentions(&converted.notes, &["declared type", "weights"]);
}
