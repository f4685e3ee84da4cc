//! The embedded PTX, cut into one module for each kernel so that only those in use are compiled.

use std::sync::LazyLock;

/// The CUDA version of the oldest driver that reads the PTX's `.version`.
pub const OLDEST_DRIVER: (u32, u32) = (12, 2);
/// The compute capability of the PTX's `.target`.
pub const OLDEST_CARD: (u32, u32) = (7, 5);

const TEXT: &str = include_str!("../../../../ptx/kernels.ptx");
const ENTRY: &str = ".visible .entry ";

const _: () = assert!(
    made_from(TEXT.as_bytes(), bfs_kernels::SOURCE_HASH),
    "bfs-kernels has changed since bfs-host/ptx/kernels.ptx was made: run toolchain/build-ptx"
);

pub static EMBEDDED: LazyLock<Ptx<'static>> = LazyLock::new(|| Ptx::parse(TEXT));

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

/// A PTX file, as its kernels and the text between them.
pub struct Ptx<'a> {
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    /// `None` for the header, declarations and functions, which any kernel may need.
    kernel: Option<&'a str>,
    text: &'a str,
}

impl<'a> Ptx<'a> {
    fn parse(mut rest: &'a str) -> Self {
        let mut parts = Vec::new();
        while let Some(start) = rest.find(ENTRY) {
            let (text, entry) = rest.split_at(start);
            parts.push(Part { kernel: None, text });
            let (text, after) = entry.split_at(end_of_body(entry));
            let kernel = text[ENTRY.len()..].split('(').next();
            parts.push(Part { kernel, text });
            rest = after;
        }
        parts.push(Part {
            kernel: None,
            text: rest,
        });
        Self { parts }
    }

    pub fn kernels(&self) -> impl Iterator<Item = &'a str> {
        self.parts.iter().filter_map(|part| part.kernel)
    }

    /// The file without any kernel but `name`.
    pub fn module(&self, name: &str) -> String {
        self.parts
            .iter()
            .filter(|part| part.kernel.is_none_or(|kernel| kernel == name))
            .map(|part| part.text)
            .collect()
    }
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

        let ptx = Ptx::parse(&text);
        assert_eq!(ptx.kernels().collect::<Vec<_>>(), ["fill", "fill_wide"]);
        assert_eq!(ptx.module("fill"), [header, fill, between, "\n"].concat());
        assert_eq!(
            ptx.module("fill_wide"),
            [header, between, fill_wide, "\n"].concat()
        );
    }

    #[test]
    fn every_embedded_kernel_makes_a_module_of_its_own() {
        assert_eq!(EMBEDDED.kernels().count(), TEXT.matches(".entry ").count());
        for name in EMBEDDED.kernels() {
            let module = EMBEDDED.module(name);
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
    /// into both arms of a branch. The search's source has this many calls of `sync_block`.
    #[test]
    fn no_barrier_of_the_search_is_copied() {
        for name in ["search_lists", "search_grid"] {
            assert_eq!(
                EMBEDDED.module(name).matches("bar.sync").count(),
                9,
                "{name}"
            );
        }
    }

    #[test]
    fn another_hash_is_stale() {
        assert!(made_from(b"// Source hash: 12ab\n.version", "12ab"));
        assert!(!made_from(b"// Source hash: 12ac\n.version", "12ab"));
        assert!(!made_from(b"// Source hash: 12", "12ab"));
    }
}
