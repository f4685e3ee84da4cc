//! The embedded PTX, cut into one module for each kernel so that only those in use are compiled.

/// The CUDA version of the oldest driver that reads the PTX's `.version`.
pub const OLDEST_DRIVER: (u32, u32) = (12, 2);
/// The compute capability of the PTX's `.target`.
pub const OLDEST_CARD: (u32, u32) = (7, 5);

pub const TEXT: &str = include_str!("../../../../ptx/kernels.ptx");
const ENTRY: &str = ".visible .entry ";

const _: () = assert!(
    made_from(TEXT.as_bytes(), bfs_kernels::SOURCE_HASH),
    "bfs-kernels has changed since bfs-host/ptx/kernels.ptx was made: run toolchain/build-ptx"
);

/// Whether the first line of `file` records `source_hash`.
pub const fn made_from(file: &[u8], source_hash: &str) -> bool {
    const START: usize = "// Source hash: ".len();
    let hash = source_hash.as_bytes();
    let mut same = 0;
    while same < hash.len() && START + same < file.len() && file[START + same] == hash[same] {
        same += 1;
    }
    same == hash.len()
}

/// The names of the kernels in `ptx`.
pub fn kernels(ptx: &str) -> impl Iterator<Item = &str> {
    let entries = ptx.split(ENTRY).skip(1);
    entries.filter_map(|entry| entry.split('(').next())
}

/// `ptx` without any kernel but `name`. What lies between the kernels stays, as any may need it.
pub fn module(ptx: &str, name: &str) -> String {
    let mut parts = ptx.split(ENTRY);
    let mut module = parts.next().unwrap_or_default().to_owned();
    for entry in parts {
        match entry.split('(').next() == Some(name) {
            true => module.extend([ENTRY, entry]),
            false => module.push_str(&entry[end_of_body(entry)..]),
        }
    }
    module
}

/// The index after the brace that closes the first opening one.
fn end_of_body(entry: &str) -> usize {
    let mut depth = 0;
    for (index, byte) in entry.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return index + 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    entry.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_keeps_one_kernel_and_all_that_is_shared() {
        let header = ".version 8.2\n.const .b8 table[2] = {1, 2};\n";
        let fill = ".visible .entry fill(\n)\n{\n{\nld.v2 {%r1, %r2}, [a];\n}\nret;\n}";
        let between = "\n.func helper()\n{\nret;\n}\n";
        let fill_wide = ".visible .entry fill_wide()\n{\ncall helper;\n}";
        let text = [header, fill, between, fill_wide, "\n"].concat();

        assert_eq!(kernels(&text).collect::<Vec<_>>(), ["fill", "fill_wide"]);
        assert_eq!(
            module(&text, "fill"),
            [header, fill, between, "\n"].concat()
        );
        assert_eq!(
            module(&text, "fill_wide"),
            [header, between, fill_wide, "\n"].concat()
        );
    }

    #[test]
    fn every_embedded_kernel_makes_a_module_of_its_own() {
        assert_eq!(kernels(TEXT).count(), TEXT.matches(".entry ").count());
        for name in kernels(TEXT) {
            let module = module(TEXT, name);
            assert_eq!(module.matches(".entry ").count(), 1, "{name}");
            assert!(module.contains(&format!(".entry {name}(")), "{name}");
            assert_eq!(module.matches('{').count(), module.matches('}').count());
        }
    }

    #[test]
    fn the_requirements_are_those_of_the_embedded_ptx() {
        assert!(TEXT.contains(".version 8.2") && OLDEST_DRIVER == (12, 2));
        let (major, minor) = OLDEST_CARD;
        assert!(TEXT.contains(&format!(".target sm_{major}{minor}")));
    }

    /// Kernels may ask for all of a block's shared memory as dynamic.
    #[test]
    fn no_shared_memory_is_static() {
        for line in TEXT.lines().filter(|line| line.contains(".shared .align")) {
            assert!(
                line.starts_with(".extern") && line.ends_with("[];"),
                "{line}"
            );
        }
    }

    /// All threads of a block must wait at the same instruction, but the compiler may copy a barrier
    /// into both arms of a branch. The search has this many calls of `sync_block`, once inlined.
    #[test]
    fn no_barrier_of_the_search_is_copied() {
        for name in ["search_lists", "search_grid"] {
            assert_eq!(module(TEXT, name).matches("bar.sync").count(), 12, "{name}");
        }
    }

    #[test]
    fn another_hash_is_stale() {
        assert!(made_from(b"// Source hash: 12ab\n.version", "12ab"));
        assert!(!made_from(b"// Source hash: 12ac\n.version", "12ab"));
        assert!(!made_from(b"// Source hash: 12", "12ab"));
    }
}
