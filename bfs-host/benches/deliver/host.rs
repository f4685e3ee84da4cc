//! What the host's memory and threads can do, which bounds every download.

use crate::Outcome;
use crate::times::Times;
use bfs_host::internals::{paged_in, zeroed};
use rayon::prelude::*;
use std::hint::black_box;
use std::time::Duration;

const RUNS: usize = 9;
/// The words that a core writes at a time in a download.
const PIECE: usize = 1 << 16;

/// `buffer` has a word for each vertex.
pub fn time_memory(buffer: &mut [u32]) -> Outcome<()> {
    let len = buffer.len();
    let (bytes, words) = (vec![1u8; len], vec![1u32; len]);
    let [mut asking, mut faults] = <[Times; 2]>::default();
    for _ in 0..RUNS {
        asking.time(|| zeroed::<u32>(len))?;
        faults.time(|| paged_in::<u32>(len))?;
    }
    asking.print("allocate a word a vertex, untouched");
    faults.print("the same, with its page faults");

    repeat("wake every thread", || drop(rayon::broadcast(|_| ())));
    repeat("widen a byte a vertex", || {
        let pieces = buffer.par_chunks_mut(PIECE).zip(bytes.par_chunks(PIECE));
        pieces.for_each(|(to, from)| {
            for (to, &from) in black_box(to).iter_mut().zip(from) {
                *to = from.into();
            }
        });
    });
    repeat("copy a word a vertex", || {
        let pieces = buffer.par_chunks_mut(PIECE).zip(words.par_chunks(PIECE));
        pieces.for_each(|(to, from)| black_box(to).copy_from_slice(from));
    });
    #[cfg(target_arch = "x86_64")]
    repeat("write a word a vertex, past the caches", || {
        buffer.par_chunks_mut(PIECE).for_each(fill_past_the_caches);
    });
    let setting = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled");
    println!(
        "huge pages: {}",
        setting.as_deref().unwrap_or("none").trim()
    );
    Ok(())
}

/// Each run finds the pool asleep, as a download does.
fn repeat(name: &str, mut work: impl FnMut()) {
    let mut times = Times::default();
    for _ in 0..RUNS {
        std::thread::sleep(Duration::from_micros(300));
        times.time(&mut work);
    }
    times.print(name);
}

#[cfg(target_arch = "x86_64")]
fn fill_past_the_caches(words: &mut [u32]) {
    use std::arch::x86_64::{__m128i, _mm_set1_epi32, _mm_sfence, _mm_stream_si128};
    let (_, quads, _) = bytemuck::pod_align_to_mut::<u32, __m128i>(words);
    // SAFETY: every x86-64 processor has SSE2, and the fence follows the stores on their thread.
    unsafe {
        for quad in quads {
            _mm_stream_si128(quad, _mm_set1_epi32(1));
        }
        _mm_sfence();
    }
}
