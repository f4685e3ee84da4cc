//! From columns of ids to an answer.

use crate::question::Question;
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, generated};
use crate::subject::Subject;
use bfs_host::Direction::Directed;
use bfs_host::internals::{Emulator, engine_on};
use bfs_host::io::{Dataset, Reader};
use bfs_host::{
    Backend, Built, Column, DeviceColumn, Edges, Engine, Error, Graph, IdType, MemoryPlan,
};
use std::collections::BTreeSet;
use std::sync::Arc;

on_every_engine!(
    integers_and_text_give_the_graph_of_the_host,
    unsuitable_columns_are_refused,
    a_file_gives_the_same_graph_whatever_builds_it,
);
on_kernels!(built_lists_get_the_indexes_of_uploaded_ones);

/// The arcs of a generated graph, with an `id` for each vertex.
pub fn columns<T>(generator: &str, id: impl Fn(u32) -> T) -> [Vec<T>; 2] {
    let graph = &generated(generator);
    let arcs = (0..graph.vertex_count()).flat_map(|a| graph.neighbors(a).map(move |b| (a, b)));
    let (sources, targets) = arcs.map(|(from, to)| (id(from), id(to))).unzip();
    [sources, targets]
}

pub fn scattered(vertex: u32) -> i64 {
    i64::from(vertex).wrapping_mul(0x1e37_79b9_7f4a_7c15)
}

/// Compares the ids and a search with those of the graph that the host builds.
pub fn check(built: &Built, [sources, targets]: [Column<'_>; 2]) {
    let direction = built.graph().direction();
    let (graph, ids) = Graph::from_columns(sources, targets, direction).unwrap();
    assert_eq!(built.graph().arc_count(), graph.arc_count());
    for vertex in [0, ids.len() / 3, ids.len() - 1] {
        if let Some(id) = ids.integer(vertex) {
            assert_eq!(built.vertex_of_integer(id).unwrap(), Some(vertex));
            let next = built.vertex_of_integer(id + 1).unwrap();
            assert_eq!(next, ids.vertex_of_integer(id + 1));
        }
    }
    let ours = built.ids().unwrap();
    assert_eq!((ours.len(), built.id_type()), (ids.len(), ids.id_type()));
    assert_eq!(ours.id_type(), ids.id_type());
    assert!(
        (0..ids.len()).all(|v| (ours.integer(v), ours.text(v)) == (ids.integer(v), ids.text(v)))
    );
    let mut subject = Subject::new("columns".into(), graph, built.graph().clone());
    subject.check(&Question::from(&[subject.hub()]).parents());
    subject.check(&Question::from(&[subject.hub()]).reverse());
}

fn integers_and_text_give_the_graph_of_the_host(rig: &Rig) {
    let generator = rig.size(["dkron:7", "dkron:12", "dkron:16"]);
    let signed = columns(generator, scattered);
    let unsigned = columns(generator, |vertex| scattered(vertex) as u64);
    let names = columns(generator, |vertex| format!("v{vertex}"));
    let names: [Vec<&str>; 2] = (names.each_ref()).map(|end| end.iter().map(|id| &**id).collect());
    for ends in [
        signed.each_ref().map(Column::from),
        names.each_ref().map(Column::from),
        // No type of 64 bits holds both.
        [(&signed[0]).into(), (&unsigned[1]).into()],
    ] {
        for direction in DIRECTIONS {
            let built = rig.engine.build(&Edges::new(ends[0], ends[1], direction));
            let built = built.unwrap();
            assert_eq!(built.graph().backend(), rig.engine.backend());
            check(&built, ends);
        }
    }
    let no_edges = Edges::new(&[0; 0], &[0; 0], Directed);
    let empty = rig.engine.build(&no_edges).unwrap();
    assert!(empty.graph().vertex_count() == 0 && empty.ids().unwrap().is_empty());
    let lone = rig.engine.build(&no_edges.vertices(&[9, -1, 9])).unwrap();
    assert_eq!(
        (lone.graph().vertex_count(), lone.graph().arc_count()),
        (2, 0)
    );
    assert_eq!(lone.vertex_of_integer(9).unwrap(), Some(1));
}

fn a_file_gives_the_same_graph_whatever_builds_it(rig: &Rig) {
    let spellings: [fn(u32) -> String; 6] = [
        |vertex| (3 * vertex).to_string(),
        |vertex| (scattered(vertex) >> (vertex % 64)).to_string(),
        |vertex| (scattered(vertex) as u64 >> (vertex % 64)).to_string(),
        // No type of 64 bits holds both.
        |vertex| (i128::from(scattered(vertex)) + (i128::from(vertex % 2) << 63)).to_string(),
        |vertex| format!("v{vertex}"),
        |vertex| format!("{vertex}{}", [".0", ""][vertex as usize % 2]),
    ];
    let lists = |dataset: &Dataset| {
        let list = |from| BTreeSet::from_iter(dataset.graph().neighbors(from));
        let ids = dataset.ids();
        let lists = (0..ids.len()).map(|from| (ids.name(from).to_string(), list(from)));
        (Vec::from_iter(lists), ids.declared_type())
    };
    let readers = [Reader::new(), Reader::new().undirected()].map(|reader| reader.header(false));
    for (spelt, reader) in spellings.into_iter().zip(readers.iter().cycle()) {
        let [sources, targets] = columns(rig.size(["dkron:7", "dkron:12", "dkron:16"]), spelt);
        let rows = (sources.iter().zip(&targets)).map(|(from, to)| format!("{from} {to}\n"));
        let file = rows.rev().collect::<String>().repeat(2) + "5 5\n";
        let expected = reader.read(file.as_bytes()).unwrap();
        for limit in [1, u64::MAX] {
            let engine = rig.engine.clone().with_memory_limit(limit);
            let has_room = engine.backend() == Backend::Gpu && limit > 1;
            let reader = reader.clone().build_on(move |_| Some(engine.clone()));
            let dataset = reader.read(file.as_bytes()).unwrap();
            assert_eq!(dataset.on_gpu().is_some(), has_room);
            assert_eq!(dataset.hub().unwrap(), expected.graph().hub());
            assert!(lists(&dataset) == lists(&expected));
            if let Some(built) = dataset.on_gpu() {
                let mut subject =
                    Subject::new("a file".into(), expected.graph().clone(), built.clone());
                subject.check(&Question::from(&[subject.hub()]).parents());
            }
        }
    }
}

fn unsuitable_columns_are_refused(rig: &Rig) {
    let on_device = |column: DeviceColumn| {
        // SAFETY: each column is refused before it is read.
        unsafe { Edges::on_device(column, column, Directed) }
    };
    for (edges, cause) in [
        (Edges::new(&[1, 2], &[1], Directed), "2 and 1"),
        (Edges::new(&[1], &["a"], Directed), "text"),
        (
            on_device(DeviceColumn::new(4, 1, IdType::Signed(64))),
            "multiple of 8",
        ),
        (
            on_device(DeviceColumn::new(8, 1, IdType::Signed(16))),
            "int16",
        ),
        (
            on_device(DeviceColumn::new(8, 2, IdType::Signed(32)).stride(u64::MAX)),
            "address",
        ),
    ] {
        let error = rig.engine.build(&edges).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn built_lists_get_the_indexes_of_uploaded_ones(rig: &Rig) {
    let [mut sources, mut targets] = columns("rgg:10", |vertex| vertex);
    sources.reverse();
    targets.reverse();
    let rig = rig.tuned("ball_degree=0,pack_percent=100");
    let built = rig.engine.build(&Edges::new(&sources, &targets, Directed));
    let (graph, _) = Graph::from_columns(&sources, &targets, Directed).unwrap();
    let uploaded = rig.engine.upload(&graph).unwrap();
    let [built, uploaded] = [built.unwrap().graph(), &uploaded].map(|g| g.memory().unwrap());
    assert_eq!(built.total_bytes(), uploaded.total_bytes());
}

#[test]
fn the_plan_tells_whether_the_device_builds() {
    let [sources, targets] = columns("dkron:8", scattered);
    let ends = [(&sources).into(), (&targets).into()];
    let vertices = Graph::from_columns(ends[0], ends[1], Directed)
        .unwrap()
        .1
        .len();
    let plan = MemoryPlan::for_edges(vertices, sources.len() as u64, Directed).unwrap();
    let build = |limit| {
        let emulator = Arc::new(Emulator::new(Default::default()));
        let engine = engine_on(emulator.clone()).with_memory_limit(limit);
        let built = engine
            .build(&Edges::new(ends[0], ends[1], Directed))
            .unwrap();
        let (used, memory) = (emulator.usage().peak_bytes, built.graph().memory().unwrap());
        assert!(
            used <= limit.min(memory.peak_bytes()),
            "{used} bytes of {limit}"
        );
        check(&built, ends);
        (used, memory.building_bytes())
    };
    let needed = plan.building_bytes();
    let (used, building) = build(needed);
    assert!(
        building == needed && used > needed * 9 / 10,
        "{used} of {building}, {needed}"
    );
    assert!(build(needed - 1).1 < needed / 2, "the host numbers the ids");
    assert_eq!(
        build(16 * sources.len() as u64).1,
        0,
        "the host builds the lists"
    );
}

#[test]
fn columns_on_the_device_go_to_the_host_only_if_they_must() {
    let [sources, targets] = columns("dkron:8", scattered);
    let emulator = Arc::new(Emulator::new(Default::default()));
    let [from, to] = [&sources, &targets].map(|ids| {
        let address = emulator.place(bytemuck::cast_slice(ids));
        DeviceColumn::new(address, ids.len() as u64, IdType::Signed(64))
    });
    // SAFETY: the emulator keeps the columns, and the CPU engine refuses them.
    let edges = unsafe { Edges::on_device(from, to, Directed) };
    let refusal = Engine::cpu().build(&edges);
    assert!(matches!(refusal, Err(Error::NeedsGpu { .. })));

    for (limit, keeps_ids) in [(u64::MAX, true), (20 * sources.len() as u64, false)] {
        let engine = engine_on(emulator.clone()).with_memory_limit(limit);
        let built = engine.build(&edges).unwrap();
        let held = emulator.usage().live_bytes;
        built.vertex_of_integer(sources[0]).unwrap().unwrap();
        assert_eq!(emulator.usage().live_bytes, held);
        let id_bytes = 8 * u64::from(built.ids().unwrap().len());
        assert_eq!(
            held - emulator.usage().live_bytes,
            id_bytes * u64::from(keeps_ids)
        );
        check(&built, [(&sources).into(), (&targets).into()]);
    }
}
