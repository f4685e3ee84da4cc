//! Refuses the ids and the rows that may be something else. Only the whole table can tell.

use std::collections::HashSet;

use rayon::prelude::*;

use super::IdRows;
use super::spellings::is_whole;
use super::tally::MAX_GAPS;
use crate::io::columns::{has_kin, is_column_name};
use crate::io::ids::{Id, sides};
use crate::io::text::{is_missing, is_number, trim, unsigned};
use crate::io::{Fault, Options, Parsed, Quoted, Remedy};

/// How many of the last lines may be totals.
const FOOTER_LINES: u64 = 8;
/// How many rows are compared with all the others.
const MAX_SUSPECTS: usize = 64;
/// So few ids have any spelling by chance.
const FEW_IDS: u32 = 5;
/// One name in so many may be made of other names by chance.
const RARE: usize = 20;

impl IdRows {
    /// `words` of the ids are no whole numbers. Digits are text unless they `may_be_numbers`.
    pub(super) fn refuse_doubts(
        &self,
        words: u32,
        may_be_numbers: bool,
        options: &Options,
    ) -> Parsed<()> {
        self.refuse_look_alikes(may_be_numbers, words)?;
        if words == 0 {
            return Ok(());
        }
        self.refuse_several_in_one(b";|\n")?;
        self.refuse_several_in_one(b", ")?;
        self.refuse_headers_and_totals(words)?;
        self.refuse_strays(words, options)
    }

    /// The rows that have a text id, with their lines, if the table has lines.
    fn text_rows(&self) -> impl Iterator<Item = (u64, [u32; 2])> {
        let first_text = self.ids.text_vertices().start;
        let rows = self.rows.iter().flatten().copied();
        let rows = rows.filter(move |&[from, to]| from.max(to) >= first_text);
        self.tally.lines.iter().cloned().flatten().zip(rows)
    }

    /// The error for the first row that has `vertex`.
    fn doubt(&self, vertex: u32, cause: &str) -> Fault {
        let line = self.text_rows().find(|(_, row)| row.contains(&vertex));
        let id = Quoted(self.ids.text_of(vertex));
        Fault::new(format!("the id {id} {cause}")).near(line.map(|(line, _)| line))
    }

    /// `1,000` beside `1000`, `1.000` beside any integer, and a name with and without no-break spaces or
    /// a remark.
    pub(super) fn refuse_look_alikes(&self, may_be_numbers: bool, words: u32) -> Parsed<()> {
        let ungrouped = |text: &[u8]| {
            let id = str::from_utf8(text).ok()?;
            let groups = || id.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
            let is_grouped = may_be_numbers
                && matches!(text, [b'1'..=b'9', ..])
                && groups().all(|group| unsigned(group.as_bytes()).is_some() && group.len() <= 3)
                && groups().skip(1).all(|group| group.len() == 3);
            match is_grouped {
                true => Some(groups().collect()),
                false if id.contains('\u{a0}') => Some(id.replace('\u{a0}', " ")),
                false => Some(id.split_once(" # ")?.0.trim_end().to_owned()),
            }
        };
        // A single `0.000` or `7.0` shows that the point is a decimal one.
        let may_be_thousands = words == 0
            && self.ids.text_vertices().start > 0
            && (self.ids.texts()).all(|id| !id.contains(&b'.') || ungrouped(id).is_some());
        for (vertex, id) in self.ids.text_vertices().zip(self.ids.texts()) {
            let Some(twin) = ungrouped(id) else { continue };
            if self.ids.find(Id::spelt(twin.as_bytes())).is_some() {
                let twin = Quoted(twin.as_bytes());
                let cause = format!("and {twin} may be one vertex or two; spell them alike");
                return Err(self.doubt(vertex, &cause));
            } else if let Some(whole) = Id::whole_number(id).filter(|_| may_be_thousands) {
                let fault = self.doubt(vertex, &format!("may be {whole} or {twin}"));
                return Err(fault.advise(Remedy::NumericIds, "takes the point for a decimal one"));
            }
        }
        Ok(())
    }

    /// A cell such as `Bo;Cy` or `[2, 3]`, whose parts between `marks` are ids. They are how this
    /// table names its vertices if one is both a source and a target, or if the marks mostly stand
    /// between other things.
    fn refuse_several_in_one(&self, marks: &[u8]) -> Parsed<()> {
        let is_id = |part: &&[u8]| {
            let part = String::from_utf8_lossy(trim(part));
            let bare = part.trim_matches(['[', ']', '{', '}', '\'', '"', ' ']);
            self.ids.find(Id::spelt(bare.as_bytes())).is_some()
        };
        // `None` if it has only one part, and is no list.
        let holds_several = |vertex: u32| {
            let id = self.ids.text_of(vertex);
            if is_list(id) {
                return Some((vertex, true));
            }
            let separates = |byte: &u8| marks.contains(byte);
            // A name may hold one comma, and a URL has parameters and entities.
            let may_be_one = marks.contains(&b',') || id.iter().any(|byte| b"=&".contains(byte));
            let ids = || id.split(separates).filter(is_id).count();
            (id.iter().any(separates)).then(|| (vertex, ids() > usize::from(may_be_one)))
        };
        let texts = self.ids.text_vertices().into_par_iter();
        let mut cells: Vec<_> = texts.filter_map(holds_several).collect();
        let marked = cells.len();
        cells.retain(|&(_, has_ids)| has_ids);
        if cells.len() <= marked / RARE {
            return Ok(());
        }
        let sides = sides(&self.ids, &self.rows)?;
        match (cells.iter()).any(|&(cell, _)| sides[cell as usize] == [true; 2]) {
            true => Ok(()),
            false => Err(self.doubt(cells[0].0, "looks like several; give each edge a row")),
        }
    }

    /// The header of a second table, or a total at the end: a row whose words meet no other name.
    fn refuse_headers_and_totals(&self, words: u32) -> Parsed<()> {
        let (ids, texts, gaps) = (&self.ids, self.ids.text_vertices(), &self.tally.gaps);
        let last = self.tally.lines.last().map_or(0, |run| run.end - 1);
        let are_strays = words == 2 && self.claims.has_numbers;
        let is_name = |&vertex: &u32| are_strays || is_column_name(ids.text_of(vertex));
        let mut names: Vec<_> = texts.clone().into_par_iter().filter(is_name).collect();
        // A table follows its header, so the words of the last row may be spelt in any way.
        let ends = self
            .rows
            .iter()
            .flatten()
            .next_back()
            .filter(|_| texts.start == 0);
        let is_last = |vertex: &u32| ends.is_some_and(|ends| ends.contains(vertex));
        names.extend(
            self.oddly_spelt()
                .filter(|odd| ids.len() > FEW_IDS && !is_last(odd)),
        );
        names.sort_unstable();
        let is_name = |end| names.binary_search(&end).is_ok();
        // Any words will do if they are set apart. A loop is how a file lists a lone vertex.
        let may_be_header = |line, [from, to]: [u32; 2]| {
            let is_apart = gaps.len() <= MAX_GAPS && gaps.contains(&line);
            is_apart && line < last && !gaps.contains(&(line + 2))
                || from != to && is_name(from) && is_name(to)
        };
        let is_only_number = |id: &[u8]| {
            let words = || ids.texts().filter(|id| !is_number(id)).count();
            is_number(id) && ids.len() > FEW_IDS && words() + 1 == ids.len() as usize
        };
        let mut seen = HashSet::new();
        let suspects = self.text_rows().filter(|&(line, row)| {
            line + FOOTER_LINES > last
                || may_be_header(line, row) && seen.len() < MAX_SUSPECTS && seen.insert(row)
        });
        for (line, row) in suspects {
            let spelt = row.map(|end| ids.name(end).to_string());
            let pair = spelt.each_ref().map(String::as_bytes);
            let is_akin = |name| has_kin(name, ids.texts().filter(|id| !pair.contains(id)));
            let is_header = line > self.claims.first_line
                && !pair.into_iter().any(is_number)
                && may_be_header(line, row)
                && !pair.into_iter().all(is_akin);
            let is_last_total = pair[0].eq_ignore_ascii_case(b"total")
                && (is_missing(pair[1]) || row[0] == row[1])
                || is_only_number(pair[1]);
            let is_total = is_labelled_count(pair) || line == last && is_last_total;
            // A total may equal an id.
            let (what, among) = match is_total {
                true => ("a total, and not an edge; delete the row", texts.start),
                false if is_header => ("the header of another table; give each table a file", 0),
                false
                    if line == last
                        && gaps[..] == [line]
                        && pair[0].contains(&b' ')
                        && line > self.claims.first_line + 1 =>
                {
                    ("a remark, and not an edge; delete the row", 0)
                }
                false => continue,
            };
            let words = Vec::from_iter(row.into_iter().filter(|end| texts.contains(end)));
            let is_other = |other| other >= among && !words.contains(&other);
            if !words.iter().any(|&word| self.joins(word, is_other)) {
                let [from, to] = pair.map(Quoted);
                return Err(Fault::at(line, format!("{from} and {to} look like {what}")));
            }
        }
        Ok(())
    }

    /// The text ids that differ from all others, or from all but one, in whether they have digits,
    /// small letters, capitals and other signs.
    fn oddly_spelt(&self) -> impl Iterator<Item = u32> {
        let class = |byte: &u8| match byte {
            b'0'..=b'9' => 1,
            b'a'..=b'z' => 2,
            b'A'..=b'Z' => 4,
            _ => 8 * usize::from(byte.is_ascii()),
        };
        let mut alike: [Vec<u32>; 16] = Default::default();
        for (vertex, id) in self.ids.text_vertices().zip(self.ids.texts()) {
            let alike = &mut alike[id.iter().fold(0, |classes, byte| classes | class(byte))];
            alike.extend((alike.len() <= 2).then_some(vertex));
        }
        alike.into_iter().filter(|alike| alike.len() <= 2).flatten()
    }

    /// A few words among numbers are placeholders, totals or the like.
    fn refuse_strays(&self, words: u32, options: &Options) -> Parsed<()> {
        let numbers_per_word = if words <= 3 { 4 } else { 1000 };
        let are_few =
            self.claims.has_numbers && (self.ids.len() - words) / numbers_per_word >= words;
        // The caller may have said that `#4` is an id.
        let is_stray = |&vertex: &u32| match self.ids.text_of(vertex) {
            [b'#' | b'%' | b'/', ..] if options.comments == Some(false) => false,
            id => !is_whole(id),
        };
        let rows = self.text_rows().take_while(|_| are_few);
        let stray = rows.flat_map(|(_, row)| row).find(is_stray);
        let cause = "does not fit the others, which are whole numbers; mend or delete the row";
        stray.map_or(Ok(()), |word| Err(self.doubt(word, cause)))
    }
}

/// `['a']`, `[2 3]` or `{2,3}`, as Python, NumPy and databases write an array.
fn is_list(id: &[u8]) -> bool {
    let ([b'[', items @ .., b']'] | [b'{', items @ .., b'}']) = id else {
        return false;
    };
    let are_numbers = items.iter().all(|byte| b"0123456789, ".contains(byte));
    matches!(items, [b'\'' | b'"', ..]) || are_numbers && unsigned(items).is_none()
}

/// `Edges: 4`, `(4 rows)`, `Total,4` and the like.
pub(in crate::io) fn is_labelled_count(pair: [&[u8]; 2]) -> bool {
    const LABELS: &str =
        "arcs,count,edges,grand total,links,nodes,records,row,rows,sum,total,totals,vertices";
    let bare = |word| String::from_utf8_lossy(word).replace(['(', ')', ':', '.'], "");
    let is_label = |word| (LABELS.split(',')).any(|own| own.eq_ignore_ascii_case(&bare(word)));
    let [first, second] = pair.map(|word| is_number(bare(word).as_bytes()));
    let is_bracketed = pair[0].starts_with(b"(") && !pair[0].ends_with(b")");
    first && (is_label(pair[1]) || is_bracketed && !second) || second && is_label(pair[0])
}
