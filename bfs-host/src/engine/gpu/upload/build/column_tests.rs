//! From columns of ids, the device makes the ids and the lists that the host does.

use super::tests::{lists_in_order, lists_of};
use super::{download_column, from_columns};
use crate::Direction::{Directed, Undirected};
use crate::engine::gpu::plan::tuning::Tuning;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::testing::on_each_device;
use crate::engine::gpu::upload::budget::Budget;
use crate::support::hash::mix;
use crate::{Column, DeviceColumn, Edges, Graph, IdType, Ids};

on_each_device!(
    ids_of_every_spread_and_type_are_numbered_in_order,
    columns_may_differ_in_type_and_come_in_chunks,
    columns_on_the_device_are_read_with_their_strides,
);

/// Rounds that end inside columns, and one for everything.
const ROUNDS: [u32; 2] = [700, 1 << 25];

fn integers(ids: &Ids) -> Vec<i128> {
    (0..ids.len()).map(|v| ids.integer(v).unwrap()).collect()
}

fn check(stream: &Stream, edges: &Edges<'_>, round_ids: u32, (graph, ids): &(Graph<'_>, Ids)) {
    let tuning = Tuning {
        round_ids,
        ..Tuning::default()
    };
    let id_type = edges.check().unwrap();
    let built = from_columns(stream, edges, id_type, tuning, &Budget::new(u64::MAX));
    let (lists, sorted) = built.unwrap().expect("integers of one sign");
    let expected = integers(ids);
    let case = format!(
        "{id_type} from {:?}, in rounds of {round_ids}",
        expected.first()
    );
    assert!(integers(&sorted.download().unwrap()) == expected, "{case}");
    if let Some(&last) = expected.last() {
        assert_eq!(sorted.get(ids.len() - 1).unwrap(), last, "{case}");
    }
    assert!(lists_in_order(stream, &lists) == lists_of(graph), "{case}");
}

fn check_columns<'a>(
    stream: &Stream,
    sources: impl Into<Column<'a>>,
    targets: impl Into<Column<'a>>,
) {
    let (sources, targets) = (sources.into(), targets.into());
    for (direction, round_ids) in [Directed, Undirected].into_iter().zip(ROUNDS) {
        let expected = Graph::from_columns(sources, targets, direction).unwrap();
        check(
            stream,
            &Edges::new(sources, targets, direction),
            round_ids,
            &expected,
        );
    }
}

/// Two columns of `len` rows, each with the `id` of one of `distinct` numbers.
fn drawn<T>(len: u64, distinct: u64, id: impl Fn(u64) -> T) -> [Vec<T>; 2] {
    [0, len].map(|first| {
        (first..first + len)
            .map(|row| id(mix(row + 1) % distinct))
            .collect()
    })
}

fn ids_of_every_spread_and_type_are_numbered_in_order(stream: &Stream) {
    let extreme = |n: u64| [0, 1, u64::MAX, u64::MAX - 1, 1 << 63, (1 << 63) - 1][n as usize % 6];
    let spreads: [(_, _, &dyn Fn(u64) -> u64); 10] = [
        (0, 1, &|n| n),
        (900, 1, &|_| 7),
        (900, 40, &|n| n + 1000),
        (900, 40, &|n| n.wrapping_sub(20)),
        (900, 3000, &|n| n.wrapping_sub(1500)),
        (300, 6, &extreme),
        (300, 2, &|n| n * u64::MAX),
        (2500, 300, &mix),
        (400, 1 << 40, &mix),
        // Nearly all share their high bits.
        (900, 200, &|n| if n == 0 { 1 << 62 } else { 3 * n }),
    ];
    for (len, distinct, id) in spreads {
        let [a, b] = drawn(len, distinct, id);
        check_columns(stream, &a, &b);
        let [a, b] = drawn(len, distinct, |n| id(n) as i64);
        check_columns(stream, &a, &b);
        let [a, b] = drawn(len, distinct, |n| id(n) as i32);
        check_columns(stream, &a, &b);
    }
    let leaves: Vec<u32> = (0..5000).map(|leaf| u32::MAX - 5 * leaf).collect();
    check_columns(stream, &vec![leaves[77]; 5000], &leaves);
    check_columns(stream, &[3i64; 900], &[-3i64; 900]);
}

fn columns_may_differ_in_type_and_come_in_chunks(stream: &Stream) {
    let [narrow, _] = drawn(901, 99, |n| n as i32 - 50);
    let [_, unsigned] = drawn(901, 99, |n| (n as u32).wrapping_sub(50));
    let [wide, _] = drawn(901, 99, |n| (n as i64 - 50) << 31);
    check_columns(stream, &narrow, &unsigned);
    check_columns(stream, &narrow, &wide);
    let chunks = [&wide[..1], &[], &wide[1..800], &wide[800..]].map(Column::from);
    check_columns(stream, Column::Chunks(&chunks), &unsigned);

    let lone = [i64::MIN, 3];
    let edges = Edges::new(&[3, 5], &[4, 3], Directed).vertices(&lone);
    let graph = Graph::from_edges(4, [(1, 2), (3, 1)], Directed).unwrap();
    let (ids, _) = Ids::number(&[(&[i64::MIN, 3, 4, 5]).into()]).unwrap();
    check(stream, &edges, 3, &(graph, ids));
}

fn columns_on_the_device_are_read_with_their_strides(stream: &Stream) {
    fn check_rows<T>(stream: &Stream, id_type: IdType, id: impl Fn(u64) -> T)
    where
        T: bytemuck::Pod + Into<i128>,
        for<'a> &'a Vec<T>: Into<Column<'a>>,
    {
        let [a, b] = drawn(1000, 300, id);
        let rows: Vec<T> = a.iter().zip(&b).flat_map(|(&a, &b)| [a, a, b]).collect();
        let buffer = Buffer::new(stream.device(), rows.len() as u64).unwrap();
        // SAFETY: the buffer has room for the rows.
        unsafe { stream.write(buffer.array(), &rows).unwrap() };
        let [sources, targets] = [0, 2].map(|first| {
            DeviceColumn::new(buffer.array().slice(first, 1).address, 1000, id_type).stride(3)
        });
        // SAFETY: the buffer holds the columns, and outlives the edges.
        let edges = unsafe { Edges::on_device(sources, targets, Undirected) };
        for round_ids in ROUNDS {
            check(
                stream,
                &edges,
                round_ids,
                &Graph::from_columns(&a, &b, Undirected).unwrap(),
            );
        }
        let fetched = download_column(stream, targets).unwrap();
        assert!(
            fetched
                .into_iter()
                .eq(b.into_iter().map(|id| id.into() as u64))
        );
    }
    check_rows(stream, IdType::Signed(32), |n| mix(n) as i32);
    check_rows(stream, IdType::Unsigned(32), |n| mix(n) as u32);
    check_rows(stream, IdType::Signed(64), |n| mix(n) as i64);
    check_rows(stream, IdType::Unsigned(64), mix);
}
