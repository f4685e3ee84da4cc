//! Decimal integers, read eight digits at a time so that a length costs no mispredicted branch.

use std::ops::Range;

use super::Lines;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The bytes whose separators are found together, and those after them that may be looked at.
const WINDOW: usize = 64;
const MARGIN: usize = 8;

/// The value of the digits that `text` starts with, and how many they are. `None` if there are
/// none, or the value is past 64 bits.
#[inline(always)]
pub(in crate::io) fn leading_digits(text: &[u8]) -> Option<(u64, usize)> {
    let (mut value, mut length) = up_to_eight_digits(text);
    let mut last = length;
    while last == 8 {
        let more;
        (more, last) = up_to_eight_digits(&text[length..]);
        value = value.checked_mul(POWERS[last])?.checked_add(more)?;
        length += last;
    }
    (length > 0).then_some((value, length))
}

const POWERS: [u64; 9] = {
    let (mut powers, mut at) = ([1; 9], 1);
    while at < powers.len() {
        (powers[at], at) = (10 * powers[at - 1], at + 1);
    }
    powers
};

#[inline(always)]
fn up_to_eight_digits(text: &[u8]) -> (u64, usize) {
    let bytes = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 8];
        padded[..text.len()].copy_from_slice(text);
        padded
    });
    let digits = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    // A byte above 9 gets its top bit set. A carry only disturbs the bytes after that one.
    let others = (digits | digits.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let length = others.trailing_zeros() / 8;
    (
        value(digits.unbounded_shl(64 - 8 * length)),
        length as usize,
    )
}

/// The value of eight digits, each in the low half of a byte, from the lowest byte on.
#[inline(always)]
fn value(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}

/// Takes the next lines while they are two plain integers of 32 bits, with one of the `separators`
/// between them and nothing else. It leaves the last few.
///
/// The ends of several rows are found at once, so no row waits for the length of the one before.
pub(in crate::io) fn take_plain_rows(
    lines: &mut Lines,
    separators: [u8; 2],
    rows: &mut Vec<[u32; 2]>,
) {
    let (mut text, before) = (lines.rest(), rows.len());
    while let Some(window) = text.first_chunk() {
        let (mut stops, mut start) = (non_digits(window), 0);
        while let later @ 1.. = stops & stops.wrapping_sub(1) {
            let [middle, end] = [stops, later].map(|stops| stops.trailing_zeros() as usize);
            stops = later & (later - 1);
            let is_crlf = window[end] == b'\r' && window[end + 1] == b'\n';
            if is_crlf {
                stops &= stops.wrapping_sub(1);
            }
            if (is_crlf || window[end] == b'\n')
                && (window[middle] == separators[0] || window[middle] == separators[1])
                && let Some(from) = small_id(window, start..middle)
                && let Some(to) = small_id(window, middle + 1..end)
            {
                rows.push([from, to]);
                start = end + 1 + usize::from(is_crlf);
            } else {
                break;
            }
        }
        if start == 0 {
            break;
        }
        text = &text[start..];
    }
    lines.pass_to(text, (rows.len() - before) as u64);
}

/// A bit for each byte of the window that is no digit.
#[inline(always)]
fn non_digits(window: &[u8; WINDOW + MARGIN]) -> u64 {
    let flags: [u8; WINDOW] = std::array::from_fn(|at| (!window[at].is_ascii_digit()).into());
    // The product gathers the lowest bit of each byte in the highest byte.
    let gather = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let words = flags.as_chunks().0.iter().enumerate();
    words.fold(0, |bits, (at, &flags)| bits | gather(flags) << (8 * at))
}

/// The value of the `digits`, if it fits and they have no leading zero.
#[inline(always)]
fn small_id(window: &[u8; WINDOW + MARGIN], digits: Range<usize>) -> Option<u32> {
    let part = |start: usize, length: usize| {
        let word = u64::from_le_bytes(*window[start..].first_chunk()?) & (EACH_BYTE * 0xf);
        Some(value(word << (64 - 8 * length)))
    };
    let id = match digits.end - digits.start {
        length @ 1..=8 => part(digits.start, length)?,
        length @ 9..=10 => part(digits.start, length - 8)? * POWERS[8] + part(digits.end - 8, 8)?,
        _ => return None,
    };
    let is_padded = window[digits.start] == b'0' && digits.len() > 1;
    id.try_into().ok().filter(|_| !is_padded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_every_length_equal_the_standard_parser() {
        for digits in [
            "18446744073709551615",
            "99999999999999999999",
            "00000000100000000",
        ] {
            for length in 0..=digits.len() {
                for after in [&b""[..], b" 12345678", b"/", b":9", b"\xff\xff1", b"\n"] {
                    let text = [&digits.as_bytes()[..length], after].concat();
                    let expected = digits[..length].parse().ok().map(|value| (value, length));
                    assert_eq!(leading_digits(&text), expected, "{text:?}");
                }
            }
        }
    }

    #[test]
    fn plain_rows_end_at_the_first_other_one() {
        let row = |at: u32| [u32::MAX >> (at % 32), at % 11];
        let spelt = |at: u32| {
            let (gap, end) = (
                [" ", "\t"][at as usize % 2],
                ["\n", "\r\n"][at as usize % 3 / 2],
            );
            format!("{}{gap}{}{end}", row(at)[0], row(at)[1])
        };
        let others =
            "07 1|1 00|1  2|1,2|1 2 3|1|| 1|1 |-1 2|1 2.0|4294967296 1|1 2\r\r|1 2\r3 4|: 1";
        for (other, count) in others
            .split('|')
            .flat_map(|other| (0..70).map(move |count| (other, count)))
        {
            let rest = format!("{other}\n{}", "1 2\n".repeat(20));
            let text = (0..count).map(spelt).collect::<String>() + &rest;
            let (mut lines, mut rows) = (Lines::new(text.as_bytes()), Vec::new());
            take_plain_rows(&mut lines, *b" \t", &mut rows);
            assert_eq!(rows, Vec::from_iter((0..count).map(row)), "{other:?}");
            assert_eq!(
                (lines.rest(), lines.number()),
                (rest.as_bytes(), count.into())
            );
        }
    }
}
