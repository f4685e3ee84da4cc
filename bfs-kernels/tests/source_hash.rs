//! Which edits make the PTX stale.

#[allow(dead_code)] // its `main`
#[path = "../build.rs"]
mod build;

use build::code_of;

#[test]
fn comments_and_layout_do_not_count() {
    let plain = "fn f<'a>(x: &'a u8) { g('\"', '\\'', \"\\\\\"); }";
    let commented = r#"//! Don't "count.

        /// Nor this: é.
        fn f<'a>(x: /* a /* nested */ one */ &'a u8) { // it's "open
            g('"', // after a quote
              '\'', "\\"); // after an escape
        }
        // The end."#;
    assert_eq!(code_of(commented), plain);
    assert_eq!(code_of(&commented.replace('\n', "\r\n")), plain);
}

#[test]
fn literals_count_whole() {
    for code in [
        r#"asm!("mov; // one  two");"#,
        r#"f("/* one */", "\" // two", "é  ")"#,
        r##"f(r"\", "// one", r#"" // two"#, br"  ")"##,
        "f(' ', '/', \"one\n    two\")",
    ] {
        assert_eq!(code_of(code), code);
    }
}

#[test]
fn separate_tokens_stay_apart() {
    assert_eq!(code_of("a/**/b & &r#in / c"), "a b & &r#in / c");
}
