//! SciPy's sparse matrices. The fixtures are one matrix, in each layout and type of index.

use bfs_host::io::Reader;

use crate::common::*;

#[test]
fn each_layout_gives_the_same_graph() {
    for layout in [
        "csr",
        "csc",
        "coo",
        "csr-64-uncompressed",
        "csr-unsigned",
        "coords",
        "coords-by-column",
    ] {
        let dataset = read(&Reader::new(), fixture(&format!("npz/{layout}.npz")));
        assert_eq!(outline(&dataset), "0>1 0>2 3>1", "{layout}");
        assert_eq!(names(&dataset).len(), 5, "{layout}");
    }
}

#[test]
fn other_contents_are_refused_with_a_remedy() {
    for (name, cause) in [
        ("dia", "tocsr"),
        ("rectangular", "square"),
        ("dense", "save_npz"),
    ] {
        assert_refused(
            &Reader::new(),
            fixture(&format!("npz/{name}.npz")),
            &[cause],
        );
    }
}

#[test]
fn damage_is_an_error_or_changes_nothing() {
    let whole = fixture("npz/csr-64-uncompressed.npz");
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        if let Ok(dataset) = Reader::new().read(&damaged[..]) {
            assert_eq!(outline(&dataset), "0>1 0>2 3>1", "byte {at}");
        }
    }
}
