//! `gpubfs diameter`: the exact diameter of an undirected graph's largest component.

use crate::args::DiameterArgs;
use crate::engine::Prepared;
use crate::output::{Names, json};
use crate::progress::Indicator;
use crate::report::units::{Count, counted, timed};
use crate::report::{Subject, Timings};
use crate::start;
use crate::terminal::field;
use anyhow::{Result, ensure};
use bfs_host::Direction;
use std::ops::ControlFlow;

#[derive(serde::Serialize)]
struct DiameterReport<'a> {
    #[serde(flatten)]
    subject: Subject,
    diameter: u32,
    /// Two vertices that are so far apart.
    ends: Option<Names<'a>>,
    searches: u32,
    timings_ms: Timings,
}

pub fn execute(args: &DiameterArgs) -> Result<()> {
    let (loaded, engine) = start::load_and_open(&args.graph, &args.read, args.engine)?;
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    ensure!(
        graph.direction() == Direction::Undirected,
        "the diameter needs an undirected graph, and {} is directed; --undirected follows every edge both ways",
        loaded.name
    );
    let mut prepared = Prepared::new(&engine, graph)?;
    let (subject, timings) = prepared.describe(&loaded);

    let progress = Indicator::spinner("finding the diameter");
    let (diameter, search) = timed(|| {
        prepared.searcher.diameter(|so_far| {
            progress.say(format!(
                "the diameter is from {} to {}, after {}",
                so_far.lower_bound(),
                so_far.upper_bound(),
                counted(so_far.searches(), "search", "searches")
            ));
            ControlFlow::Continue(())
        })
    })?;
    drop(progress);

    let ends = diameter.ends();
    let report = DiameterReport {
        subject,
        diameter: diameter.lower_bound(),
        ends: ends.as_ref().map(|vertices| Names { ids, vertices }),
        searches: diameter.searches(),
        timings_ms: Timings { search, ..timings },
    };
    match args.json {
        true => json::print(&report),
        false => report.print(),
    }
}

impl DiameterReport<'_> {
    fn print(&self) -> Result<()> {
        self.subject.print()?;
        field("diameter", Count(self.diameter.into()))?;
        if let Some(ends) = self.ends {
            field("ends", ends.iter().collect::<Vec<_>>().join("; "))?;
        }
        field("searches", Count(self.searches.into()))?;
        field("time", self.timings_ms)
    }
}
