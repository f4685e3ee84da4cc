//! The writers, their mapping files and their notes.

use std::fs;

use bfs_host::io::{Dataset, Reader, write};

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
fn direction_and_isolated_vertices_are_kept_or_reported() {
    let undirected = || Reader::new().undirected();
    for (text, name) in [("1 2\n3 3\n", "g.mtx"), ("0 1\n2 2\n", "g.sg")] {
        assert_same(
            &convert(undirected(), text, name).dataset,
            &read(&undirected(), text),
        );
    }
    let converted = convert(undirected(), "1 2\n3 3\n", "g.el");
    assert_eq!(outline(&converted.dataset), "1>2 2>1");
    assert_mentions(&converted.notes, &["undirected", "isolated", "\"3\""]);

    let converted = convert(Reader::new(), crate::grids::MAP, "g.mtx");
    assert_eq!(converted.dataset.graph().arc_count(), 8);
    assert_mentions(&converted.mapping.unwrap(), &["6,\"2,1\""]);
    assert_mentions(&converted.notes, &["grid"]);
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
