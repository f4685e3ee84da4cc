//! Moving AI maps and PNG images.

use bfs_host::io::{Dataset, Format, Grey, Reader};
use bfs_host::{Connectivity, Graph, Grid};
use png::{BitDepth, ColorType};

use crate::common::*;

pub const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.G@\nS.T\n";

fn open_cells(dataset: &Dataset) -> Vec<String> {
    names(dataset)
        .into_iter()
        .filter(|cell| dataset.ids().vertex(cell).is_ok())
        .collect()
}

#[test]
fn a_map_is_a_grid_with_ids_x_y() {
    for form in saved_forms(MAP) {
        let dataset = read(&Reader::new(), form);
        assert_eq!(dataset.format(), Some(Format::Map));
        assert_eq!(open_cells(&dataset), ["0,0", "1,0", "0,1", "1,1"]);
        assert_eq!(dataset.graph().arc_count(), 8);
    }
    assert_eq!(
        read(&Reader::new().connectivity(Connectivity::All), MAP)
            .graph()
            .arc_count(),
        12
    );
}

#[test]
fn a_blocked_or_outside_cell_is_an_error_that_names_it() {
    let dataset = read(&Reader::new(), MAP);
    let failure = |id| dataset.ids().vertex(id).unwrap_err().to_string();
    assert_eq!(dataset.ids().vertex("1, 1").unwrap(), 4);
    assert_mentions(&failure("2,0"), &["\"2,0\"", "blocked"]);
    for id in ["3,0", "0,2", "4", "0,0,0", "-1,0", ""] {
        assert_mentions(&failure(id), &["x,y, from 0,0 to 2,1"]);
    }
}

#[test]
fn bad_maps() {
    for (from, to, parts) in [
        ("S.T\n", "", &["2 rows", "found 1"][..]),
        ("S.T\n", "S.\n", &["line 6", "3 cells", "found 2"]),
        ("S.T\n", "S.T\n...\n", &["line 7", "end of the file"]),
        ("G", "?", &["line 5", "x = 1", "\"?\""]),
        ("height 2", "height 4000000000", &["limit"]),
        ("height 2", "height 1000000000", &["found 2"]),
        ("width 3", "width three", &["line 3", "\"three\""]),
        ("width 3\n", "", &["width W"]),
    ] {
        assert_refused(&named("g.map"), MAP.replace(from, to), parts);
    }
}

#[test]
fn grids_survive_gbfs() {
    let solid = Grid::new([3, 4, 5], Connectivity::All, |[x, y, z]| {
        (x + y + z) % 4 != 0
    })
    .unwrap();
    let solid = Dataset::from(Graph::from_grid(solid));
    assert_eq!(solid.ids().vertex("2,3,4").unwrap(), 59);
    for dataset in [read(&Reader::new(), MAP), solid] {
        let bytes = written(&dataset, "gbfs");
        assert_same(&read(&Reader::new(), &bytes), &dataset);
        let changed = read(&Reader::new().connectivity(Connectivity::Faces), &bytes);
        assert_eq!(
            changed.graph().grid().unwrap().connectivity(),
            Connectivity::Faces
        );
    }
}

/// An image of 2 by 2 pixels.
pub fn image(color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

#[test]
fn light_and_transparent_pixels_are_open() {
    for (color, depth, data) in [
        (ColorType::Grayscale, BitDepth::One, &[0x80, 0xc0][..]),
        (ColorType::Grayscale, BitDepth::Eight, &[128, 127, 255, 200]),
        (
            ColorType::Grayscale,
            BitDepth::Sixteen,
            &[255, 0, 0, 255, 255, 255, 200, 0],
        ),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[0, 0, 0, 255, 255, 255, 0, 100],
        ),
        (ColorType::Indexed, BitDepth::Eight, &[0, 1, 0, 0]),
        (
            ColorType::Rgb,
            BitDepth::Eight,
            &[0, 255, 0, 0, 0, 255, 255, 255, 255, 255, 255, 0],
        ),
        (
            ColorType::Rgba,
            BitDepth::Eight,
            &[0, 0, 0, 0, 255, 0, 0, 255, 255, 255, 255, 255, 9, 9, 9, 9],
        ),
    ] {
        let dataset = read(&Reader::new().grey(Grey::Open), image(color, depth, data));
        assert_eq!(
            open_cells(&dataset),
            ["0,0", "0,1", "1,1"],
            "{color:?} {depth:?}"
        );
    }
}

#[test]
fn a_cut_or_inflated_image_is_an_error() {
    let mut bytes = image(ColorType::Grayscale, BitDepth::Eight, &[0; 4]);
    for length in 4..bytes.len() {
        assert_refused(&Reader::new(), &bytes[..length], &["truncated"]);
    }
    bytes[16..24].copy_from_slice(&[60_000_u32.to_be_bytes(); 2].concat());
    let checksum = crc32fast::hash(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert_refused(&Reader::new(), bytes, &["60000 by 60000"]);
}

#[test]
fn light_grey_beside_white_must_be_settled() {
    let grey = |data| image(ColorType::Grayscale, BitDepth::Eight, data);
    let tinted = [255, 255, 255, 203, 205, 206, 0, 0, 0, 0, 0, 0];
    for map in [
        grey(&[254, 205, 0, 0]),
        image(ColorType::Rgb, BitDepth::Eight, &tinted),
    ] {
        assert_refused(&Reader::new(), &map, &["grey", "1 of 4", "--grey"]);
        assert_surely(&Reader::new().grey(Grey::Blocked), &map, "");
        assert_surely(&Reader::new().grey(Grey::Open), &map, "0,0>1,0 1,0>0,0");
    }
    for data in [&[254, 254, 0, 60], &[205, 205, 0, 0]] {
        assert_surely(&Reader::new(), grey(data), "0,0>1,0 1,0>0,0");
    }
}
