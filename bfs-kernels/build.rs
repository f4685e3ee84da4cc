//! Hashes the device code, so that `bfs-host` can tell whether its PTX was made from it.
//!
//! `toolchain/build-ptx` compiles this file alone to get the same hash, so it has no dependencies.

use std::{fs, io};

fn main() -> io::Result<()> {
    let mut paths = Vec::new();
    find_sources("src", &mut paths)?;
    paths.sort();

    let mut text = String::new();
    for path in paths {
        text += &format!("{path}\0{}\0", code_of(&fs::read_to_string(&path)?));
    }
    let hash = fnv1a(text.as_bytes());
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rustc-env=SOURCE_HASH={hash:016x}");
    Ok(())
}

/// Adds the Rust files under `folder`, but for the emulator and tests, which never reach the GPU.
fn find_sources(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if name.starts_with('.') || name == "tests.rs" || path == "src/emulator" {
            continue;
        }
        if entry.path().is_dir() {
            find_sources(&path, paths)?;
        } else if name.ends_with(".rs") {
            paths.push(path);
        }
    }
    Ok(())
}

/// `source` with one space for each run of comments and white space. Literals stay whole.
pub fn code_of(source: &str) -> String {
    let source = source.replace("\r\n", "\n");
    let (mut rest, mut code) = (source.as_str(), String::new());
    while let Some(first) = rest.chars().next() {
        let (len, counts) = match first {
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*") => (block_comment_len(rest), false),
            '"' => (quoted_len(rest, '"'), true),
            '\'' if starts_with_character(rest) => (quoted_len(rest, '\''), true),
            'r' => (raw_string_len(rest).unwrap_or(1), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if counts {
            code += &rest[..len];
        } else if !code.ends_with(' ') {
            code.push(' ');
        }
        rest = &rest[len..];
    }
    code.trim().to_owned()
}

fn block_comment_len(text: &str) -> usize {
    let (mut depth, mut len) = (1, 2);
    while depth > 0 && len < text.len() {
        (depth, len) = match text.as_bytes()[len..] {
            [b'/', b'*', ..] => (depth + 1, len + 2),
            [b'*', b'/', ..] => (depth - 1, len + 2),
            _ => (depth, len + 1),
        };
    }
    len
}

/// Tells a character literal from a lifetime or a label.
fn starts_with_character(text: &str) -> bool {
    text.starts_with("'\\") || text.chars().nth(2) == Some('\'')
}

fn quoted_len(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return index + 1;
        } else if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// `None` if the `r` that starts `text` opens no raw string.
fn raw_string_len(text: &str) -> Option<usize> {
    let body = text[1..].trim_start_matches('#').strip_prefix('"')?;
    let opening = text.len() - body.len();
    let closing = format!("\"{}", "#".repeat(opening - 2));
    Some(opening + body.find(&closing)? + closing.len())
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
