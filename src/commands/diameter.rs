//! `gpubfs diameter`: the greatest distance between two connected vertices of an undirected graph.

use crate::args::{DiameterArgs, SummaryStyle};
use crate::output::Names;
use crate::progress::Indicator;
use crate::report::units::{Count, counted, milliseconds, timed};
use crate::start::Start;
use anyhow::{Result, ensure};
use bfs_host::{Direction, Job};
use std::ops::ControlFlow;

pub fn execute(args: &DiameterArgs) -> Result<()> {
    let start = Start::load(&args.graph, &args.read, args.engine, Job::Diameter)?;
    let loaded = &start.loaded;
    let ids = loaded.dataset.ids();
    ensure!(
        loaded.direction() == Direction::Undirected,
        "the diameter needs an undirected graph, and {} is directed; --undirected follows every edge both ways",
        loaded.name
    );
    let style = SummaryStyle::of(args.json);
    let (mut searcher, mut report) = start.prepare(Job::Diameter, style, false)?;

    let progress = Indicator::spinner("finding the diameter");
    let (found, time) = timed(|| {
        searcher.diameter(|so_far| {
            let (low, high) = (so_far.lower_bound(), so_far.upper_bound());
            let spent = counted(so_far.searches(), "search", "searches");
            progress.say(format!(
                "the diameter is from {low} to {high}, after {spent}"
            ));
            ControlFlow::Continue(())
        })
    })?;
    // The trial that chose the CPU may have been the whole job.
    let in_trial = (milliseconds(found.elapsed()) - time).max(0.0);
    report.timings_ms.prepare -= in_trial;
    report.timings_ms.search = time + in_trial;
    drop(progress);

    let (diameter, searches) = (found.lower_bound(), found.searches());
    let ends = (found.ends()).map(|ends| Vec::from_iter(Names(ids, &ends).iter()));
    let mut lines = vec![("diameter", Count(diameter.into()).to_string())];
    lines.extend(ends.as_ref().map(|ends| ("ends", ends.join("; "))));
    lines.push(("searches", Count(searches.into()).to_string()));
    let keys = serde_json::json!({ "diameter": diameter, "ends": ends, "searches": searches });
    report.print(keys, &lines)
}
