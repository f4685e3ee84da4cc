//! The timers of `bench`. Every answer is checked, and always outside them.

use super::row::{Searches, TimedSearch};
use super::{Sources, Variant};
use crate::input::{GraphSource, Scope};
use crate::progress::Indicator;
use crate::report::statistics::Sample;
use crate::report::units::{milliseconds, timed};
use anyhow::{Result, ensure};
use bfs_host::internals::{self, Certifier};
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Engine, Graph, Query, Searcher};
use std::ops::ControlFlow;

/// The measurements on one graph, which share their sources and what has been certified of them.
pub struct Bench<'a> {
    graph: &'a Graph<'a>,
    ids: &'a Ids,
    sources: &'a Sources,
    scope: &'a Scope,
    certifier: Certifier<'a>,
}

impl<'a> Bench<'a> {
    pub fn new(dataset: &'a Dataset, sources: &'a Sources, scope: &'a Scope) -> Result<Self> {
        let graph = dataset.graph();
        Ok(Self {
            graph,
            ids: dataset.ids(),
            sources,
            scope,
            certifier: Certifier::new(graph)?,
        })
    }

    /// Times each source once, straight after a search from another.
    ///
    /// Checking a result leaves the host's caches cold, and the timer would count the slow launch
    /// that follows.
    pub fn searches(&mut self, searcher: &mut Searcher, variant: Variant) -> Result<Searches> {
        let sources = &self.sources.timed;
        let progress = Indicator::steps("searching and validating", sources.len());
        let warm_up = self.query(&self.sources.warm_up, variant);

        let (mut per_source, mut levels, mut rates) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let query = self.query(source, variant);
            searcher.search(&warm_up)?;
            let search = searcher.search(&query)?;
            let edges = self.certifier.check(&query, &search)?;
            per_source.push(TimedSearch {
                source: self.ids.name(*source).to_string(),
                ms: milliseconds(search.elapsed()),
                reached: search.reached(),
            });
            levels.push(f64::from(search.max_depth()));
            rates.push(edges as f64 / search.elapsed().as_nanos().max(1) as f64);
            progress.step();
        }
        let to_host = self
            .scope
            .reach
            .max_depth
            .map(|_| self.to_host(searcher, variant));
        let times = Sample::new(per_source.iter().map(|search| search.ms));
        Ok(Searches {
            searches: sources.len(),
            median_ms: times.median(),
            min_ms: times.min(),
            max_ms: times.max(),
            median_levels: Sample::new(levels).lower_median() as u32,
            gteps: Sample::new(rates).median(),
            median_to_host_ms: to_host.transpose()?,
            per_source,
        })
    }

    /// The median wall time of a search together with fetching its list of reached vertices.
    ///
    /// This is a pass of its own, since checking whole arrays between searches would leave
    /// the host's caches cold, and a short search would measure little else.
    fn to_host(&self, searcher: &mut Searcher, variant: Variant) -> Result<f64> {
        searcher
            .search(&self.query(&self.sources.warm_up, variant))?
            .visits()?;
        let mut times = Vec::new();
        for source in &self.sources.timed {
            let query = self.query(source, variant);
            let (visits, time) = timed(|| searcher.search(&query)?.visits())?;
            self.certifier.check_visits(&query, &visits)?;
            times.push(time);
        }
        Ok(Sample::new(times).median())
    }

    /// The wall time from an edge list in host memory to the first depths on the host.
    pub fn first_answer(
        &mut self,
        engine: &Engine,
        origin: &GraphSource<'_>,
        seed: u64,
    ) -> Result<f64> {
        let _progress = Indicator::spinner("timing the first answer");
        let edges = match origin {
            GraphSource::Generator(generator) if self.graph.grid().is_none() => {
                internals::EdgeDraws::new(*generator, seed)?.to_vec(0..u64::MAX)?
            }
            _ => internals::edge_list(self.graph)?,
        };
        let query = self.scope.query(&self.sources.timed[..1]);
        let ((depths, _searcher), time) = timed(|| {
            let uploaded =
                engine.upload_edges(self.graph.vertex_count(), &edges, self.graph.direction())?;
            let mut searcher = Searcher::new(&uploaded)?;
            let depths = searcher.search(&query)?.depths()?;
            // The searcher is passed out, so that freeing the graph is not timed.
            bfs_host::Result::Ok((depths, searcher))
        })?;
        bfs_host::validate(self.graph, &query, &depths, None)?;
        Ok(time)
    }

    /// The wall time of one batch, its summaries on the host. Each is compared with a single search.
    pub fn batch(&self, searcher: &mut Searcher) -> Result<f64> {
        let sources = &self.sources.batch;
        let progress = Indicator::steps("timing and checking a batch", sources.len());
        // As large as the timed batch, so that it needs the same buffers.
        let mut warm_up = internals::zeroed(sources.len())?;
        warm_up.fill(self.sources.warm_up);
        searcher.batch(&self.scope.batch(&warm_up), |_| ControlFlow::Continue(()))?;

        let mut answers = Vec::new();
        internals::reserve(&mut answers, sources.len())?;
        let ((), time) = timed(|| {
            searcher.batch(&self.scope.batch(sources), |summary| {
                answers.push((
                    summary.source(),
                    summary.reached(),
                    summary.max_depth(),
                    summary.depth_sum(),
                ));
                ControlFlow::Continue(())
            })
        })?;
        for (index, &source) in sources.iter().enumerate() {
            let alone = searcher.search(&self.scope.query(&[source]))?;
            ensure!(
                answers.get(index)
                    == Some(&(
                        source,
                        alone.reached(),
                        alone.max_depth(),
                        alone.depth_sum()
                    )),
                "validation failed: the batch and a single search disagree on source {source}"
            );
            progress.step();
        }
        Ok(time)
    }

    /// The time of finding the components, after a warm-up.
    pub fn components(&self, searcher: &mut Searcher) -> Result<f64> {
        let _progress = Indicator::spinner("timing and checking the components");
        searcher.components()?;
        let components = searcher.components()?;
        bfs_host::validate_components(self.graph, &components)?;
        Ok(milliseconds(components.elapsed()))
    }

    fn query(&self, source: &'a u32, variant: Variant) -> Query<'a> {
        let query = self
            .scope
            .query(std::slice::from_ref(source))
            .strategy(variant.strategy.into());
        if variant.parents {
            query.parents()
        } else {
            query
        }
    }
}
