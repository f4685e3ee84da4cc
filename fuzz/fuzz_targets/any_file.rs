//! Any bytes, under any name and options. The last two bytes choose those.
#![no_main]

use bfs_host::io::{Format, Reader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[ref content @ .., format, options] = input else {
        return;
    };
    let mut reader = match Format::ALL.get(usize::from(format % 32)) {
        Some(&chosen) if format >= 128 => Reader::new().format(chosen),
        Some(suggested) => Reader::new().name(format!("graph.{suggested}")),
        None => Reader::new(),
    };
    reader = match options {
        0 | 1 => reader.header(options == 1),
        2 | 3 => reader.comments(options == 3),
        4 => reader.columns(3, 1),
        5 => reader.columns("a", "b"),
        6 => reader.undirected(),
        7 => reader.numeric_ids(),
        8 => reader.skip_incomplete(),
        9 => reader.strict(),
        10 => reader.directed(),
        11 => reader.exact_ids(),
        12 => reader.prefix_ids(),
        13 => reader.ragged(),
        14 => reader.encoding("shift_jis".parse().unwrap()),
        15 => return gpubfs_fuzz::check_list::<1>(&reader, content),
        16 => return gpubfs_fuzz::check_list::<2>(&reader, content),
        17 => reader.separator("space".parse().unwrap()),
        18 => reader.separator("-".parse().unwrap()),
        _ => reader,
    };
    gpubfs_fuzz::check(reader.read(content));
});
