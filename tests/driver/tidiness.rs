//! What the library does to the driver. The mock itself aborts on a call outside the context, on a
//! dead handle, and on memory that is freed with work in flight.

use crate::generated;
use crate::mock::with_mock;
use bfs_host::{Engine, Error, Graph, Result, Searcher, internals};
use std::thread;

const REFUSED_LAUNCH: i32 = 801;

/// Goes as far as the mock can, which runs no kernels.
fn start_a_search(engine: &Engine, graph: &Graph<'_>) -> Result<()> {
    match engine
        .upload(graph)
        .and_then(|graph| Searcher::new(&graph)?.run(0))
    {
        Ok(_) => panic!("the mock ran a search"),
        Err(Error::Driver {
            code: REFUSED_LAUNCH,
            ..
        }) => Ok(()),
        Err(error) => Err(error),
    }
}

#[test]
fn devices_are_described() {
    with_mock(|mock| {
        mock.set("devices", 2);
        mock.set("free_bytes", 12_345);
        mock.set("version", 12_080);
        let devices = Engine::devices().unwrap();
        let [_, device] = &devices[..] else {
            panic!("{devices:?}");
        };
        assert_eq!(device.name(), "Mock GPU");
        assert_eq!(device.compute_capability(), (9, 0));
        assert_eq!(device.multiprocessors(), 4);
        assert_eq!(
            (device.free_bytes(), device.total_bytes()),
            (12_345, 1 << 30)
        );
        assert_eq!(device.driver_version(), (12, 8));
    });
}

#[test]
fn counting_devices_makes_no_context() {
    with_mock(|mock| {
        for count in [3, 0] {
            mock.set("devices", count);
            assert_eq!(i64::from(internals::device_count().unwrap()), count);
        }
        assert_eq!(mock.get("ever_retained"), 0);
        mock.set("devices", 3);
        Engine::gpu(2).unwrap();
        assert_eq!(mock.get("ever_retained"), 1);
    });
}

#[test]
fn whichever_call_fails_it_is_reported_and_nothing_leaks() {
    with_mock(|mock| {
        const UNKNOWN: i32 = 4321;
        let graph = generated("dkron:6");
        let application_context = mock.get("context");
        mock.set("fail_status", UNKNOWN.into());
        let mut survived = Vec::new();
        for call in 1.. {
            mock.set("fail_in", call);
            let outcome = Engine::gpu(0).and_then(|engine| start_a_search(&engine, &graph));
            mock.assert_nothing_is_held();
            assert_eq!(mock.get("context"), application_context);
            match outcome {
                Err(Error::Driver { code: UNKNOWN, .. }) => {}
                Err(error) => panic!("call {call}: {error}"),
                Ok(()) if mock.get("fail_in") > 0 => {
                    assert!(call > 20, "only {call} calls were made");
                    break;
                }
                Ok(()) => survived.push(call),
            }
        }
        // That one loads the machine code, and the PTX stands in for it.
        assert_eq!(survived.len(), 1, "{survived:?} were ignored");
    });
}

#[test]
fn kernels_are_compiled_on_first_use_and_shared_by_engines() {
    with_mock(|mock| {
        let graph = generated("kron:6");
        let first = Engine::gpu(0).unwrap();
        assert_eq!(mock.get("compilations"), 0);
        start_a_search(&first, &graph).unwrap();
        let compiled = mock.get("compilations");
        assert!(compiled > 0);
        start_a_search(&Engine::gpu(0).unwrap(), &graph).unwrap();
        assert_eq!(mock.get("compilations"), compiled);
    });
}

#[test]
fn nothing_is_compiled_for_a_card_that_takes_the_machine_code() {
    with_mock(|mock| {
        mock.set("takes_machine_code", 1);
        start_a_search(&Engine::gpu(0).unwrap(), &generated("kron:6")).unwrap();
        assert_eq!((mock.get("compilations"), mock.get("live")), (0, 0));
    });
}

#[test]
fn a_driver_that_cannot_read_the_machine_code_is_not_given_it() {
    with_mock(|mock| {
        mock.set("takes_machine_code", 1);
        for (version, compiles) in [(12_040, false), (12_030, true)] {
            mock.set("version", version);
            start_a_search(&Engine::gpu(0).unwrap(), &generated("kron:6")).unwrap();
            assert_eq!(mock.get("compilations") > 0, compiles);
        }
    });
}

#[test]
fn a_kernel_is_compiled_once_at_whichever_call_its_machine_code_fails() {
    with_mock(|mock| {
        mock.set("takes_machine_code", 1);
        for stage in 1..=4 {
            mock.set("machine_code_fails_at", stage);
            let engine = Engine::gpu(0).unwrap();
            let compilations = [(); 2].map(|()| {
                mock.set("compilations", 0);
                start_a_search(&engine, &generated("kron:6")).unwrap();
                mock.get("compilations")
            });
            assert!(
                matches!(compilations, [(1..), 0]),
                "{stage}: {compilations:?}"
            );
        }
    });
}

#[test]
fn objects_outlive_their_engine_and_thread() {
    with_mock(|mock| {
        let prepare = || Searcher::new(&Engine::gpu(0)?.upload(&generated("kron:6"))?);
        let searcher = thread::spawn(prepare).join().unwrap().unwrap();
        assert!(mock.get("live") > 0 && mock.get("retained") == 1);
        thread::scope(|scope| {
            scope.spawn(|| {
                drop(searcher);
                assert_eq!(mock.get("context"), 0);
            });
        });
    });
}

#[test]
fn nothing_is_compiled_after_a_warm_up() {
    with_mock(|mock| {
        let engine = Engine::gpu(0).unwrap();
        engine.warm_up().unwrap();
        let ptx = include_str!("../../bfs-host/ptx/kernels.ptx");
        let kernels = ptx.matches(".entry ").count() as i64;
        assert_eq!(mock.get("compilations"), kernels);
        engine.warm_up().unwrap();
        for generator in ["dkron:6", "open:4x4"] {
            start_a_search(&engine, &generated(generator)).unwrap();
        }
        assert_eq!(mock.get("compilations"), kernels);
    });
}

#[test]
fn a_head_start_compiles_only_while_there_is_time() {
    with_mock(|mock| {
        let engine = Engine::gpu(0).unwrap();
        engine.warm_up_while(|| mock.get("compilations") < 2);
        assert_eq!(mock.get("compilations"), 2);
    });
}
