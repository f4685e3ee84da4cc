//! Checks betweenness against Brandes's algorithm, written plainly.

use super::avoiding::avoiding;
use super::wrong;
use crate::api::betweenness::Sources;
use crate::support::host_memory;
use crate::{Betweenness, Direction, Graph, Result, Scores, UNREACHED};
use rayon::prelude::*;

const TOLERANCE: f64 = 1e-9;
/// A smaller score only has to be as close as one of this size.
const NEGLIGIBLE: f64 = 1e-100;

/// Checks that `scores` answer `question` on `graph`, each to one part in 10^9.
///
/// It repeats the work, with a plain serial search from each source on one of the CPU's threads.
///
/// ```
/// use bfs_host::{Betweenness, Engine, Graph, Searcher, validate_betweenness};
///
/// let graph = Graph::generate("kron:8".parse()?, 1)?;
/// let question = Betweenness::sample(32, 1);
/// let scores = Searcher::new(&Engine::auto(0).upload(&graph)?)?.betweenness(&question)?;
/// validate_betweenness(&graph, &question, &scores)?;
/// # Ok::<(), bfs_host::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::WrongResult`](crate::Error::WrongResult) names the first score that is wrong. Others
/// are as for [`Searcher::betweenness`](crate::Searcher::betweenness).
pub fn validate_betweenness(
    graph: &Graph<'_>,
    question: &Betweenness<'_>,
    scores: &Scores,
) -> Result<()> {
    let (options, [part, parts]) = (&question.options, question.part);
    let given = if let Sources::Given(given) = question.sources {
        given
    } else {
        &[]
    };
    options.avoided.check([given, &[]], graph.vertex_count())?;
    let count = |question: &Betweenness| question.all_sources(graph.vertex_count(), graph.grid());
    let all = count(question)?;
    let vertices = count(&Betweenness::exact().avoid(options.avoided.vertices))?.len() as f64;
    let open = avoiding(graph, options.avoided)?.to_canonical_csr()?;
    let followed = if options.reverse {
        open.transposed()?
    } else {
        open.clone()
    };
    let (offsets, targets) = followed.csr::<usize>()?;
    let lists = Lists {
        offsets: &offsets,
        targets,
    };

    let ours: Vec<u32> = all
        .iter()
        .copied()
        .skip(part as usize)
        .step_by(parts.max(1) as usize)
        .collect();
    let parts = ours.par_chunks(ours.len().div_ceil(rayon::current_num_threads()).max(1));
    let shares = parts.map(|sources| brandes(lists, sources, question));
    let share = shares.try_reduce_with(|sum, share| Ok(sum.plus(share)));
    let share = share.unwrap_or_else(|| brandes(lists, &[], question))?;

    // A sample stands for all the sources that could have been in a pair.
    let is_directed = graph.direction() == Direction::Directed;
    let is_sample = matches!(question.sources, Sources::Sample { .. });
    let scaled = |sum: f64, possible: f64, drawn: usize| {
        let whole = if is_sample {
            sum * possible / drawn as f64
        } else {
            sum
        };
        match question.normalized {
            _ if sum == 0.0 => 0.0,
            true => whole / (possible * (possible - 1.0)),
            false => whole / if is_directed { 1.0 } else { 2.0 },
        }
    };
    let of_vertex = |vertex: u32| {
        let sum = share.vertices[vertex as usize];
        match question.endpoints {
            true => scaled(sum, vertices, all.len()),
            false => scaled(
                sum,
                vertices - 1.0,
                all.len() - usize::from(all.binary_search(&vertex).is_ok()),
            ),
        }
    };
    let of_arc = |from: u32, to: u32| {
        let index =
            lists.offsets[from as usize] + lists.of(from).partition_point(|&other| other < to);
        scaled(share.arcs[index], vertices, all.len())
    };
    let of_edge = |[from, to]: [u32; 2]| match (is_directed, options.reverse) {
        (true, false) => of_arc(from, to),
        (true, true) => of_arc(to, from),
        (false, _) => of_arc(from, to) + of_arc(to, from),
    };

    let tails = 0..if question.edges {
        open.vertex_count()
    } else {
        0
    };
    let arcs = tails.flat_map(|from| open.neighbors(from).map(move |to| [from, to]));
    let edges = arcs.filter(|[from, to]| is_directed || from < to);
    if !edges.eq(scores.edges().iter().copied())
        || scores.of_vertices().len() != graph.vertex_count() as usize
    {
        return wrong("the scores are not those of this graph's vertices and edges");
    }
    for (vertex, &found) in (0..).zip(scores.of_vertices()) {
        compare(format_args!("vertex {vertex}"), found, of_vertex(vertex))?;
    }
    let rows = scores.edges().par_iter().zip(scores.of_edges());
    let faults = rows.find_map_first(|(&[from, to], &found)| {
        compare(
            format_args!("the edge {from}, {to}"),
            found,
            of_edge([from, to]),
        )
        .err()
    });
    faults.map_or(Ok(()), Err)
}

fn compare(what: std::fmt::Arguments<'_>, found: f64, expected: f64) -> Result<()> {
    match (found - expected).abs() <= TOLERANCE * expected.max(NEGLIGIBLE) {
        true => Ok(()),
        false => wrong(format!(
            "{what} has betweenness {found:e}, and should have {expected:e}"
        )),
    }
}

#[derive(Clone, Copy)]
struct Lists<'a> {
    offsets: &'a [usize],
    targets: &'a [u32],
}

impl Lists<'_> {
    fn of(&self, vertex: u32) -> &[u32] {
        &self.targets[self.offsets[vertex as usize]..self.offsets[vertex as usize + 1]]
    }
}

/// Sums over ordered pairs.
struct Share {
    vertices: Vec<f64>,
    arcs: Vec<f64>,
}

impl Share {
    fn plus(mut self, other: Self) -> Self {
        let sums = self.vertices.iter_mut().chain(&mut self.arcs);
        (sums.zip(other.vertices.iter().chain(&other.arcs))).for_each(|(sum, term)| *sum += term);
        self
    }
}

/// What a search knows of a vertex. It has `paths` times 2^`exponent` shortest paths.
#[derive(Clone, Copy)]
struct Known {
    depth: u32,
    exponent: i32,
    paths: f64,
    dependency: f64,
}

fn brandes(lists: Lists<'_>, sources: &[u32], question: &Betweenness<'_>) -> Result<Share> {
    const UNKNOWN: Known = Known {
        depth: UNREACHED,
        exponent: 0,
        paths: 0.0,
        dependency: 0.0,
    };
    let count = lists.offsets.len() - 1;
    let mut share = Share {
        vertices: host_memory::zeroed(count)?,
        arcs: host_memory::zeroed(if question.edges {
            lists.targets.len()
        } else {
            0
        })?,
    };
    let (mut known, mut order) = (
        host_memory::with_capacity(count)?,
        host_memory::with_capacity(count)?,
    );
    known.resize(count, UNKNOWN);
    let paths_of = |of: Known, exponent: i32| of.paths * 2f64.powi(of.exponent - exponent);

    for &source in sources {
        crate::CancelToken::check(question.options.cancel.as_ref())?;
        known[source as usize] = Known {
            depth: 0,
            paths: 1.0,
            ..UNKNOWN
        };
        order.push(source);
        let mut next = 0;
        while let Some(&from) = order.get(next) {
            next += 1;
            let tail = &mut known[from as usize];
            while tail.paths > 2f64.powi(64) {
                (tail.paths, tail.exponent) = (tail.paths / 2f64.powi(64), tail.exponent + 64);
            }
            let tail = *tail;
            for &to in lists
                .of(from)
                .iter()
                .take_while(|_| tail.depth < question.options.max_depth)
            {
                let head = &mut known[to as usize];
                if head.depth == UNREACHED {
                    head.depth = tail.depth + 1;
                    order.push(to);
                }
                if head.depth == tail.depth + 1 {
                    let exponent = head.exponent.max(tail.exponent);
                    head.paths = paths_of(*head, exponent) + paths_of(tail, exponent);
                    head.exponent = exponent;
                }
            }
        }
        for &from in order.iter().rev() {
            let tail = known[from as usize];
            for (&to, arc) in lists.of(from).iter().zip(lists.offsets[from as usize]..) {
                let head = known[to as usize];
                if head.depth == tail.depth + 1 {
                    let flow = paths_of(tail, head.exponent) / head.paths * (1.0 + head.dependency);
                    known[from as usize].dependency += flow;
                    share
                        .arcs
                        .get_mut(arc)
                        .into_iter()
                        .for_each(|sum| *sum += flow);
                }
            }
        }
        for &vertex in &order[1..] {
            share.vertices[vertex as usize] += known[vertex as usize].dependency;
            if question.endpoints {
                share.vertices[vertex as usize] += 1.0;
                share.vertices[source as usize] += 1.0;
            }
        }
        order
            .drain(..)
            .for_each(|vertex| known[vertex as usize] = UNKNOWN);
    }
    Ok(share)
}
