//! Lists in host memory, as the driver sees them.

use crate::generated;
use crate::mock::{Mock, with_mock};
use bfs_host::{Backend, DeviceGraph, Engine, Error, Graph, Job, MemoryPlan, Result};

/// The mock's unit of a range of addresses.
const GRANULE: u64 = 4096;

/// A graph, on a card that has room for its vertices and most of its lists.
fn too_large(mock: &Mock) -> Graph<'static> {
    let graph = generated("urand:11");
    let least = MemoryPlan::least_of(&graph).unwrap();
    let free = least.total_bytes() + least.host_bytes() * 3 / 4;
    mock.set("free_bytes", free as i64);
    graph
}

fn on_request(graph: &Graph<'_>) -> Result<DeviceGraph> {
    Engine::gpu(0)?.with_host_memory().upload(graph)
}

fn host_bytes(uploaded: Result<DeviceGraph>) -> u64 {
    uploaded.unwrap().memory().unwrap().host_bytes()
}

#[test]
fn auto_uses_it_and_gpu_only_on_request() {
    with_mock(|mock| {
        let graph = too_large(mock);
        let unasked = Engine::gpu(0).unwrap().upload(&graph);
        assert!(matches!(unasked, Err(Error::OutOfDeviceMemory { .. })));
        let far = host_bytes(on_request(&graph));
        let near = 4 * graph.arc_count() - far;
        assert!(far > 0 && near > 0 && near.is_multiple_of(GRANULE));
        assert_eq!(host_bytes(Engine::auto(0).upload(&graph)), far);
    });
}

#[test]
fn a_job_of_one_search_takes_the_cpu_rather_than_lock_its_lists() {
    with_mock(|mock| {
        let graph = too_large(mock);
        let upload = |searches| Job::Searches(searches).gpu_engine(0).upload(&graph);
        assert_eq!(upload(1).unwrap().backend(), Backend::Cpu);
        assert!(host_bytes(upload(2)) > 0);
    });
}

#[test]
fn a_system_that_cannot_join_the_two_memories_keeps_whole_lists_on_the_host() {
    with_mock(|mock| {
        let graph = too_large(mock);
        mock.set("maps_host_memory", 0);
        assert_eq!(host_bytes(on_request(&graph)), 4 * graph.arc_count());
    });
}

#[test]
fn lists_that_the_nearest_node_refuses_go_whole_into_plain_page_locked_memory() {
    with_mock(|mock| {
        let graph = too_large(mock);
        mock.set("node_bytes", GRANULE as i64);
        assert_eq!(host_bytes(on_request(&graph)), 4 * graph.arc_count());
    });
}

#[test]
fn too_little_to_lock_is_an_error_and_auto_takes_the_cpu() {
    with_mock(|mock| {
        let graph = too_large(mock);
        for lockable in [0, GRANULE] {
            mock.set("lockable_bytes", lockable as i64);
            let error = on_request(&graph).unwrap_err();
            assert!(matches!(error, Error::OutOfHostMemory { needed, .. } if needed > GRANULE));
            let bytes = 4 * graph.arc_count();
            assert!(
                error
                    .to_string()
                    .contains(&format!("would not lock {bytes} bytes")),
                "{error}"
            );
            let fallen_back = Engine::auto(0).upload(&graph).unwrap();
            assert_eq!(fallen_back.backend(), Backend::Cpu);
            let reason = fallen_back.fallback_reason();
            assert!(matches!(reason, Some(Error::OutOfHostMemory { .. })));
            mock.assert_nothing_is_held();
        }
    });
}

#[test]
fn whichever_call_fails_nothing_leaks() {
    with_mock(|mock| {
        const UNKNOWN: i32 = 4321;
        let graph = too_large(mock);
        mock.set("fail_status", UNKNOWN.into());
        let mut joining_failed = false;
        for call in 1.. {
            mock.set("fail_in", call);
            match on_request(&graph) {
                Err(Error::Driver {
                    code: UNKNOWN,
                    operation,
                    ..
                }) => joining_failed |= operation.starts_with("join"),
                Err(error) => panic!("call {call}: {error}"),
                Ok(_) if mock.get("fail_in") > 0 => break,
                Ok(_) => {}
            }
            mock.assert_nothing_is_held();
        }
        assert!(joining_failed);
    });
}
