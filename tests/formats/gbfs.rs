//! `.gbfs`: the version 1 fixture, damage, and reading in parts.

use std::fs;

use bfs_host::internals::GbfsFile;
use bfs_host::io::{Dataset, Format, Reader, write};
use bfs_host::{Connectivity, Direction, Graph, Grid};

use crate::common::*;

const SAMPLE: &[u8] = include_bytes!("fixtures/sample.csv");
/// `gpubfs convert sample.csv version-1.gbfs`. Every later release must read it: never remake it.
const VERSION_1: &[u8] = include_bytes!("fixtures/version-1.gbfs");

#[test]
fn the_version_1_fixture_is_read_and_written_byte_for_byte() {
    let dataset = read(&Reader::new(), VERSION_1);
    assert_eq!(dataset.format(), Some(Format::Gbfs));
    assert_eq!(
        names(&dataset),
        [
            "-3",
            "7",
            "18446744073709551615",
            "007",
            "Bo, Jr",
            "Zoë",
            "alone"
        ]
    );
    assert_eq!(
        outline(&dataset),
        "-3>7 7>18446744073709551615 7>007 007>Zoë Bo, Jr>-3 Zoë>Bo, Jr"
    );
    assert_eq!(written(&read(&Reader::new(), SAMPLE), "gbfs"), VERSION_1);
    assert_same(&read(&Reader::new(), gzip(VERSION_1)), &dataset);
}

/// These too were made by the first release, and are never remade.
#[test]
fn the_version_1_fixtures_of_the_other_kinds_are_read() {
    let undirected = read(
        &Reader::new(),
        include_bytes!("fixtures/version-1-undirected.gbfs"),
    );
    assert_eq!(undirected.graph().direction(), Direction::Undirected);
    assert_eq!(names(&undirected), ["1", "2", "3", "4"]);
    assert_eq!(outline(&undirected), "1>2 2>1 2>3 3>2");

    let cells = read(
        &Reader::new(),
        include_bytes!("fixtures/version-1-grid.gbfs"),
    );
    let grid = Grid::new([3, 2, 1], Connectivity::All, |cell| cell != [2, 0, 0]).unwrap();
    assert_eq!(cells.graph().grid(), Some(&grid));
    assert_eq!(cells.ids().vertex("2,1").unwrap(), 5);
}

/// A directed ring of several blocks with 8-byte offsets, put together as docs/internals/gbfs.md says.
#[test]
fn a_version_1_file_from_another_writer_is_read() {
    let (count, first_id) = (10_001_u64, 500_u64);
    let mut body: Vec<u8> = (0..=count).flat_map(u64::to_le_bytes).collect();
    body.resize(body.len().next_multiple_of(64), 0);
    body.extend((1..=count).flat_map(|next| ((next % count) as u32).to_le_bytes()));
    body.resize(body.len().next_multiple_of(64), 0);
    let checksum = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    let table: Vec<u8> = body.chunks(65_536).flat_map(checksum).collect();

    let mut header = b"\x89GBFS\r\n\x1a\x01\0\0\0\0\0\0\0".to_vec();
    header.extend([count, count, first_id].map(u64::to_le_bytes).concat());
    header.resize(120, 0);
    header[84] = 8;
    header.extend(checksum(&table));
    header.extend(checksum(&header));

    let ring: String = (0..count)
        .map(|at| format!("{} {}\n", first_id + at, first_id + (at + 1) % count))
        .collect();
    assert_same(
        &read(&Reader::new(), [header, body, table].concat()),
        &read(&Reader::new(), ring),
    );
}

#[test]
fn any_flipped_bit_cut_or_addition_is_an_error() {
    let reader = named("g.gbfs");
    for at in 0..VERSION_1.len() {
        let mut damaged = VERSION_1.to_vec();
        damaged[at] ^= 1 << (at % 8);
        assert_refused(
            &reader,
            damaged,
            &["g.gbfs", if (8..12).contains(&at) { "" } else { "damaged" }],
        );
        assert_refused(
            &reader,
            &VERSION_1[..at],
            &[if at == 0 { "empty" } else { "truncated" }],
        );
    }
    assert_refused(&reader, [VERSION_1, &[0]].concat(), &["damaged"]);
}

#[test]
fn a_newer_version_says_to_upgrade() {
    let mut newer = VERSION_1.to_vec();
    newer[8] = 2;
    assert_refused(&Reader::new(), newer, &["version 2", "upgrade"]);
}

/// The fixture with one byte changed, and its checksums made right as docs/internals/gbfs.md says.
fn forged(at: usize, byte: u8) -> Vec<u8> {
    let mut file = VERSION_1.to_vec();
    file[at] = byte;
    let table = file.len() - 4;
    for (covered, at) in [(128..table, table), (table..table + 4, 120), (0..124, 124)] {
        let checksum = crc32fast::hash(&file[covered]);
        file[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
    }
    file
}

#[test]
fn right_checksums_do_not_excuse_a_wrong_graph() {
    assert_eq!(forged(0, 0x89), VERSION_1);
    for (at, byte, part) in [
        (12, 1, "both ends"),
        (12, 9, "header"),
        (19, 0x7f, "header"),
        (90, 1, "header"),
        (132, 200, "offset"),
        (191, 1, "padding"),
        (192, 99, "out of range"),
        (192, 0, "its own vertex"),
        (263, 0, "ids"),
        (320, 200, "ids"),
        (384, 0xff, "ids"),
    ] {
        assert_refused(&Reader::new(), forged(at, byte), &[part]);
    }
}

#[test]
fn borrowed_lists_and_empty_graphs_are_written_in_canonical_form() {
    let unsorted = Graph::from_csr(&[0_u64, 4, 4, 4], &[2, 0, 1, 2], Direction::Directed).unwrap();
    assert_eq!(
        outline(&read(&Reader::new(), written(&unsorted.into(), "gbfs"))),
        "0>1 0>2"
    );
    let empty = Dataset::from(Graph::from_edges(0, [], Direction::Undirected).unwrap());
    assert_same(&read(&Reader::new(), written(&empty, "gbfs")), &empty);
}

#[test]
fn a_mapped_file_can_be_converted_onto_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.gbfs");
    fs::write(&path, VERSION_1).unwrap();
    let mapped = Reader::new().open(&path).unwrap();
    let undirected = Reader::new().undirected().open(&path).unwrap();
    write(&undirected, &path).unwrap();
    assert_same(&mapped, &read(&Reader::new(), SAMPLE));
    assert_same(&Reader::new().open(&path).unwrap(), &undirected);
}

#[test]
fn any_range_of_lists_is_read_and_checked_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.gbfs");
    let narrow = Graph::generate("kron:12".parse().unwrap(), 1).unwrap();
    let count = narrow.vertex_count();
    let (offsets, targets) = narrow.csr::<u64>().unwrap();
    let wide = Graph::from_owned_csr(offsets.into(), targets.into(), narrow.direction()).unwrap();
    for graph in [wide, narrow.clone()] {
        write(&graph.clone().into(), &path).unwrap();
        assert!(GbfsFile::is_at(&path).unwrap());
        let mut file = GbfsFile::open(&path).unwrap();
        assert_eq!(
            (file.vertex_count(), file.arc_count()),
            (count, graph.arc_count())
        );
        for range in [
            0..count,
            0..0,
            count..count,
            5..6,
            1000..3000,
            count - 1..count,
        ] {
            let lists = file.lists(range.clone()).unwrap();
            assert_eq!(lists.offsets.len(), range.len() + 1);
            for (vertex, ends) in range.zip(lists.offsets.windows(2)) {
                assert!(
                    graph
                        .neighbors(vertex)
                        .eq(lists.targets[ends[0] as usize..ends[1] as usize]
                            .iter()
                            .copied())
                );
            }
        }
        assert!(file.lists(0..count + 1).is_err());
    }

    let mut bytes = fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(1000).unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    let mut file = GbfsFile::open(&path).unwrap();
    assert!(file.lists(0..1000).is_ok());
    assert_eq!(file.ids().unwrap().vertex("9").unwrap(), 9);
    assert_mentions(
        &file.lists(1000..count).unwrap_err().to_string(),
        &["checksum"],
    );
}

#[test]
fn a_dataset_outlives_changes_to_its_file() {
    let original = read(&Reader::new(), "from,to\na,b\nb,c\n");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, written(&original, "gbfs")).unwrap();
    // SAFETY: the file is this test's own, and changes only after the mapping has been dropped.
    assert_same(
        &unsafe { Reader::new().open_mapped(&file) }.unwrap(),
        &original,
    );
    let opened = Reader::new().open(&file).unwrap();
    file.as_file().set_len(0).unwrap();
    assert_same(&opened, &original);
}
