//! The library while another stream of the context is waiting for the host.

use super::{application, expected_depths, hub, take_turn};
use crate::generated;
use bfs_host::{Engine, Query, Searcher};
use cudarc::driver::result::stream::launch_host_function;
use std::ffi::c_void;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Holds up its stream until it gets a message. It gives up in the end, so that a test which waits
/// for that stream fails instead of hanging.
unsafe extern "C" fn stall(receiver: *mut c_void) {
    // SAFETY: the test gave up this box, for one call.
    let receiver = unsafe { Box::from_raw(receiver.cast::<Receiver<()>>()) };
    let _ = receiver.recv_timeout(Duration::from_secs(60));
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn large_downloads_wait_only_for_their_own_stream() {
    let _turn = take_turn();
    let graph = generated("kron:22");
    let sources = [hub(&graph)];
    let expected = expected_depths(&graph, sources[0]);
    let mut searcher = Searcher::new(&Engine::gpu(0).unwrap().upload(&graph).unwrap()).unwrap();
    let mut download = || {
        let search = searcher.search(&Query::new(&sources).parents()).unwrap();
        assert!(search.depths().unwrap() == expected);
        assert_eq!(search.parents().unwrap()[sources[0] as usize], sources[0]);
        assert_eq!(search.visits().unwrap().len() as u32, search.reached());
    };
    // The first loads the kernels and makes the stages.
    download();

    let stream = application().new_stream().unwrap();
    let (release, receiver) = channel::<()>();
    let receiver = Box::into_raw(Box::new(receiver)).cast();
    // SAFETY: the stream is live, and `stall` takes this box and calls no CUDA function.
    unsafe { launch_host_function(stream.cu_stream(), stall, receiver) }.unwrap();
    download();
    assert!(release.send(()).is_ok(), "it waited for the other stream");
    stream.synchronize().unwrap();
}
