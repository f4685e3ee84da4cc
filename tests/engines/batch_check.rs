//! The checks of a batch.

use crate::question::{Answer, Question};
use crate::subject::{Subject, assert_same};
use bfs_host::{Batch, Summary};
use std::collections::HashMap;
use std::ops::ControlFlow;

/// The batch that makes `question`'s search from each of its sources in turn.
pub fn batch_of(question: &Question, depths: bool) -> Batch<'_> {
    let mut batch = Batch::new(&question.sources);
    if let Some(depth) = question.max_depth {
        batch = batch.max_depth(depth);
    }
    if question.reverse {
        batch = batch.reverse();
    }
    if depths { batch.depths() } else { batch }
}

impl Subject<'_> {
    /// Checks `question` as a batch, with and without streamed depths.
    pub fn check_batch(&mut self, question: &Question) {
        let (mut answers, open) = (HashMap::new(), self.as_uploaded.vertices().count());
        for depths in [false, true] {
            let case = format!("{}, batch of {}", self.name, question.describe());
            let mut sources = question.sources.iter();
            let result = self.searcher.batch(&batch_of(question, depths), |summary| {
                let source = summary.source();
                assert_eq!(Some(&source), sources.next(), "order of {case}");
                assert_eq!(summary.depths().is_some(), depths, "{case}");
                let answer = answers.entry(source).or_insert_with(|| {
                    let alone = Question {
                        max_depth: question.max_depth,
                        reverse: question.reverse,
                        ..Question::from(&[source])
                    };
                    Answer::to(&alone, &self.graph)
                });
                let case = format!("source {source} of {case}");
                check_summary(summary, answer, open, &case);
                ControlFlow::Continue(())
            });
            result.unwrap_or_else(|error| panic!("{case}: {error}"));
            assert_eq!(sources.len(), 0, "searches missing from {case}");
        }
    }
}

fn check_summary(summary: &Summary, answer: &Answer, open: usize, case: &str) {
    if let Some(depths) = summary.depths() {
        assert_same(depths, &answer.depths, "depth", case);
    }
    assert_eq!(summary.level_sizes(), answer.level_sizes, "{case}");
    assert_eq!(
        (summary.reached(), summary.max_depth(), summary.depth_sum()),
        (answer.reached(), answer.max_depth(), answer.depth_sum()),
        "{case}"
    );

    // NetworkX's conventions: closeness is scaled by the share of the graph that was reached.
    let others = f64::from(answer.reached() - 1);
    let closeness = match answer.depth_sum() {
        0 => 0.0,
        sum => others / sum as f64 * others / (open - 1) as f64,
    };
    let levels = answer.level_sizes.iter().zip(0u32..).skip(1);
    let harmonic = levels
        .map(|(&size, depth)| f64::from(size) / f64::from(depth))
        .sum();
    for (found, expected) in [
        (summary.closeness(), closeness),
        (summary.harmonic(), harmonic),
    ] {
        let is_close = (found - expected).abs() <= 1e-12 * expected;
        assert!(is_close, "{case}: a centrality is {found}, not {expected}");
    }
}
