//! Seeded properties: any spelling of any graph reads back, and no damage causes a panic.

use std::collections::BTreeSet;

use bfs_host::io::{Format, Reader};
use fastrand::Rng;

use crate::common::*;

type Edges = Vec<[String; 2]>;

/// Ids of one of the kinds that take different paths through the numbering.
fn random_id(rng: &mut Rng, kind: u64) -> String {
    const PIECES: [&str; 14] = [
        "a", "Z", "0", "7", "#", "%", "//", "-", ",", ";", "\"", "x y", "x\ny", "é共",
    ];
    match kind {
        0 => rng.u32(..50).to_string(),
        1 => rng.u32(..).to_string(),
        2 => rng.i64(..).to_string(),
        3 => rng.u64(..).to_string(),
        4 => (0..rng.usize(1..4))
            .map(|_| rng.choice(PIECES).unwrap())
            .collect(),
        _ => {
            let kind = rng.u64(..5);
            random_id(rng, kind)
        }
    }
}

fn random_edges(rng: &mut Rng, kind: u64, vertices: usize, edges: usize) -> Edges {
    let ids: Vec<_> = (0..vertices).map(|_| random_id(rng, kind)).collect();
    (0..edges)
        .map(|_| [(); 2].map(|()| rng.choice(&ids).unwrap().clone()))
        .collect()
}

/// The edges below a header, with a random separator, quoting, padding and line endings.
fn spell(rng: &mut Rng, edges: &Edges) -> String {
    let separator = rng.choice([",", ";", "\t", "|"]).unwrap();
    let weight = if rng.bool() {
        format!("{separator}0.5")
    } else {
        String::new()
    };
    let mut text = format!(
        "Source{separator}Target{}\n",
        weight.replace("0.5", "Weight")
    );
    for edge in edges {
        let [from, to] = edge.each_ref().map(|id| {
            let padding = if rng.u8(..8) == 0 { " " } else { "" };
            if rng.u8(..8) == 0 || id.contains([',', ';', '"', '\n', '#', '%', '/']) {
                format!("{padding}\"{}\"{padding}", id.replace('"', "\"\""))
            } else {
                format!("{padding}{id}{padding}")
            }
        });
        let ending = rng
            .choice(["\n", "\n", "\r\n", "\r", "\n\n", "\n# a remark\n"])
            .unwrap();
        text += &format!("{from}{separator}{to}{weight}{ending}");
    }
    text
}

fn assert_reads_back(seed: u64, vertices: usize, edges: usize) {
    let mut rng = Rng::with_seed(seed);
    let edges = random_edges(&mut rng, seed % 6, vertices, edges);
    let text = spell(&mut rng, &edges);
    let dataset = read(&Reader::new().exact_ids(), &text);
    let expected = edges
        .iter()
        .filter(|[from, to]| from != to)
        .map(|edge| edge.clone().into());
    assert!(
        arcs(&dataset) == expected.collect(),
        "seed {seed}: {:?}",
        &text.as_bytes()[..text.len().min(500)]
            .escape_ascii()
            .to_string()
    );
    let ids: BTreeSet<_> = edges.into_iter().flatten().collect();
    assert_eq!(
        dataset.graph().vertex_count() as usize,
        ids.len(),
        "seed {seed}"
    );
    for id in ids {
        assert_eq!(
            dataset
                .ids()
                .name(dataset.ids().vertex(&id).unwrap())
                .to_string(),
            id
        );
    }
    if seed.is_multiple_of(7) {
        assert_same(&read(&Reader::new(), written(&dataset, "gbfs")), &dataset);
    }
}

#[test]
fn small_tables_read_back() {
    for seed in 0..600 {
        assert_reads_back(seed, 1 + seed as usize % 23, 1 + seed as usize % 41);
    }
}

#[test]
fn tables_of_several_blocks_read_back() {
    assert_reads_back(5, 3000, 90_000);
}

#[test]
fn many_sparse_32_bit_ids_read_back() {
    assert_reads_back(1, 30_000, 60_000);
    let extremes = read(&Reader::new(), "4294967295 0\n0 7\n");
    assert_eq!(outline(&extremes), "0>7 4294967295>0");
}

#[test]
fn a_bare_integer_list_never_loses_an_edge() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let edges: Vec<_> = (0..rng.usize(1..9))
            .map(|_| (rng.u8(..7), rng.u8(..7)))
            .collect();
        let text: String = edges
            .iter()
            .map(|(from, to)| format!("{from} {to}\n"))
            .collect();
        let dataset = named("g.txt")
            .read(text.as_bytes())
            .unwrap_or_else(|error| {
                assert_mentions(&error.spelt(flag), &["line 1", "--no-header"]);
                read(&named("g.el"), &text)
            });
        let expected = edges
            .iter()
            .filter(|(from, to)| from != to)
            .map(|(from, to)| (from.to_string(), to.to_string()));
        assert!(arcs(&dataset) == expected.collect(), "{text:?}");
    }
}

#[test]
fn damaged_files_give_an_error_or_a_usable_dataset() {
    let small = read(&Reader::new(), "0 1\n1 2\n");
    let samples: [Vec<u8>; 9] = [
        "Title\nfrom,to,note\n\"a,b\",c,\"x\ny\"\n#c,d,\n".into(),
        "# Nodes: 3 Edges: 2\n3 2\n1\t2\n2\t3\n".into(),
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.0\n3 2 2\n".into(),
        "c x\np sp 3 2\na 1 2 1\na 2 3 1\n".into(),
        "3 2 11\n1 2 5\n1 1 5 3 5\n1 2 5\n".into(),
        "% bip unweighted\n% 2 2 1\n1 1\n2 1\n".into(),
        crate::grids::MAP.into(),
        written(&small, "sg"),
        crate::grids::image(
            png::ColorType::Grayscale,
            png::BitDepth::Eight,
            &[0, 255, 255, 0],
        ),
    ];
    let formats: Vec<_> = Format::ALL
        .iter()
        .map(|&format| Reader::new().format(format))
        .collect();
    for seed in 0..6000 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            let (at, byte) = (
                rng.usize(..bytes.len()),
                *rng.choice(b"\n\r\t ,\"#%-09\0\xff").unwrap(),
            );
            match rng.u8(..3) {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => drop(bytes.remove(at)),
            }
        }
        let reader = if rng.bool() {
            Reader::new()
        } else {
            rng.choice(&formats).unwrap().clone()
        };
        match reader.read(&bytes[..]) {
            Ok(dataset) if dataset.graph().grid().is_some() => {}
            Ok(dataset) => {
                for (name, vertex) in names(&dataset).iter().zip(0..) {
                    assert_eq!(dataset.ids().vertex(name).unwrap(), vertex, "seed {seed}");
                }
            }
            Err(error) => assert!(
                !error.to_string().contains(char::is_control),
                "seed {seed}: {error:?}"
            ),
        }
    }
}
