//! The graph whose edges are a table's rows.

use super::{IdRows, spellings};
use crate::ids::Interner;
use crate::io::columns::Kinds;
use crate::io::fault::{Fault, Parsed, Quoted};
use crate::io::ids::Id;
use crate::io::load::Load;
use crate::io::{Dataset, Remedy};
use crate::support::host_memory;
use crate::{Direction, IdType};

impl IdRows {
    pub fn into_graph(mut self, load: &mut Load) -> Parsed<Dataset> {
        let arcs: u64 = self.rows.iter().map(|chunk| chunk.len() as u64).sum();
        if arcs == 0 {
            return Err(Fault::new(
                "the file holds no edges: expected rows of two ids",
            ));
        }
        load.warnings.count_skipped_rows(self.tally.incomplete);
        spellings::unify(&mut self, load.options)?;
        match self.claims.kinds.take() {
            Some(kinds) if load.options.prefix_ids => self.prefix(&kinds)?,
            Some(kinds) if !load.options.exact_ids => self.refuse_shared_ids(&kinds)?,
            _ => {}
        }
        let direction = match self.claims.is_undirected || arcs == 2 * self.tally.two_way {
            true => Direction::Undirected,
            false => Direction::Directed,
        };
        if let Some(id_type) = self.claims.id_type.filter(|_| !load.options.numeric_ids) {
            self.ids = self.ids.declared(id_type);
        }
        load.build(self.ids, self.rows, direction)
    }

    /// For each vertex, whether it is a source and whether it is a target.
    fn sides(&self) -> Parsed<Vec<[bool; 2]>> {
        let mut sides: Vec<[bool; 2]> = host_memory::zeroed(self.ids.len() as usize)?;
        for &[from, to] in self.rows.iter().flatten() {
            sides[from as usize][0] = true;
            sides[to as usize][1] = true;
        }
        Ok(sides)
    }

    fn refuse_shared_ids(&self, kinds: &Kinds) -> Parsed<()> {
        let Some(shared) = self.sides()?.iter().position(|&sides| sides == [true; 2]) else {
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

    fn prefix(&mut self, kinds: &Kinds) -> Parsed<()> {
        let (sides, interner) = (self.sides()?, Interner::default());
        let numbers = |side: usize| {
            let mut numbers: Vec<u32> = host_memory::zeroed(sides.len())?;
            for vertex in (0..sides.len()).filter(|&vertex| sides[vertex][side]) {
                let id = format!("{}:{}", kinds[side], self.ids.name(vertex as u32));
                numbers[vertex] = interner.intern_one(Id::Text(id.as_bytes()))?;
            }
            Parsed::Ok(numbers)
        };
        let (sources, targets) = (numbers(0)?, numbers(1)?);
        self.ids = spellings::renumber(&mut self.rows, interner, [&sources, &targets])?;
        self.claims.id_type = self.claims.id_type.map(|_| IdType::Text);
        Ok(())
    }
}
