//! From a field to an id, unless it stands for none or has lost its digits.

use crate::Ids;
use crate::io::ids::Id;
use crate::io::text::{is_missing, is_missing_word};
use crate::io::{Fault, Load, Parsed, Quoted, Remedy};

#[derive(Clone, Copy, Default)]
pub(in crate::io) struct IdRule<'a> {
    numeric: bool,
    exact: bool,
    /// Whether a row that lacks an end is skipped. `None` if the format leaves the caller no say.
    skips: Option<bool>,
    /// Where ids are numbers, more words stand for none.
    pub among_numbers: bool,
    /// The graph's ids, if the table lists some of them.
    pub known: Option<&'a Ids>,
}

impl<'a> IdRule<'a> {
    /// For a format that says how its ids are spelt.
    pub fn as_spelt(only_integers: bool) -> Self {
        Self {
            numeric: only_integers,
            exact: true,
            among_numbers: true,
            ..Self::default()
        }
    }

    pub fn new(load: &Load<'a>, among_numbers: bool) -> Self {
        let options = load.options;
        Self {
            numeric: options.numeric_ids,
            exact: options.exact_ids,
            skips: Some(options.skip_incomplete),
            among_numbers: among_numbers || options.numeric_ids,
            known: load.known,
        }
    }

    pub fn knows(&self, field: &[u8]) -> bool {
        self.known.is_some_and(|ids| ids.has(field))
    }

    #[inline]
    pub fn is_missing(&self, field: &[u8]) -> bool {
        let is_word = || is_missing_word(field) || self.among_numbers && is_missing(field);
        field.is_empty() || !self.exact && is_word() && !self.knows(field)
    }

    /// Fails unless a row whose end is the missing `field` is to be skipped. `place` says where that
    /// stands.
    pub fn allow_missing(&self, field: &[u8], place: impl Fn() -> String) -> Parsed<()> {
        let found = match field {
            _ if self.skips == Some(true) => return Ok(()),
            [] => "nothing".into(),
            _ => format!("the missing value {}", Quoted(field)),
        };
        let fault = Fault::new(format!("expected an id{}, found {found}", place()));
        let fault = match self.skips {
            Some(_) => fault.advise(Remedy::SkipIncomplete, "passes over such rows"),
            None => fault.hint("the file may be truncated"),
        };
        Err(match field.is_empty() || self.numeric {
            true => fault,
            false => fault.advise(Remedy::ExactIds, "makes a vertex of it"),
        })
    }

    #[inline]
    pub fn id<'t>(&self, field: &'t [u8]) -> Parsed<Id<'t>> {
        match Id::spelt(field) {
            Id::Text(_) if !self.exact && self.is_rounded(field) && !self.knows(field) => {
                Err(Self::rounded(field))
            }
            Id::Text(_) if self.numeric && self.skips.is_none() => {
                Err(Fault::expected("a vertex number", Some(field)))
            }
            Id::Text(_) if self.numeric => Id::numeric(field),
            id => Ok(id),
        }
    }

    /// A spreadsheet keeps 15 digits of a number, and shows zeros for the rest. `ids` have their lines.
    pub fn refuse_zeroed_digits<'t>(
        &self,
        ids: impl Iterator<Item = (u64, &'t [u8])>,
    ) -> Parsed<()> {
        const KEPT: usize = 15;
        let is_long = |id: &[u8]| id.len() > KEPT + 1 && id.iter().all(u8::is_ascii_digit);
        let mut long = Vec::from_iter(ids.filter(|(_, id)| is_long(id)));
        let are_zeroed = (long.iter()).all(|(_, id)| id[KEPT..].iter().all(|&digit| digit == b'0'));
        long.retain(|(_, id)| id[KEPT - 1] != b'0');
        let are_several = long.iter().any(|(_, id)| *id != long[0].1);
        match are_zeroed && are_several && !self.exact && self.known.is_none() {
            true => Err(Self::rounded(long[0].1).on_line(long[0].0)),
            false => Ok(()),
        }
    }

    pub fn rounded(id: &[u8]) -> Fault {
        Fault::new(format!(
            "the id {} has been rounded, as spreadsheets and floats do to long numbers, so \
             different ids may have become one; export the ids as text",
            Quoted(id)
        ))
        .advise(Remedy::ExactIds, "takes them as they are")
    }

    /// R's `1e+05` is exact. A spreadsheet's `1.23E+17`, `%g`'s `1.23457e+06` and a float past 2^53
    /// are not.
    #[inline]
    fn is_rounded(&self, field: &[u8]) -> bool {
        matches!(field, [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..])
            && field.iter().any(|byte| b".+".contains(byte))
            && str::from_utf8(field).is_ok_and(|text| self.lacks_digits(text))
    }

    fn lacks_digits(&self, text: &str) -> bool {
        let Ok(value) = text.replacen(',', ".", 1).parse().map(f64::abs) else {
            return false;
        };
        let is_past_floats = !self.numeric && value >= (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
            return is_past_floats && text.ends_with(".0");
        };
        let decimals = mantissa.split_once(['.', ',']).map_or(0, |(_, d)| d.len());
        let implies_zeros = exponent
            .parse()
            .is_ok_and(|places: usize| places > decimals);
        let is_cut = decimals >= 5 || text.contains('E') && value >= 1e11;
        is_past_floats || exponent.starts_with('+') && implies_zeros && is_cut
    }
}
