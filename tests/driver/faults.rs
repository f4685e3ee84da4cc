//! Each fault is a typed error that says what to do, and `auto` then searches on the CPU.

use crate::generated;
use crate::mock::{with_mock, without_driver};
use bfs_host::{
    Backend, Betweenness, Engine, Error, Graph, Query, Result, Searcher, reference_depths,
};

/// The error of preparing `graph` on that GPU, after checking that its message has `phrases` and
/// that `auto` falls back with the same reason.
#[track_caller]
fn failure_of(device: u32, graph: &Graph<'_>, phrases: &[&str]) -> Error {
    let prepare = || -> Result<_> { Engine::gpu(device)?.upload(graph) };
    let error = prepare().unwrap_err();
    let message = error.to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }

    let uploaded = Engine::auto(device).upload(graph).unwrap();
    assert_eq!(uploaded.backend(), Backend::Cpu);
    let reason = uploaded.fallback_reason().unwrap();
    assert_eq!(
        std::mem::discriminant(reason),
        std::mem::discriminant(&error)
    );
    let depths = Searcher::new(&uploaded).unwrap().run(0).unwrap();
    assert_eq!(depths, reference_depths(graph, &Query::new(&[0])).unwrap());
    error
}

#[track_caller]
fn failure(phrases: &[&str]) -> Error {
    failure_of(0, &generated("kron:8"), phrases)
}

#[test]
fn no_driver() {
    without_driver(|| {
        let error = failure(&["no NVIDIA driver", "libcuda.so.1", "install"]);
        assert!(matches!(error, Error::NoDriver { .. }));
        assert!(matches!(Engine::devices(), Err(Error::NoDriver { .. })));
    });
}

#[test]
fn a_toolkit_stub_is_no_driver() {
    with_mock(|mock| {
        mock.set("version", 0);
        assert!(matches!(failure(&["stub"]), Error::NoDriver { .. }));
        mock.set("fail_in", 1);
        mock.set("fail_status", 34);
        assert!(matches!(Engine::gpu(0), Err(Error::NoDriver { .. })));
    });
}

#[test]
fn driver_too_old() {
    with_mock(|mock| {
        mock.set("version", 12_010);
        let error = failure(&["CUDA 12.1", "12.2 is needed", "update"]);
        assert!(matches!(error, Error::DriverTooOld { found: (12, 1), .. }));
        mock.set("version", 12_020);
        assert_eq!(Engine::gpu(0).unwrap().backend(), Backend::Gpu);
    });
}

#[test]
fn no_visible_device() {
    with_mock(|mock| {
        mock.set("devices", 0);
        assert!(matches!(
            failure(&["CUDA_VISIBLE_DEVICES"]),
            Error::NoDevice
        ));
        assert!(Engine::devices().unwrap().is_empty());
    });
}

#[test]
fn device_number_out_of_range() {
    with_mock(|mock| {
        mock.set("devices", 2);
        for number in [2, 1 << 31, u32::MAX] {
            let error = failure_of(number, &generated("kron:8"), &["from 0 to 1"]);
            assert!(
                matches!(error, Error::DeviceOutOfRange { device, count: 2, .. } if device == number)
            );
        }
        assert_eq!(Engine::gpu(1).unwrap().backend(), Backend::Gpu);
    });
}

#[test]
fn card_too_old() {
    with_mock(|mock| {
        mock.set("major", 7);
        let error = failure(&["Mock GPU", "7.0", "7.5 is needed", "newer card"]);
        assert!(matches!(error, Error::CardTooOld { found: (7, 0), .. }));
        assert_eq!(Engine::devices().unwrap()[0].compute_capability(), (7, 0));
        mock.set("minor", 5);
        assert_eq!(Engine::gpu(0).unwrap().backend(), Backend::Gpu);
    });
}

#[test]
fn no_cooperative_launches() {
    with_mock(|mock| {
        mock.set("cooperative", 0);
        let error = failure(&["cooperative", "use the CPU"]);
        assert!(matches!(error, Error::Driver { code: 801, .. }));
    });
}

#[test]
fn a_search_fills_only_the_multiprocessors_that_it_is_granted() {
    with_mock(|mock| {
        for graph in ["kron:14", "open:1000x1000"].map(generated) {
            for (reported, granted, used) in [(4, 4, 4), (2, 4, 2), (4, 3, 3), (4, 1, 1)] {
                mock.set("context_multiprocessors", reported);
                mock.set("granted_multiprocessors", granted);
                let uploaded = Engine::auto(0).upload(&graph).unwrap();
                let error = Searcher::new(&uploaded).unwrap().run(0).unwrap_err();
                // The mock accepts the grid, and then runs no search.
                assert!(matches!(error, Error::Driver { code: 801, .. }), "{error}");
                assert_eq!(mock.get("cooperative_threads"), used * 1024);
            }
        }
    });
}

#[test]
fn every_cooperative_launch_is_refused() {
    with_mock(|mock| {
        mock.set("granted_multiprocessors", 0);
        for graph in ["kron:8", "open:4x4"].map(generated) {
            let error = failure_of(0, &graph, &["MPS", "use the CPU"]);
            assert!(matches!(error, Error::Driver { code: 720, .. }));
        }
    });
}

#[test]
fn codes_that_cust_does_not_know() {
    with_mock(|mock| {
        mock.set("retain_status", 46);
        let error = failure(&["open the device", "CUDA_ERROR_MOCK", "another process"]);
        assert!(matches!(error, Error::Driver { code: 46, .. }));
        assert_eq!(Engine::devices().unwrap()[0].free_bytes(), 0);

        mock.set("retain_status", 70_000);
        let error = failure(&["70000", "does not describe", "nvidia-smi"]);
        assert!(matches!(error, Error::Driver { code: 70_000, .. }));
    });
}

#[test]
fn a_kernel_that_does_not_compile() {
    with_mock(|mock| {
        mock.set("compiles", 0);
        let error = failure(&["compile a kernel", "the mock is on strike"]);
        assert!(matches!(error, Error::Driver { code: 218, .. }));
        let error = Engine::gpu(0).unwrap().warm_up().unwrap_err();
        assert!(matches!(error, Error::Driver { code: 218, .. }));
        Engine::auto(0).warm_up().unwrap();
    });
}

#[test]
fn too_little_device_memory() {
    with_mock(|mock| {
        const FREE: u64 = 100_000;
        mock.set("free_bytes", FREE as i64);
        let error = failure_of(0, &generated("kron:13"), &["device memory", "free some"]);
        let Error::OutOfDeviceMemory { needed, free, .. } = error else {
            panic!("{error}");
        };
        assert!(free <= FREE && needed > free, "{error}");
        assert_eq!(mock.get("free_bytes"), FREE as i64);
    });
}

#[test]
fn too_little_page_locked_memory() {
    with_mock(|mock| {
        let uploaded = Engine::gpu(0)
            .unwrap()
            .upload(&generated("kron:8"))
            .unwrap();
        let held = mock.get("live");
        mock.set("lockable_bytes", 0);
        let error = Searcher::new(&uploaded).unwrap_err();
        assert!(matches!(error, Error::OutOfHostMemory { needed: 1.., .. }));
        assert_eq!(mock.get("live"), held);
        mock.set("lockable_bytes", 1 << 30);
        Searcher::new(&uploaded).unwrap();
    });
}

/// The mock runs no kernel, and a grid's betweenness needs memory for its lists before the first.
#[test]
fn betweenness_that_lacks_room_goes_to_the_cpu_only_under_auto() {
    with_mock(|mock| {
        let (row, question) = (generated("open:3x1"), Betweenness::exact().unnormalized());
        let searcher = |engine: Engine| Searcher::new(&engine.upload(&row).unwrap()).unwrap();
        let [mut insisting, mut automatic] =
            [Engine::gpu(0).unwrap(), Engine::auto(0)].map(searcher);
        mock.set("free_bytes", 1);
        let refused = insisting.betweenness(&question);
        assert!(matches!(refused, Err(Error::OutOfDeviceMemory { .. })));
        let scores = automatic.betweenness(&question).unwrap();
        assert_eq!(scores.of_vertices(), [0.0, 1.0, 0.0]);
        let reason = scores.fallback_reason();
        assert!(matches!(reason, Some(Error::OutOfDeviceMemory { .. })));
    });
}
