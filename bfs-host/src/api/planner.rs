//! Chooses how pairs and neighbourhoods are answered, for every engine.
//!
//! Each goes to a scout first, many at a time. Those that outgrow their scouts start again with the
//! whole engine: together or from both ends if it can, and otherwise as *rows*. A row is one ordinary
//! search, from which all the targets of its source are read. Rows serve from the start where a trial
//! shows that a matrix is cheaper so, and where paths must be straightened, which takes all the depths.

use super::levels;
use super::paths::{Diagonals, Paths};
use crate::engine::backend::{Outcome, Request, Results, Scope, Workspace};
use crate::engine::scouts::{Answer, Errand, Mission, NO_TARGET, Squad, Wave};
use crate::support::host_memory;
use crate::{CancelToken, Result, UNREACHED};
use std::ops::ControlFlow;
use std::time::Duration;

/// The slowest pair of a trial may take this many times what the mean can afford.
const TRIAL_SPREAD: u64 = 8;

/// The ends of many questions, which are numbered in the order of their answers.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ends<'a> {
    List(&'a [[u32; 2]]),
    Matrix(&'a [u32], &'a [u32]),
    Neighborhoods(&'a [u32]),
}

impl<'a> Ends<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Matrix(sources, targets) => sources.len() * targets.len(),
            Self::Neighborhoods(sources) => sources.len(),
        }
    }

    /// The source of question `number`, and its targets from that question on.
    fn row(self, number: usize) -> (&'a u32, &'a [u32]) {
        match self {
            Self::List(list) => (&list[number][0], &list[number][1..]),
            Self::Matrix(sources, targets) => {
                let (row, column) = (number / targets.len(), number % targets.len());
                (&sources[row], &targets[column..])
            }
            Self::Neighborhoods(sources) => (&sources[number], &[NO_TARGET]),
        }
    }

    pub fn get(self, number: usize) -> [u32; 2] {
        let (&source, targets) = self.row(number);
        [source, targets[0]]
    }
}

/// One question's answer.
pub(super) struct Found<'a> {
    pub ends: [u32; 2],
    /// A pair's, or `UNREACHED`.
    pub depth: u32,
    /// From either end.
    pub reached: u32,
    /// A path if one is wanted and found. For a neighbourhood, its levels and then their sizes.
    pub output: &'a [u32],
}

/// Answers the questions of one call, in order.
pub(super) struct Planner<'a> {
    ends: Ends<'a>,
    errand: Errand,
    scope: Scope<'a>,
    diagonals: Option<Diagonals<'a>>,
    each: &'a mut dyn FnMut(Found<'_>) -> ControlFlow<()>,
    /// The number of the next answer, or past the last once no more are wanted.
    next: usize,
    elapsed: Duration,
}

impl<'a> Planner<'a> {
    pub fn new(
        ends: Ends<'a>,
        errand: Errand,
        scope: Scope<'a>,
        each: &'a mut dyn FnMut(Found<'_>) -> ControlFlow<()>,
    ) -> Self {
        Self {
            ends,
            errand,
            scope,
            diagonals: None,
            each,
            next: 0,
            elapsed: Duration::ZERO,
        }
    }

    pub fn straightening(mut self, diagonals: Option<Diagonals<'a>>) -> Self {
        self.diagonals = diagonals.filter(|_| self.errand == Errand::Path);
        self
    }

    /// Gives the time of the rows and of a device's lone scouts, which is all of one pair's there.
    pub fn run(mut self, workspace: &mut dyn Workspace) -> Result<Duration> {
        let (ends, len, mut wave) = (self.ends, self.ends.len(), Wave::default());
        let mission = Mission {
            errand: self.errand,
            scope: self.scope,
            questions: len,
        };
        if len != 0
            && self.diagonals.is_none()
            && let Some(mut squad) = workspace.squad(mission)?
            && self.suits_scouts(&mut *squad, &mut wave)?
        {
            let together = matches!(ends, Ends::List(_));
            let limit = if together && self.errand == Errand::Depth {
                squad.costs().listed_pair
            } else {
                u64::MAX
            };
            while self.next < len {
                let first = self.next;
                squad.ask(len - first, &|at| ends.get(first + at), limit, &mut wave)?;
                if together {
                    squad.finish_together(&mut wave)?;
                }
                self.elapsed += wave.elapsed;
                self.finish(squad.workspace(), &wave)?;
            }
        }
        if self.next < len {
            let row_len = ends.row(0).1.len();
            self.search_rows(workspace, len / row_len, |row| row * row_len, |_, _| Ok(()))?;
        }
        Ok(self.elapsed)
    }

    /// Whether a matrix's pairs take less than their part of a search for each source.
    fn suits_scouts(&self, squad: &mut dyn Squad, wave: &mut Wave) -> Result<bool> {
        let costs = squad.costs();
        let (Ends::Matrix(sources, targets), trials @ 1..) = (self.ends, costs.trials) else {
            return Ok(true);
        };
        let walk = costs.walk * u64::from(self.errand == Errand::Path);
        let affordable =
            (costs.search / targets.len() as u64 + walk).saturating_sub(costs.question);
        if affordable == 0 {
            return Ok(false);
        }
        let tried = |trial: usize| {
            let column = trial * targets.len().div_ceil(trials) % targets.len();
            [sources[trial * sources.len() / trials], targets[column]]
        };
        squad.ask(trials, &tried, TRIAL_SPREAD * affordable, wave)?;
        let answers = wave.answers.iter().map(|&words| Answer::from_words(words));
        let work =
            answers.map(|at| u64::from(at.steps) + costs.search * u64::from(at.reached == 0));
        Ok(work.sum::<u64>() < wave.answers.len() as u64 * affordable)
    }

    /// Reports a wave that starts with the next question, and answers those that it gave up.
    fn finish(&mut self, workspace: &mut dyn Workspace, wave: &Wave) -> Result<()> {
        let (first, mut overgrown, mut covered) = (self.next, Vec::new(), 0);
        for (number, &words) in (first..).zip(&wave.answers) {
            if number >= covered && Answer::from_words(words).reached == 0 {
                overgrown.push(number);
                covered = number + self.ends.row(number).1.len();
            }
        }
        let report_scouted = |planner: &mut Self, end: usize| {
            while planner.next < end {
                let ends = planner.ends.get(planner.next);
                let answer = Answer::from_words(wave.answers[planner.next - first]);
                let output = match answer.output_len(ends[1], planner.errand == Errand::Path) {
                    0 => &[][..],
                    len => &wave.output[answer.start as usize..][..len as usize],
                };
                planner.report(ends, answer.depth, answer.reached, output)?;
            }
            Ok(())
        };

        let mut rows = &overgrown[..];
        while let Some(&number) = rows.first() {
            report_scouted(self, number)?;
            if self.next != number {
                return Ok(());
            }
            let met = match self.ends.row(number) {
                (&source, &[target]) if target != NO_TARGET => {
                    workspace.meet(self.scope, [source, target], self.errand == Errand::Path)?
                }
                _ => None,
            };
            let Some(met) = met else {
                self.search_rows(workspace, rows.len(), |row| rows[row], report_scouted)?;
                break;
            };
            self.report(self.ends.get(number), met.depth, met.reached, &met.path)?;
            rows = &rows[1..];
        }
        report_scouted(self, first + wave.answers.len())
    }

    /// Hands the engine `len` rows together. `first_of` gives the number of each one's first
    /// question, and `catch_up` reports those before such a number.
    fn search_rows(
        &mut self,
        workspace: &mut dyn Workspace,
        len: usize,
        first_of: impl Fn(usize) -> usize + Sync,
        catch_up: impl Fn(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let (ends, scope, parents) = (self.ends, self.scope, self.errand == Errand::Path);
        let request = |row| {
            let (source, targets) = ends.row(first_of(row));
            let (targets, awaited) = match targets {
                [NO_TARGET] => Default::default(),
                [_] => (targets, &[][..]),
                _ => (&[][..], targets),
            };
            Request {
                targets,
                awaited,
                parents,
                ..scope.search_from(source)
            }
        };
        let mut depths = Vec::new();
        workspace.search_each(len, &request, &mut |row, outcome, results| {
            catch_up(self, first_of(row))?;
            if self.next < ends.len() {
                self.report_row(outcome, results, &mut depths)?;
            }
            Ok(match self.next < ends.len() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            })
        })
    }

    /// Reads the next question's row from its search. `depths` is room that may be reused.
    fn report_row(
        &mut self,
        outcome: &Outcome,
        results: &dyn Results,
        depths: &mut Vec<u32>,
    ) -> Result<()> {
        let (sizes, (&source, targets)) = (&outcome.level_sizes, self.ends.row(self.next));
        let (reached, deepest) = (levels::reached(sizes), levels::max_depth(sizes));
        self.elapsed += outcome.elapsed;
        if self.errand == Errand::Levels {
            let mut output = host_memory::paged_in(reached as usize + sizes.len())?;
            let (vertices, rest) = output.split_at_mut(reached as usize);
            rest.copy_from_slice(sizes);
            results.list(sizes, vertices, &mut [])?;
            return self.report([source, NO_TARGET], deepest, reached, &output);
        }
        if depths.len() < targets.len() {
            *depths = host_memory::paged_in(targets.len())?;
        }
        match targets {
            [_] => depths[0] = outcome.target.map_or(UNREACHED, |_| deepest),
            _ => results.depths_of(targets, &mut depths[..targets.len()])?,
        }
        let mut paths = Paths::new(results, sizes, self.diagonals);
        for (&target, &depth) in targets.iter().zip(&*depths) {
            if self.next >= self.ends.len() {
                break;
            }
            let has_path = self.errand == Errand::Path && depth != UNREACHED;
            let path = has_path.then(|| paths.to(target, depth)).transpose()?;
            self.report([source, target], depth, reached, &path.unwrap_or_default())?;
        }
        Ok(())
    }

    /// Engines finish many questions at once, and cancelled work reports no more of them.
    fn report(&mut self, ends: [u32; 2], depth: u32, reached: u32, output: &[u32]) -> Result<()> {
        CancelToken::check(self.scope.cancel)?;
        self.next = match (self.each)(Found {
            ends,
            depth,
            reached,
            output,
        }) {
            ControlFlow::Continue(()) => self.next + 1,
            ControlFlow::Break(()) => usize::MAX,
        };
        Ok(())
    }
}
