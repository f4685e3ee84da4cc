use std::collections::BTreeSet;

use super::*;
use crate::support::hash::mix;
use crate::{Direction, Graph};

/// Numbers two halves of `rows` as columns, and checks the result against a sorted set.
fn check_integers<T>(rows: &[T], id_type: IdType)
where
    T: Copy + Ord + Into<i128> + TryFrom<i128> + Default + Send + fmt::Debug,
    for<'a> &'a [T]: Into<Column<'a>>,
{
    let (first, second) = rows.split_at(rows.len() / 3);
    let (ids, vertices) = Ids::number(&[first.into(), second.into()]).unwrap();
    let distinct = Vec::from_iter(BTreeSet::from_iter(rows.iter().copied()));
    let all = Vec::from_iter(0..ids.len());
    assert_eq!(ids.integers::<T>(&all).unwrap(), distinct);
    assert_eq!(ids.integers::<T>(&vertices.concat()).unwrap(), rows);
    assert_eq!(ids.vertices(rows).unwrap(), vertices.concat());
    assert_eq!(ids.declared_type(), Some(id_type));
}

#[test]
fn integers_are_numbered_in_ascending_order_however_they_lie() {
    for count in [0, 1, 5, 3_000, 70_000] {
        for shift in [0, 2, 30, 47, 56, 63] {
            let draws = || (0..count).map(|row| mix(mix(row) % (count / 2 + 1)));
            let signed = Vec::from_iter(draws().map(|draw| draw as i64 >> shift));
            check_integers(&signed, IdType::Signed(64));
            let high = Vec::from_iter(draws().map(|draw| u64::MAX - (draw >> shift)));
            check_integers(&high, IdType::Unsigned(64));
            let narrow = Vec::from_iter(signed.iter().map(|&id| id as i32));
            check_integers(&narrow, IdType::Signed(32));
        }
    }
    check_integers(&[i64::MAX, 0, i64::MIN, -1], IdType::Signed(64));
    check_integers(&[u32::MAX, 0], IdType::Unsigned(32));
}

#[test]
fn signed_beside_unsigned_takes_the_narrowest_type_that_holds_both() {
    for (signed, unsigned, id_type) in [
        (-1, 5, IdType::Signed(64)),
        (1, u64::MAX, IdType::Unsigned(64)),
        (-1_i64, u64::MAX, IdType::Signed(128)),
    ] {
        let (ids, vertices) = Ids::number(&[(&[unsigned]).into(), (&[signed]).into()]).unwrap();
        assert_eq!((ids.id_type(), vertices), (id_type, vec![vec![1], vec![0]]));
        let both: Vec<i128> = ids.integers(&[0, 1]).unwrap();
        assert_eq!(both, [signed.into(), unsigned.into()]);
        assert_eq!(ids.vertex_of_integer(unsigned), Some(1));
        assert_eq!(
            ids.vertices(&[&*unsigned.to_string()]).unwrap(),
            [crate::UNREACHED]
        );
        assert!(ids.integers::<u8>(&[0, 1]).is_err() && ids.integers::<i128>(&[2]).is_err());
    }
    let (ids, _) = Ids::number(&[(&[-1_i32]).into(), (&[1_u32]).into()]).unwrap();
    assert_eq!(ids.id_type(), IdType::Signed(64));
}

#[test]
fn text_is_numbered_in_byte_order_in_every_layout() {
    for prefix in ["", "https://example.org/"] {
        let word = |row: u64| match mix(row) % 30_000 {
            0..100 => prefix.to_owned(),
            id @ 100..200 => format!("{prefix}{}", "\0".repeat(id as usize % 12)),
            id if id % 2 == 0 => format!("{prefix}{id}"),
            id => format!("{prefix}a long stem é{id}"),
        };
        let words = Vec::from_iter((0..90_000).map(word));
        let strs = Vec::from_iter(words.iter().map(String::as_str));
        let mut large = vec![0];
        (words.iter()).for_each(|word| large.push(large[large.len() - 1] + word.len() as i64));
        let small = Vec::from_iter(large.iter().map(|&offset| offset as i32));
        let bytes = &words.concat().into_bytes();
        let chunks = [
            Column::Text {
                offsets: &small[..=40_000],
                bytes,
            },
            Column::Strs(&[]),
            Column::LargeText {
                offsets: &large[40_000..],
                bytes,
            },
        ];
        let (ids, vertices) = Ids::number(&[Column::Chunks(&chunks), (&strs).into()]).unwrap();
        let text = |vertex| String::from_utf8(ids.text(vertex).unwrap().into()).unwrap();
        assert!(
            (0..ids.len())
                .map(text)
                .eq(BTreeSet::from_iter(words.clone()))
        );
        assert!(vertices[0].iter().copied().map(text).eq(words.clone()));
        assert_eq!(vertices[0], vertices[1]);
        assert_eq!(ids.vertices(Column::Chunks(&chunks)).unwrap(), vertices[0]);
        assert_eq!((ids.integer(1), ids.text(ids.len())), (None, None));
    }
}

#[test]
fn bad_columns_are_refused() {
    let message = |sources: Column, targets: Column| {
        let built = Graph::from_columns(sources, targets, Direction::Directed);
        built.unwrap_err().to_string()
    };
    assert!(message((&[1]).into(), (&["1"]).into()).contains("text and some are integers"));
    assert!(message((&[1, 2]).into(), (&[3]).into()).contains("there are 2 and 1"));
    for offsets in [&[0, 3], &[-1, 1], &[2, 1]] {
        let bytes = b"ab";
        assert!(message(Column::Text { offsets, bytes }, (&["a"]).into()).contains("row 0"));
    }
}

#[test]
fn a_graph_of_columns_has_their_edges() {
    let sources = Vec::from_iter((0..10_000_i64).map(|id| id * 1_000 - 7));
    let (graph, ids) =
        Graph::from_columns(&sources[1..], &sources[..9_999], Direction::Directed).unwrap();
    assert_eq!((graph.arc_count(), ids.integer(1)), (9_999, Some(993)));
    assert!((1..10_000).all(|vertex| graph.neighbors(vertex).eq([vertex - 1])));
}

#[test]
fn the_exact_spelling_comes_before_one_that_is_like_it() {
    let names = [
        "7",
        "7.0",
        "Jose\u{301}",
        "Jos\u{e9}",
        "Zoe\u{308}",
        "\u{c5}sa",
        "\u{200b}7",
    ];
    let (ids, vertices) = Ids::number(&[(&names).into()]).unwrap();
    let vertices = &vertices[0];
    assert_eq!(names.map(|name| ids.vertex(name).unwrap()), vertices[..]);
    assert_eq!(ids.vertex("Zo\u{eb}").unwrap(), vertices[4]);
    assert_eq!(ids.vertex("\u{feff}A\u{30a}sa").unwrap(), vertices[5]);
    assert!(ids.vertex("7e0").is_err());

    let (ids, _) = Ids::number(&[(&[0, 7]).into()]).unwrap();
    for (spelling, vertex) in [("7.0", 1), ("7e0", 1), ("7\u{200b}", 1), ("0.0", 0)] {
        assert_eq!(ids.vertex(spelling).unwrap(), vertex);
    }
    assert!(
        ids.vertex("007")
            .unwrap_err()
            .to_string()
            .contains("it has 7")
    );
}

#[test]
fn digits_that_a_file_declares_as_text_stay_text() {
    let ids = Ids::consecutive(5, 3).declared(IdType::Text);
    assert_eq!(ids.text(1).as_deref(), Some(&b"6"[..]));
    assert_eq!(
        (
            Some(ids.vertices(&["6"]).unwrap()[0]),
            ids.vertex_of_integer(6)
        ),
        (Some(1), None)
    );
    assert!(ids.integer(1).is_none() && ids.vertex("6.0").is_err());
}
