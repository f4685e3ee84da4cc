//! Whole files with no name, so that Parquet, archives and compressed streams can be the seeds.
#![no_main]

use bfs_host::io::Reader;

libfuzzer_sys::fuzz_target!(init: gpubfs_fuzz::allow_caught_panics(), |file: &[u8]| {
    let lenient = Reader::new().numeric_ids().skip_incomplete();
    for reader in [Reader::new(), lenient] {
        gpubfs_fuzz::check(reader.read(file));
    }
});
