//! The graph whose edges are a table's rows.

use super::IdRows;
use super::spellings::is_whole;
use crate::io::columns::Kinds;
use crate::io::ids::sides;
use crate::io::{Dataset, Fault, Load, Parsed, Quoted, Remedy};
use crate::{Direction, IdType};

impl IdRows {
    pub fn into_graph(mut self, load: &mut Load) -> Parsed<Dataset> {
        let (options, mut id_type) = (load.options, self.claims.id_type);
        if self.arcs == 0 {
            let cause = "the file holds no edges: expected rows of two ids";
            return Err(Fault::new(cause));
        }
        load.warnings.count_skipped_rows(self.tally.incomplete);
        let words = self.ids.texts().filter(|text| !is_whole(text)).count() as u32;
        let may_be_numbers = id_type != Some(IdType::Text);
        if !options.exact_ids {
            (self.refuse_doubts(words, may_be_numbers, options)).map_err(|fault| {
                fault.advise(Remedy::ExactIds, "takes every id as it is written")
            })?;
        }
        self.unify(may_be_numbers && words == 0, options.exact_ids)?;
        match self.claims.kinds.take() {
            Some(_) if self.tally.is_turned && options.direction.is_none() => {
                let cause = "some rows lead backwards too, which ends of two kinds cannot";
                let fault = Fault::new(cause).near(self.claims.header_line);
                return Err(fault.advise_direction());
            }
            Some(kinds) if options.prefix_ids => self.prefix(&kinds)?,
            Some(kinds) if !options.exact_ids => self.number()?.refuse_shared_ids(&kinds)?,
            _ => {}
        }
        // A decimal past 64 bits is text too.
        if self.ids.texts().next().is_some() {
            id_type = id_type.and(Some(IdType::Text));
        }
        let direction = match self.claims.is_undirected || self.arcs == 2 * self.tally.two_way {
            true => Direction::Undirected,
            false => Direction::Directed,
        };
        let mut dataset = self.build(direction, load)?;
        if let Some(id_type) = id_type.filter(|_| !options.numeric_ids) {
            dataset.ids = dataset.ids.declared(id_type);
        }
        Ok(dataset)
    }

    pub fn build(self, direction: Direction, load: &Load) -> Parsed<Dataset> {
        match self.unnumbered {
            Some((numbering, edges)) => load.build_numbered(numbering, edges, direction),
            None => load.build(self.ids, self.rows, direction),
        }
    }

    fn refuse_shared_ids(&self, kinds: &Kinds) -> Parsed<()> {
        let sides = sides(&self.ids, &self.rows)?;
        let Some(shared) = sides.iter().position(|&sides| sides == [true; 2]) else {
            return Ok(());
        };
        let id = self.ids.name(shared as u32).to_string();
        let [from, to, id] = [&kinds[0], &kinds[1], &id].map(|text| Quoted(text.as_bytes()));
        Err(Fault::new(format!(
            "the ends are of two kinds, {from} and {to}, and each has the id {id}"
        ))
        .near(self.claims.header_line)
        .advise(Remedy::PrefixIds, "keeps them apart, spelt Kind:id")
        .advise(Remedy::ExactIds, "makes one vertex of equal ids"))
    }
}
