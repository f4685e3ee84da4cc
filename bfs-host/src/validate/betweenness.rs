//! Checks betweenness against Brandes's algorithm, written plainly.

use super::avoiding::avoiding;
use super::wrong;
use crate::api::betweenness::Sources;
use crate::graph::Lists;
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
    let ends = [question.given(), &[]];
    options.avoided.check(ends, graph.vertex_count())?;
    let count = |question: &Betweenness| question.all_sources(graph.vertex_count(), graph.grid());
    let all = count(question)?;
    let vertices = count(&Betweenness::exact().avoid(options.avoided.vertices))?.len() as f64;
    let open = avoiding(graph, options.avoided)?.to_canonical_csr()?;
    let followed = match options.reverse {
        true => &open.transposed()?,
        false => &open,
    };
    let (offsets, targets) = followed.csr::<usize>()?;
    let lists = Lists {
        offsets: &offsets,
        targets,
    };

    let from_ours = all.iter().copied().skip(part as usize);
    let ours = Vec::from_iter(from_ours.step_by(parts.max(1) as usize));
    let parts = ours.par_chunks(ours.len().div_ceil(rayon::current_num_threads()).max(1));
    let shares = parts.map(|sources| brandes(lists, sources, question));
    let sums = shares.try_reduce_with(|mut sums, share| {
        (sums.iter_mut().zip(share)).for_each(|(sum, term)| *sum += term);
        Ok(sums)
    });
    let sums = sums.unwrap_or_else(|| brandes(lists, &[], question))?;
    let (of_vertices, of_arcs) = sums.split_at(graph.vertex_count() as usize);

    // A sample stands for all the sources that could have been in a pair.
    let is_directed = graph.direction() == Direction::Directed;
    let is_sample = matches!(question.sources, Sources::Sample { .. });
    let scaled = |sum: f64, possible: f64, drawn: usize| {
        let stands_for = if is_sample {
            possible / drawn as f64
        } else {
            1.0
        };
        let whole = sum * stands_for;
        match question.normalized {
            _ if sum == 0.0 => 0.0,
            true => whole / (possible * (possible - 1.0)),
            false => whole / if is_directed { 1.0 } else { 2.0 },
        }
    };
    let of_vertex = |vertex: u32| {
        let sum = of_vertices[vertex as usize];
        let is_source = all.binary_search(&vertex).is_ok();
        match question.endpoints {
            true => scaled(sum, vertices, all.len()),
            false => scaled(sum, vertices - 1.0, all.len() - usize::from(is_source)),
        }
    };
    let of_arc = |from: u32, to: u32| {
        let index = lists.start(from) + lists.list(from).partition_point(|&other| other < to);
        scaled(of_arcs[index], vertices, all.len())
    };
    let of_edge = |[from, to]: [u32; 2]| match (is_directed, options.reverse) {
        (true, false) => of_arc(from, to),
        (true, true) => of_arc(to, from),
        (false, _) => of_arc(from, to) + of_arc(to, from),
    };

    let tails = (0..open.vertex_count()).filter(|_| question.edges);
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
        let expected = of_edge([from, to]);
        compare(format_args!("the edge {from}, {to}"), found, expected).err()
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

/// What a search knows of a vertex. It has `paths` times 2^`exponent` shortest paths.
#[derive(Clone, Copy)]
struct Known {
    depth: u32,
    exponent: i32,
    paths: f64,
    dependency: f64,
}

/// Sums over ordered pairs: one for each vertex, and then one for each arc if edges are wanted.
fn brandes(lists: Lists<usize>, sources: &[u32], question: &Betweenness) -> Result<Vec<f64>> {
    const UNKNOWN: Known = Known {
        depth: UNREACHED,
        exponent: 0,
        paths: 0.0,
        dependency: 0.0,
    };
    let count = lists.offsets.len() - 1;
    let mut sums = host_memory::zeroed(count + lists.targets.len() * usize::from(question.edges))?;
    let (of_vertices, of_arcs) = sums.split_at_mut(count);
    let mut known = host_memory::collect(count, std::iter::repeat_n(UNKNOWN, count))?;
    let mut order = host_memory::with_capacity(count)?;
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
            let goes_on = tail.depth < question.options.max_depth;
            for &to in lists.list(from).iter().take_while(|_| goes_on) {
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
            for (&to, arc) in lists.list(from).iter().zip(lists.start(from)..) {
                let head = known[to as usize];
                if head.depth == tail.depth + 1 {
                    let flow = paths_of(tail, head.exponent) / head.paths * (1.0 + head.dependency);
                    known[from as usize].dependency += flow;
                    if question.edges {
                        of_arcs[arc] += flow;
                    }
                }
            }
        }
        for &vertex in &order[1..] {
            of_vertices[vertex as usize] += known[vertex as usize].dependency;
            if question.endpoints {
                of_vertices[vertex as usize] += 1.0;
                of_vertices[source as usize] += 1.0;
            }
        }
        order
            .drain(..)
            .for_each(|vertex| known[vertex as usize] = UNKNOWN);
    }
    Ok(sums)
}
