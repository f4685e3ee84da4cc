//! A count for each depth, as a small bar chart.

use super::units::Count;
use crate::args::SummaryStyle;
use crate::terminal::line;
use anyhow::Result;

/// Deeper searches have several levels to a bar.
const MOST_BARS: usize = 16;
const LONGEST_BAR: u64 = 40;
/// The last character of a bar, by its width in eighths.
const TIPS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// Prints the chart below a summary for people. `headings` name the depths and the counts.
pub fn print(
    style: SummaryStyle,
    headings: [&str; 2],
    counts: &[impl Copy + Into<u64>],
) -> Result<()> {
    if style != SummaryStyle::Text || counts.is_empty() {
        return Ok(());
    }
    line("")?;
    lines(headings, counts).iter().try_for_each(line)
}

fn lines([depth, counted]: [&str; 2], counts: &[impl Copy + Into<u64>]) -> Vec<String> {
    let span = counts.len().div_ceil(MOST_BARS).max(1);
    let bar = |(sizes, first): (&[_], usize)| {
        let depths = match sizes.len() {
            1 => first.to_string(),
            levels => format!("{first}-{}", first + levels - 1),
        };
        (depths, sizes.iter().copied().map(Into::<u64>::into).sum())
    };
    let spans = counts.chunks(span).zip((0..).step_by(span));
    let bars: Vec<(String, u64)> = spans.map(bar).collect();

    let largest = bars.iter().map(|bar| bar.1).max().unwrap_or(0).max(1);
    let widths = bars.iter().map(|bar| bar.0.len());
    let left = widths.fold(depth.len(), usize::max);
    let right = Count(largest).to_string().len().max(counted.len());
    let mut lines = vec![format!("{depth:>left$}  {counted:>right$}")];
    lines.extend(bars.iter().map(|(depths, size)| {
        let eighths = (size * LONGEST_BAR * 8).div_ceil(largest) as usize;
        let (size, bar) = (Count(*size).to_string(), "█".repeat(eighths / 8));
        let tip = TIPS[eighths % 8];
        format!("{depths:>left$}  {size:>right$}  {bar}{tip}")
    }));
    lines
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn the_smallest_level_still_shows() {
        let chart = lines(["depth", "vertices"], &[1u32, 1_000_000]);
        assert_eq!(chart[1], "    0          1  ▏");
        assert_eq!(chart[2], format!("    1  1,000,000  {}", "█".repeat(40)));
    }

    #[test]
    fn deep_searches_share_bars() {
        let chart = lines(["depth", "vertices"], &[1u32; 1000]);
        assert_eq!(chart.len(), 17);
        assert!(chart[1].starts_with("   0-62        63"), "{}", chart[1]);
        assert!(chart[16].starts_with("945-999        55"), "{}", chart[16]);
    }
}
