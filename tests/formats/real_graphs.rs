//! Published files, from the folder that `GPUBFS_GRAPHS` names.

use std::fs;
use std::path::PathBuf;

use bfs_host::io::{Dataset, Format, Reader, write};
use bfs_host::{Direction, Engine, Query, Searcher, UNREACHED};

use crate::common::*;

fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("GPUBFS_GRAPHS")
        .expect("GPUBFS_GRAPHS must name the folder of real graphs");
    PathBuf::from(folder).join(name)
}

fn searcher(dataset: &Dataset) -> Searcher {
    Searcher::new(&Engine::cpu().upload(dataset.graph()).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the real graphs that GPUBFS_GRAPHS names"]
fn every_expected_row_holds_directly_and_through_gbfs() {
    let table = fs::read_to_string(path("expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(!rows.is_empty());
    let folder = tempfile::tempdir().unwrap();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let (name, format) = (rows[0][0], rows[0][1].parse().unwrap());
        let direct = Reader::new().open(path(name)).unwrap();
        assert_eq!(direct.warnings(), [""; 0], "{name}");
        let converted = folder.path().join(format!("{name}.gbfs"));
        write(&direct, &converted).unwrap();
        let mut datasets = vec![
            direct,
            Reader::new().open(converted).unwrap(),
            Reader::new().format(format).open(path(name)).unwrap(),
        ];
        if format != Format::Graphalytics {
            datasets.push(
                Reader::new()
                    .read(fs::File::open(path(name)).unwrap())
                    .unwrap(),
            );
        }
        for (way, dataset) in datasets.iter().enumerate() {
            let mut searcher = searcher(dataset);
            for row in rows {
                assert_eq!(
                    dataset.graph().direction() == Direction::Directed,
                    row[2] == "yes",
                    "{name}, way {way}"
                );
                let source = [dataset.ids().vertex(row[3]).unwrap()];
                let search = searcher.search(&Query::new(&source)).unwrap();
                let found = format!(
                    "{} {} {}",
                    search.reached(),
                    search.max_depth(),
                    search.depth_sum()
                );
                assert_eq!(found, row[4..].join(" "), "{row:?}, way {way}");
            }
        }
    }
}

#[test]
#[ignore = "needs the real graphs that GPUBFS_GRAPHS names"]
fn graphalytics_depths_equal_the_official_ones() {
    for (name, source) in [("example-directed", "1"), ("example-undirected", "2")] {
        let dataset = Reader::new().open(path(&format!("{name}.e"))).unwrap();
        let depths = searcher(&dataset)
            .run(dataset.ids().vertex(source).unwrap())
            .unwrap();
        let depths = depths.into_iter().map(|depth| {
            if depth == UNREACHED {
                i64::MAX
            } else {
                depth.into()
            }
        });
        let found: Vec<_> = names(&dataset)
            .iter()
            .zip(depths)
            .map(|(id, depth)| format!("{id} {depth}"))
            .collect();
        let official = fs::read_to_string(path(&format!("{name}-BFS"))).unwrap();
        assert_eq!(found, official.lines().collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs the real graphs that GPUBFS_GRAPHS names"]
fn gephis_export_is_undirected_as_it_says() {
    let dataset = Reader::new()
        .strict()
        .open(path("marsden-edges.csv"))
        .unwrap();
    let source = [dataset.ids().vertex("F. M. P.").unwrap()];
    let mut searcher = searcher(&dataset);
    let search = searcher.search(&Query::new(&source)).unwrap();
    assert_eq!(
        (search.reached(), search.max_depth(), search.depth_sum()),
        (269, 4, 895)
    );
}

#[test]
#[ignore = "needs the real graphs that GPUBFS_GRAPHS names"]
fn our_sg_equals_the_one_that_gap_wrote() {
    let ours = written(
        &Reader::new().open(path("email-Eu-core.csv")).unwrap(),
        "sg",
    );
    assert!(ours == fs::read(path("email-Eu-core.sg")).unwrap());
}

#[test]
#[ignore = "needs the real graphs that GPUBFS_GRAPHS names"]
fn each_odd_file_gets_its_documented_reading_or_error() {
    let outcomes = [
        ("lp_afiro.mtx", Err("27 by 51")),
        ("full.mtx", Err("\"array\"")),
        ("a2.mtx", Err("line 9: a row index of 0 is out of range")),
        ("Ragusa16.mtx", Ok((24, "more values than the banner"))),
        ("karate_str.mtx", Ok((34, "read as an edge list"))),
        ("negative-vertex-id.csv", Ok((3, ""))),
        ("out.moreno_crime_crime", Ok((829 + 551, "bipartite"))),
        ("gap-4.graph", Err("line 3: expected the vertex's size")),
        ("bremen_dist.gr.gz", Err("--columns 2,3")),
        ("ca-GrQc-truncated.txt.gz", Err("ends early")),
    ];
    assert_eq!(fs::read_dir(path("odd")).unwrap().count(), outcomes.len());
    for (name, expected) in outcomes {
        match (Reader::new().open(path("odd").join(name)), expected) {
            (Ok(dataset), Ok((vertex_count, warning))) => {
                assert_eq!(dataset.graph().vertex_count(), vertex_count, "{name}");
                assert_mentions(&dataset.warnings().join("\n"), &[warning]);
            }
            (Err(error), Err(cause)) => assert_mentions(&error.spelt(flag), &[name, cause]),
            (outcome, _) => panic!("{name}: {outcome:?}"),
        }
    }
    let advised = Reader::new().format(Format::Snap).columns(2, 3);
    let bremen = advised.open(path("odd/bremen_dist.gr.gz")).unwrap();
    assert!(arcs(&bremen).contains(&("0".into(), "24021".into())));
}
