//! Large host allocations: fallible, checked against free memory, and on huge pages.

use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use std::fs::read_to_string;

/// Below this, asking the system how much is free costs more than the allocation.
const CHECKED_BYTES: u64 = 64 << 20;
/// Elements that one thread copies or fills at a time.
const CHUNK: usize = 1 << 19;
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Fails unless `needed` more bytes can be used. An allocator that overcommits would grant them
/// anyway, and the process would be killed when it touched them.
pub(crate) fn ensure_free(needed: u64) -> Result<()> {
    if needed < CHECKED_BYTES {
        return Ok(());
    }
    ensure_within(needed, free_bytes())
}

/// `free` is `None` if the system does not say.
fn ensure_within(needed: u64, free: Option<u64>) -> Result<()> {
    let too_little = free.filter(|&free| free < needed);
    too_little.map_or(Ok(()), |free| Err(shortage(needed, free, false)))
}

/// Fails unless `needed` more bytes can be page-locked, for which swap is of no use.
pub(crate) fn ensure_lockable(needed: u64) -> Result<()> {
    let table = read_to_string("/proc/meminfo").unwrap_or_default();
    let available = field(&table, "MemAvailable:").map(|kibibytes| kibibytes << 10);
    ensure_within(needed, available).and_then(|()| ensure_free(needed))
}

/// Fails unless there is room for the bytes that this process, all in its control group and all
/// on its machine are about to use.
#[cfg(feature = "internals")]
pub fn ensure_room(own: u64, control_group: u64, machine: u64) -> Result<()> {
    ensure_within(machine, free_in_machine())?;
    ensure_within(control_group, free_in_control_group())?;
    ensure_free(own)
}

/// `len` zeroed elements, whose pages are not touched yet.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let needed = bytes_of::<T>(len);
    ensure_free(needed)?;
    let vector = bytemuck::try_zeroed_vec(len).map_err(|()| refused(needed))?;
    prefer_huge_pages(&vector);
    Ok(vector)
}

/// As [`zeroed`], for words or pairs of words that several threads are about to write.
pub fn paged_in<T: Pod>(len: usize) -> Result<Vec<T>> {
    let mut vector = zeroed(len)?;
    page_in(bytemuck::cast_slice_mut(&mut vector));
    Ok(vector)
}

/// Has one thread touch each huge page of zeros. Threads that faulted on it together would each clear
/// a page, and all but one in vain.
pub(crate) fn page_in(vector: &mut [u32]) {
    let skipped = vector.as_ptr().addr().wrapping_neg() % HUGE_PAGE / 4;
    let len = vector.len();
    let pages = vector[skipped.min(len)..].par_chunks_exact_mut(HUGE_PAGE / 4);
    pages.for_each(|huge_page| {
        for word in huge_page.iter_mut().step_by(PAGE / 4) {
            *word = std::hint::black_box(0);
        }
    });
}

/// An empty vector with room for `len` elements, whose pages are not touched yet.
pub fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, len)?;
    prefer_huge_pages(vector.spare_capacity_mut());
    Ok(vector)
}

/// All of `items`, of which there are at most `len`.
pub fn collect<T>(len: usize, items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut vector = with_capacity(len)?;
    vector.extend(items);
    Ok(vector)
}

/// `len` copies of `value`.
pub(crate) fn filled<T: Pod + Send + Sync>(len: usize, value: T) -> Result<Vec<T>> {
    filled_with(len, || value)
}

/// `len` results of `make`.
pub(crate) fn filled_with<T: Zeroable + Send>(
    len: usize,
    make: impl Fn() -> T + Sync,
) -> Result<Vec<T>> {
    let mut vector = zeroed(len)?;
    let chunks = vector.par_chunks_mut(CHUNK);
    chunks.for_each(|to| to.fill_with(&make));
    Ok(vector)
}

/// A copy of `from`.
pub(crate) fn copied<T: Pod + Send + Sync>(from: &[T]) -> Result<Vec<T>> {
    let mut vector = zeroed(from.len())?;
    copy(&mut vector, from);
    Ok(vector)
}

/// `copy_from_slice` on all cores.
pub(crate) fn copy<T: Copy + Send + Sync>(to: &mut [T], from: &[T]) {
    to.par_chunks_mut(CHUNK)
        .zip(from.par_chunks(CHUNK))
        .for_each(|(to, from)| to.copy_from_slice(from));
}

/// Makes room for `additional` more elements, growing geometrically.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, additional: usize) -> Result<()> {
    if vector.capacity() - vector.len() >= additional {
        return Ok(());
    }
    let needed = bytes_of::<T>(additional.max(vector.len()));
    ensure_free(needed)?;
    vector.try_reserve(additional).map_err(|_| refused(needed))
}

/// Starts to load the cache line at `address`, which need not be valid.
#[inline]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

fn bytes_of<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}

fn shortage(needed: u64, free: u64, page_locked: bool) -> Error {
    Error::OutOfHostMemory {
        needed,
        free,
        page_locked,
    }
}

/// The error for an allocation that the system refused.
pub(crate) fn refused(needed: u64) -> Error {
    shortage(needed, free_bytes().unwrap_or(0), false)
}

/// The error for memory that the driver would not page-lock.
#[cfg(feature = "gpu")]
pub(crate) fn not_locked(needed: u64) -> Error {
    shortage(needed, free_bytes().unwrap_or(0), true)
}

/// The number after `name` in one of the kernel's tables.
fn field(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// What the machine has left for all its processes together. Only Linux says.
fn free_in_machine() -> Option<u64> {
    let text = read_to_string("/proc/meminfo").ok()?;
    Some((field(&text, "MemAvailable:")? + field(&text, "SwapFree:").unwrap_or(0)) << 10)
}

/// What the process's control group has left, if it has a limit.
fn free_in_control_group() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let group = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
    let left = |folder: &std::path::Path| {
        let read = |name| read_to_string(folder.join(name)).ok();
        left_in_group(&read("memory.max")?, &read("memory.stat")?)
    };
    let folder = std::path::PathBuf::from(format!("/sys/fs/cgroup{group}"));
    folder.ancestors().filter_map(left).min()
}

/// The rest of what a group is charged for is page cache, which can be reclaimed. Files in `tmpfs`
/// and shared mappings are `shmem`, which cannot.
fn left_in_group(limit: &str, statistics: &str) -> Option<u64> {
    let used = field(statistics, "anon ")? + field(statistics, "shmem ").unwrap_or(0);
    Some(field(limit, "")?.saturating_sub(used))
}

fn free_in_address_space() -> Option<u64> {
    let limits = read_to_string("/proc/self/limits").ok()?;
    let limit = field(&limits, "Max address space")?;
    let used = field(&read_to_string("/proc/self/status").ok()?, "VmSize:")?;
    Some(limit.saturating_sub(used << 10))
}

/// The least of what the machine, the process's control group and its address space have left.
fn free_bytes() -> Option<u64> {
    let shared = free_in_machine().into_iter().chain(free_in_control_group());
    shared.chain(free_in_address_space()).min()
}

/// Huge pages save page faults, which are slow in a virtual machine, and misses of the TLB.
#[cfg(target_os = "linux")]
pub(crate) fn prefer_huge_pages<T>(memory: &[T]) {
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        let start = memory.as_ptr().cast_mut().wrapping_byte_add(skipped);
        // SAFETY: the range lies inside `memory`, and this advice does not change its contents.
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_huge_pages<T>(_memory: &[T]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_group_cannot_reclaim_shared_memory() {
        let statistics = "anon 100\nfile 700\nshmem_thp 5\nshmem 300\n";
        assert_eq!(left_in_group("1000\n", statistics), Some(600));
        assert_eq!(left_in_group("max\n", statistics), None);
    }

    #[test]
    fn more_than_the_machine_has_is_an_error_with_both_counts() {
        let errors = [
            zeroed::<u64>(1 << 50).err(),
            reserve(&mut Vec::<u64>::new(), 1 << 50).err(),
        ];
        for error in errors {
            let Some(Error::OutOfHostMemory { needed, free, .. }) = error else {
                panic!("{error:?}");
            };
            assert_eq!(needed, 1 << 53);
            assert!(free < needed && (free > 0 || !cfg!(target_os = "linux")));
        }
    }
}
