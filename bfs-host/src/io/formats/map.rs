//! Moving AI grid maps: `type`, `height` and `width` lines, the word `map`, then the rows.

use super::cells::Cells;
use super::declared::{header_line, is_percent_comment};
use crate::io::text::{Blocks, count, filled_lines, trim, unsigned, words};
use crate::io::{Dataset, Fault, Load, Parsed, Source};
use crate::support::limits::check_vertex_count;

pub(in crate::io) fn recognises(text: &[u8]) -> bool {
    let lines = filled_lines(text).filter(|line| !is_percent_comment(line));
    let is_sign = |line: &&[u8]| match words(&line.to_ascii_lowercase()).collect::<Vec<_>>()[..] {
        [b"type", b"octile"] | [b"map"] => true,
        [b"height" | b"width", extent] => unsigned(extent).is_some(),
        _ => false,
    };
    lines.take(6).filter(is_sign).count() >= 3
}

pub(in crate::io) fn read(source: Source, load: &Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source);
    let [width, height] = read_size(&mut blocks)?;
    let mut cells = Cells::default();
    let mut rows = 0;
    while let Some((number, line)) = blocks.next_line()? {
        let row = trim(line);
        if row.is_empty() {
            continue;
        }
        if rows == height {
            return Err(Fault::at(
                number,
                format!("expected the end of the file after the map's {height} rows"),
            ));
        }
        for (x, &terrain) in row.iter().enumerate() {
            cells.push(match terrain {
                b'.' | b'G' | b'S' => true,
                b'@' | b'O' | b'T' | b'W' => false,
                _ => {
                    let wanted =
                        format_args!("one of . G S (open) or @ O T W (blocked) at x = {x}");
                    return Err(Fault::expected(wanted, Some(&[terrain])).on_line(number));
                }
            })?;
        }
        if row.len() != width as usize {
            return Err(Fault::at(
                number,
                format!("expected a row of {width} cells, found {}", row.len()),
            ));
        }
        rows += 1;
    }
    if rows < height {
        return Err(Fault::at(
            blocks.lines_done(),
            format!("expected {height} rows, found {rows}: the file is truncated"),
        ));
    }
    cells.into_dataset([width, height], load)
}

fn read_size(blocks: &mut Blocks) -> Parsed<[u32; 2]> {
    const WANTED: &str = "the lines \"height H\", \"width W\" and \"map\"";
    let mut size = [None; 2];
    loop {
        let (number, line) = header_line(blocks, is_percent_comment, WANTED)?;
        let lower = line.to_ascii_lowercase();
        let mut words = words(&lower);
        let axis = match (words.next(), size) {
            (Some(b"width"), _) => 0,
            (Some(b"height"), _) => 1,
            (Some(b"map"), [Some(width), Some(height)]) if width > 0 && height > 0 => {
                check_vertex_count(u64::saturating_mul(width, height))
                    .map_err(|error| Fault::from(error).on_line(number))?;
                return Ok([width as u32, height as u32]);
            }
            (Some(b"map"), [Some(_), Some(_)]) => {
                return Err(Fault::at(number, "expected a width and a height above 0"));
            }
            // The type, or a title.
            (Some(b"type"), _) | (_, [None, None]) if lower != b"map" => continue,
            _ => return Err(Fault::expected(WANTED, Some(&line)).on_line(number)),
        };
        size[axis] =
            Some(count(words.next(), "a number of cells").map_err(|fault| fault.on_line(number))?);
    }
}
