//! Validation of CSR arrays that came from outside.

use super::{Adjacency, Csr, Direction, Form, Graph, Lists, Offset, Offsets, Storage, with_lists};
use crate::support::hash;
use crate::support::limits::{check_arc_count, check_degree, check_vertex_count, check_vertices};
use crate::{Error, Result};
use rayon::prelude::*;
use std::hash::{BuildHasher, RandomState};

impl<'a> Graph<'a> {
    /// As `from_csr`, from any storage: `Storage::shared` takes a `Vec` or a part of a mapped file.
    pub(crate) fn from_storage(
        offsets: Offsets<'a>,
        targets: Storage<'a, u32>,
        direction: Direction,
    ) -> Result<Self> {
        let mut csr = Csr {
            offsets,
            targets,
            canonical: false,
        };
        let survey = with_lists!(&csr, |lists| {
            check_offsets(lists)?;
            survey(lists, direction)?
        });
        csr.canonical = !survey.is_untidy;
        let graph = Graph::from_valid_csr(csr, direction);
        if survey.imbalance != 0 {
            check_symmetry_exactly(&graph)?;
        }
        Ok(graph)
    }
}

fn check_offsets<O: Offset>(Lists { offsets, targets }: Lists<'_, O>) -> Result<()> {
    let (Some(first), Some(last)) = (offsets.first(), offsets.last()) else {
        return Err(Error::invalid_graph(
            "there are no offsets, and there must be one more than there are vertices",
        ));
    };
    check_vertex_count(offsets.len() as u64 - 1)?;
    check_arc_count(targets.len() as u64)?;
    let (first, last, arcs) = (first.widen(), last.widen(), targets.len() as u64);
    check_offset_ends(first, last, arcs)?;
    let is_bad = |ends: &[O]| {
        let degree = ends[1].widen().checked_sub(ends[0].widen());
        degree.is_none_or(|degree| degree > u32::MAX.into())
    };
    let Some(vertex) = offsets.par_windows(2).position_first(is_bad) else {
        return Ok(());
    };
    let (start, end) = (offsets[vertex].widen(), offsets[vertex + 1].widen());
    check_list(vertex as u64, start, end, arcs)
}

pub(crate) fn check_offset_ends(first: u64, last: u64, arcs: u64) -> Result<()> {
    if first != 0 {
        return Err(Error::invalid_graph(format!(
            "the first offset is {first}, and must be 0"
        )));
    }
    if last != arcs {
        return Err(Error::invalid_graph(format!(
            "the last offset is {last}, but there are {arcs} targets"
        )));
    }
    Ok(())
}

pub(crate) fn check_list(vertex: u64, start: u64, end: u64, arcs: u64) -> Result<()> {
    if start > end || end > arcs {
        return Err(Error::invalid_graph(format!(
            "the list of vertex {vertex} runs from offset {start} to {end}, \
             but offsets must rise from 0 to {arcs}"
        )));
    }
    check_degree(end - start)
}

/// A keyed hash of an arc that cancels the hash of its reverse, in a wrapping sum.
#[inline]
pub fn arc_imbalance(key: u64, from: u32, to: u32) -> u64 {
    let edge = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
    hash::mix(edge ^ key).wrapping_mul(from.cmp(&to) as u64)
}

/// What one pass over the targets finds.
#[derive(Clone, Copy, Default)]
struct Survey {
    highest_target: Option<u32>,
    /// Some list does not ascend, or has a repeat or a self-loop.
    is_untidy: bool,
    /// A sum of randomly keyed hashes in which each arc cancels its reverse. It is zero for an
    /// asymmetric graph with a chance of about 2^-64.
    imbalance: u64,
}

impl Survey {
    fn of_list(vertex: u32, list: &[u32], key: Option<u64>) -> Self {
        // One loop with no early exit: on short lists, leaving a loop costs more than its body.
        let (mut canonical, mut lowest_next, mut highest, mut imbalance) = (true, 0, 0, 0_u64);
        for &target in list {
            canonical &= (u64::from(target) >= lowest_next) & (target != vertex);
            lowest_next = u64::from(target) + 1;
            highest = target.max(highest);
            let weight = key.map_or(0, |key| arc_imbalance(key, vertex, target));
            imbalance = imbalance.wrapping_add(weight);
        }
        Self {
            highest_target: (!list.is_empty()).then_some(highest),
            is_untidy: !canonical,
            imbalance,
        }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            highest_target: self.highest_target.max(other.highest_target),
            is_untidy: self.is_untidy || other.is_untidy,
            imbalance: self.imbalance.wrapping_add(other.imbalance),
        }
    }
}

fn survey<O: Offset>(lists: Lists<'_, O>, direction: Direction) -> Result<Survey> {
    let vertex_count = lists.vertex_count();
    let key = (direction == Direction::Undirected).then(|| RandomState::new().hash_one(()));
    let survey = (0..vertex_count)
        .into_par_iter()
        .map(|vertex| Survey::of_list(vertex, lists.list(vertex), key))
        .reduce(Survey::default, Survey::merge);
    check_vertices(survey.highest_target.as_slice(), vertex_count)?;
    Ok(survey)
}

/// Names an arc with no reverse. There is none if the two sides only differ in their repeats.
fn check_symmetry_exactly(graph: &Graph<'_>) -> Result<()> {
    let sorted = graph.to_canonical_csr()?;
    let Form::Csr(csr) = sorted.form() else {
        return Ok(());
    };
    let vertices = (0..csr.vertex_count()).into_par_iter();
    let unmatched = vertices.find_map_first(|from| {
        let lacks_reverse = |&&to: &&u32| csr.list(to).binary_search(&from).is_err();
        Some((from, *csr.list(from).iter().find(lacks_reverse)?))
    });
    let Some((from, to)) = unmatched else {
        return Ok(());
    };
    Err(Error::invalid_graph(format!(
        "an undirected graph lists each edge at both ends, \
         but vertex {from} lists {to} and {to} does not list {from}"
    )))
}
