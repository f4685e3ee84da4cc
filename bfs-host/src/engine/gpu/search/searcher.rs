//! Launches searches on a graph, one at a time.

use super::avoiding::AvoidMarks;
use super::results::GpuResults;
use super::stopwatch::Stopwatch;
use crate::engine::backend::{Outcome, Request};
use crate::engine::gpu::plan::layout::MIN_LOG_LEN;
use crate::engine::gpu::plan::rules::rules;
use crate::engine::gpu::runtime::device::Handle;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::{Buffer, Mapped, Stream};
use crate::engine::gpu::upload::graph::GpuGraph;
use crate::engine::gpu::upload::sides::{Sides, with_sides};
use crate::support::host_memory;
use crate::{CancelToken, Result};
use bfs_kernels::results::StraightenParents;
use bfs_kernels::search::{
    self, Labels, ListViews, Progress, Report, SearchAvoiding, SearchLists, SearchParams, Start,
    Step,
};
use bfs_kernels::{Array, AvoidBits, Avoiding, NONE};
use std::sync::Arc;

/// A search that ran to its end, and where it left its labels.
#[derive(Clone, Copy, Debug)]
struct Finished {
    progress: Progress,
    labels: Labels,
    /// They are in the searcher's own memory, which nobody else changes.
    is_private: bool,
    /// The launch wrote its visits to the host, if they fitted.
    sent_visits: bool,
}

#[derive(Debug)]
pub struct GpuSearcher {
    pub stream: Stream,
    pub stopwatch: Stopwatch,
    pub workspace: search::Workspace,
    own_labels: Labels,
    _memory: Buffer<u8>,
    progress: Mapped<u32>,
    level_sizes: Mapped<u32>,
    /// Where a launch leaves a small result for the host.
    pub mailbox: Mapped<[u32; 4]>,
    pub downloader: Downloader,
    pub avoided: AvoidMarks,
    /// `None` at first and after a failure, when the workspace may hold anything.
    last: Option<Finished>,
    pub graph: Arc<GpuGraph>,
}

impl GpuSearcher {
    pub fn new(graph: Arc<GpuGraph>, stream: Option<usize>) -> Result<Self> {
        let (device, layout) = (&graph.device, &graph.layout);
        let memory = Buffer::new(device, layout.searcher(0).2)?;
        let (workspace, own_labels, _) = layout.searcher(memory.array().address);
        Ok(Self {
            stream: match stream {
                // SAFETY: the caller of `Searcher::on_stream` keeps its stream alive.
                Some(handle) => unsafe { Stream::borrow(device, Handle(handle)) },
                None => Stream::new(device)?,
            },
            stopwatch: Stopwatch::new(device)?,
            workspace,
            own_labels,
            _memory: memory,
            progress: Mapped::new(device, size_of::<Progress>() / 4)?,
            level_sizes: Mapped::new(device, layout.levels_per_launch() as usize)?,
            mailbox: Mapped::new(device, layout.vertices.min(MIN_LOG_LEN) as usize)?,
            downloader: Downloader::new(layout.tuning.stage_bytes),
            avoided: AvoidMarks::default(),
            last: None,
            graph,
        })
    }

    fn labels_for(&self, request: &Request<'_>) -> Labels {
        let Labels {
            depths,
            parents,
            nearest,
        } = self.own_labels;
        let at = |address: Option<u64>, own: Array<u32>| {
            Array::new(address.unwrap_or(own.address), own.len)
        };
        let parents = at(request.buffers.and_then(|buffers| buffers.parents), parents);
        Labels {
            depths: at(request.buffers.map(|buffers| buffers.depths), depths),
            parents: if request.parents {
                parents
            } else {
                Array::ABSENT
            },
            nearest: if request.nearest_sources {
                nearest
            } else {
                Array::ABSENT
            },
        }
    }

    /// Describes the sources and targets, and how little of the `last` search needs clearing.
    fn start_of(&self, request: &Request<'_>, last: Option<Finished>) -> Start {
        let reusable = last.filter(|last| {
            last.is_private
                && request.buffers.is_none()
                && self.graph.layout.tuning.sparse_reset != 0
        });
        let logged = reusable.filter(
            |Finished {
                 progress, labels, ..
             }| {
                progress.is_logged(&self.workspace)
                    && labels.parents.is_present() == request.parents
                    && labels.nearest.is_present() == request.nearest_sources
            },
        );
        Start {
            source_count: request.sources.len() as u32,
            only_source: request.sources[0],
            target_count: request.targets.len() as u32,
            logged: logged.map_or(0, |last| last.progress.reached),
            parents_follow_visited: reusable
                .is_some_and(|last| last.labels.parents.is_present())
                .into(),
            visited_side: last.map_or(0, |last| last.progress.storage.visited_side),
        }
    }

    fn describe(
        &self,
        request: &Request<'_>,
        last: Option<Finished>,
    ) -> (SearchParams, Option<ListViews>) {
        let may_pack = !request.nearest_sources && !self.avoided.is_set();
        let (view, mut traits) = self.graph.view(request.reverse, may_pack);
        if self.avoided.avoiding(false).arcs.is_present() {
            traits.pull.first = Array::ABSENT;
        }
        let rules = rules(&self.graph.layout, self.graph.shape, &traits, request);
        let start = self.start_of(request, last);
        let phase = last.map_or(0, |last| last.progress.phase);
        let search = SearchParams {
            progress: Progress::new(&rules, &start, phase),
            rules,
            start,
            index: traits.pull,
            labels: self.labels_for(request),
            workspace: self.workspace,
            report: Report {
                progress: self.progress.array(),
                level_sizes: self.level_sizes.array(),
                // A depth limit suggests a small result, which is then worth sending unasked.
                visits: if request.max_depth == NONE {
                    Array::ABSENT
                } else {
                    self.mailbox.array().cast()
                },
            },
        };
        (search, view)
    }

    /// Puts the sources and targets where [`Start`] says.
    fn send_ends(&self, request: &Request<'_>) -> Result<()> {
        // SAFETY: each queue has room for all vertices, and both lists are free of repeats.
        unsafe {
            if request.sources.len() > 1 {
                self.stream
                    .write(self.workspace.queue(0), request.sources)?;
            }
            if !request.targets.is_empty() {
                self.stream.fill(self.workspace.goals(), 0)?;
                self.stream
                    .write(self.workspace.queue(1), request.targets)?;
            }
        }
        Ok(())
    }

    /// Runs one launch to its end.
    fn launch(
        &mut self,
        search: SearchParams,
        view: Option<ListViews>,
        reverse: bool,
    ) -> Result<Progress> {
        let (stream, shape) = (&self.stream, self.graph.shape);
        // SAFETY: the graph is valid, `describe` took every array from it, from this searcher or
        // from the caller of `search_into`, and no slice of the mapped memory is held meanwhile.
        unsafe {
            match (view, self.avoided.grid) {
                (_, Some(graph)) => {
                    let avoided = AvoidBits::NOTHING;
                    stream.launch(&avoiding(search, [Avoiding { graph, avoided }; 2]), shape)?
                }
                (Some(lists), _) if !self.avoided.is_set() => {
                    stream.launch(&SearchLists { search, lists }, shape)?
                }
                _ => with_sides!(self.graph.sides(reverse), |ahead, behind| {
                    let sides = self.avoided.around(reverse, ahead, behind);
                    stream.launch(&avoiding(search, sides), shape)?
                }),
            }
        }
        self.stopwatch.wait(stream)?;
        // SAFETY: the kernel has written a whole `Progress` there, and mappings are aligned.
        Ok(unsafe { self.progress.as_slice().as_ptr().cast::<Progress>().read() })
    }

    /// On a grid with diagonal moves, does for parents that stay here what the host does for others.
    fn straighten_parents(&mut self, labels: Labels) -> Result<()> {
        match self.graph.sides(false) {
            Sides::Grid(cells) if cells.moves > 6 => {
                let [grid, _] = self.avoided.around(false, cells, None);
                let params = StraightenParents { grid, labels };
                // SAFETY: the labels are those of the search that has just ended, and this waits.
                unsafe { launch(&self.stream, labels.depths.len, params)? };
                self.stopwatch.wait(&self.stream)
            }
            _ => Ok(()),
        }
    }

    pub fn results(&self) -> GpuResults<'_> {
        let last = self.last.expect("results are only read after a search");
        let Finished {
            progress,
            labels,
            sent_visits,
            ..
        } = last;
        let is_logged = progress.is_logged(&self.workspace);
        let fitted = progress.reached as usize <= self.mailbox.as_slice().len();
        GpuResults {
            stream: &self.stream,
            downloader: &self.downloader,
            labels,
            progress,
            workspace: &self.workspace,
            sent: (sent_visits && is_logged && fitted)
                .then(|| &self.mailbox.as_slice()[..progress.reached as usize]),
        }
    }

    /// Sets what later searches avoid. Its time counts towards the next one's.
    pub fn avoid(&mut self, vertices: &[u32], arcs: &[[u32; 2]]) -> Result<()> {
        self.stopwatch.reset();
        if !(vertices.is_empty() && arcs.is_empty()) {
            self.stopwatch.start(&self.stream)?;
        }
        (self.avoided).set(&self.stream, &self.workspace, vertices, arcs, &self.graph)
    }

    /// A word for each vertex, which only a search for nearest sources overwrites.
    pub fn spare_labels(&mut self) -> Array<u32> {
        if let Some(last) = &mut self.last {
            last.is_private &= !last.labels.nearest.is_present();
        }
        self.own_labels.nearest
    }

    pub fn run(&mut self, request: &Request<'_>) -> Result<Outcome> {
        CancelToken::check(request.cancel)?;
        let last = self.last.take();
        let (mut search, view) = self.describe(request, last);
        self.stopwatch.start(&self.stream)?;
        if last.is_none() {
            // SAFETY: the array is this searcher's own.
            unsafe { self.stream.fill(self.workspace.control, 0)? };
        }
        self.send_ends(request)?;

        let mut level_sizes = Vec::new();
        let progress = loop {
            let progress = self.launch(search, view, request.reverse)?;
            let sizes = &self.level_sizes.as_slice()[..progress.level_count() as usize];
            host_memory::reserve(&mut level_sizes, sizes.len())?;
            level_sizes.extend(sizes.iter().take_while(|&&size| size != 0));
            if progress.step == Step::Finish {
                break progress;
            }
            CancelToken::check(request.cancel)?;
            search.progress = progress;
            search.progress.resume(&search.rules);
        };
        if request
            .buffers
            .is_some_and(|buffers| buffers.parents.is_some())
        {
            self.straighten_parents(search.labels)?;
        }
        self.last = Some(Finished {
            progress,
            labels: search.labels,
            is_private: request.buffers.is_none(),
            sent_visits: search.report.visits.is_present(),
        });
        Ok(Outcome {
            level_sizes,
            target: Some(progress.frontier.goal).filter(|&goal| goal != NONE),
            elapsed: self.stopwatch.elapsed()?,
        })
    }
}

fn avoiding<G>(search: SearchParams, [forward, backward]: [Avoiding<G>; 2]) -> SearchAvoiding<G> {
    SearchAvoiding {
        search,
        forward,
        backward,
    }
}
