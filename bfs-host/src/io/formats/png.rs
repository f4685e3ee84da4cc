//! PNG images as grids: a pixel is open if it is light when laid over white.

use std::io::Cursor;

use png::{Decoder, DecodingError, Transformations};

use super::cells::Cells;
use crate::io::{Dataset, Fault, Grey, Load, Parsed, Remedy, Source};
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;

/// Deflate never shrinks data by more than this.
const MAX_COMPRESSION: u64 = 1032;
/// How pixels count towards the limit on expansion.
const PIXELS_PER_BYTE: u64 = 2;
/// The most by which the channels of a grey differ, as in a picture that was once a JPEG.
const GREY_SPREAD: u8 = 8;
/// Lumas, in thousandths, of an open pixel, and of one that is as good as white.
const LIGHT: u32 = 128_000;
const WHITE: u32 = 230_000;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let expansion = source.expansion();
    let bytes = source.into_bytes()?;
    let mut decoder = Decoder::new(Cursor::new(&bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut image = decoder.read_info().map_err(damaged)?;
    let (width, height) = image.info().size();
    let pixels = u64::from(check_vertex_count(u64::from(width) * u64::from(height))?);
    if pixels * image.info().bits_per_pixel() as u64 / 8 > bytes.len() as u64 * MAX_COMPRESSION {
        return Err(Fault::new(format!(
            "{} bytes cannot hold the {width} by {height} pixels that the header declares: the file is truncated",
            bytes.len()
        )));
    }
    expansion.unpack(pixels / PIXELS_PER_BYTE, "save it with less compression")?;

    let samples = image.output_color_type().0.samples();
    let mut cells = Cells::default();
    let (mut grey, mut white) = (0_u64, 0_u64);
    let blocks_grey = load.options.grey == Some(Grey::Blocked);
    let mut push = |data: &[u8]| {
        data.chunks_exact(samples).try_for_each(|pixel| {
            let luma = luma_over_white(pixel);
            let has_no_hue =
                || pixel.len() < 3 || (1..3).all(|at| pixel[at].abs_diff(pixel[0]) <= GREY_SPREAD);
            let is_grey = (LIGHT..WHITE).contains(&luma) && has_no_hue();
            grey += u64::from(is_grey);
            white += u64::from(luma >= WHITE);
            cells.push(luma >= LIGHT && !(is_grey && blocks_grey))
        })
    };
    if image.info().interlaced {
        let mut frame = host_memory::zeroed(image.output_buffer_size().unwrap_or(usize::MAX))?;
        image.next_frame(&mut frame).map_err(damaged)?;
        push(&frame)?;
    } else {
        while let Some(row) = image.next_row().map_err(damaged)? {
            push(row.data())?;
        }
    }
    image.finish().map_err(damaged)?;
    if grey > 0 && white > 0 && load.options.grey.is_none() {
        return Err(Fault::new(format!(
            "{grey} of {pixels} pixels are light grey, which may be free like white, or unknown \
             as in a robot's map"
        ))
        .advise(Remedy::Grey(Grey::Blocked), "keeps out of them")
        .advise(Remedy::Grey(Grey::Open), "lets paths through"));
    }
    cells.into_dataset([width, height], load)
}

/// By ITU-R BT.601, in thousandths.
fn luma_over_white(pixel: &[u8]) -> u32 {
    let sample = |index: usize| u32::from(pixel[index]);
    let luma = if pixel.len() < 3 {
        1000 * sample(0)
    } else {
        299 * sample(0) + 587 * sample(1) + 114 * sample(2)
    };
    let alpha = if pixel.len().is_multiple_of(2) {
        sample(pixel.len() - 1)
    } else {
        255
    };
    (luma * alpha + 255_000 * (255 - alpha)) / 255
}

fn damaged(error: DecodingError) -> Fault {
    Fault::new(format!("the PNG image is damaged or truncated: {error}"))
}
