//! Launches scouts, and sends a lone one in a searcher's own memory.

use crate::Result;
use crate::engine::backend::Workspace;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::with_sides;
use crate::engine::scouts::{Answer, Costs, Errand, Mission, Questions, Squad, Wave};
use bfs_kernels::questions::{Scouts, SendScouts};
use bfs_kernels::{Array, Quad};

pub const BYTES_PER_VERTEX: u64 = 4 * Scouts::WORDS_PER_VERTEX as u64;
const MAX_CAPACITY: u64 = 1 << 24;

// In the steps of a scout that take as long:
/// A lone scout's launch.
const STEPS_PER_LAUNCH: u64 = 16;
/// An ordinary search's launch and its download, and the walk to a path.
const STEPS_PER_SEARCH: u64 = 32;
const STEPS_PER_WALK: u64 = 12;
/// It gets through this many vertices in each further step, or eight times as many arcs.
const VERTICES_PER_STEP: u64 = 1 << 20;

/// The costs for so many `scouts`, which run at once where an ordinary search has the card alone.
pub fn costs(searcher: &GpuSearcher, scouts: u32) -> Costs {
    let layout = &searcher.graph.layout;
    let search = STEPS_PER_SEARCH + (layout.vertices + layout.arcs / 8) / VERTICES_PER_STEP;
    Costs {
        search: u64::from(scouts) * search,
        walk: u64::from(scouts) * STEPS_PER_WALK,
        question: 0,
        trials: scouts as usize,
        listed_pair: u64::MAX,
    }
}

/// The largest capacity within `most` that the graph could use, unless that is too little.
pub fn capacity(searcher: &GpuSearcher, most: u64) -> Option<u32> {
    let layout = &searcher.graph.layout;
    let useful = layout.vertices.next_power_of_two().clamp(2, MAX_CAPACITY);
    let most = most.min(useful).min(layout.tuning.scout_vertices.into());
    (most >= 2).then(|| 1 << most.ilog2())
}

/// A launch with no question, memory or output yet.
pub fn params(
    searcher: &GpuSearcher,
    mission: &Mission<'_>,
    capacity: u32,
    share: u32,
    limit: u64,
) -> Scouts {
    let share = share.min(Scouts::MAX_SHARE);
    Scouts {
        ends: Array::ABSENT,
        answers: Array::ABSENT,
        output: Array::ABSENT,
        cursors: Array::ABSENT,
        memory: Array::ABSENT,
        only_ends: [0; 2],
        capacity,
        share,
        limit: limit.min(share.into()) as u32,
        vertex_count: searcher.graph.layout.vertices as u32,
        max_depth: mission.scope.max_depth,
        wants_paths: (mission.errand == Errand::Path).into(),
        has_backward: mission.scope.has_in_edges.into(),
    }
}

/// # Safety
///
/// `scouts` must be as the kernel documents, with arrays that are live until the work is done.
pub unsafe fn launch(
    searcher: &GpuSearcher,
    reverse: bool,
    scouts: Scouts,
    shape: Launch,
) -> Result<()> {
    with_sides!(searcher.graph.sides(reverse), |ahead, behind| {
        let [forward, backward] = searcher.avoided.around(reverse, ahead, behind);
        let params = SendScouts {
            scouts,
            forward,
            backward,
        };
        // SAFETY: the searcher keeps its graph and its marks, and the caller vouches for the rest.
        unsafe { searcher.stream.launch(&params, shape) }
    })
}

/// Takes one pair at a time, in the searcher's queues.
pub struct LoneScout<'a> {
    searcher: &'a mut GpuSearcher,
    mission: Mission<'a>,
    capacity: u32,
}

impl<'a> LoneScout<'a> {
    /// `None` for neighbourhoods, which an ordinary search lists as soon, or with too little room.
    pub fn new(searcher: &'a mut GpuSearcher, mission: Mission<'a>) -> Option<Self> {
        let capacity = capacity(
            searcher,
            4 * searcher.workspace.queues.len / BYTES_PER_VERTEX,
        )?;
        (mission.errand != Errand::Levels).then_some(Self {
            searcher,
            mission,
            capacity,
        })
    }
}

impl Squad for LoneScout<'_> {
    fn costs(&self) -> Costs {
        let few = self.searcher.graph.layout.tuning.squad_questions as usize;
        Costs {
            question: STEPS_PER_LAUNCH,
            trials: (self.mission.questions >= few).into(),
            ..costs(self.searcher, 1)
        }
    }

    fn ask(&mut self, _: usize, ends: Questions<'_>, limit: u64, into: &mut Wave) -> Result<()> {
        let (searcher, mission, ends) = (&mut *self.searcher, &self.mission, ends(0));
        let mailbox = searcher.mailbox.array().cast::<Quad>();
        let share = searcher.graph.layout.tuning.scout_steps;
        let scouts = Scouts {
            answers: mailbox.slice(0, 1),
            output: mailbox.slice(1, mailbox.len - 1).cast(),
            memory: searcher.workspace.queues,
            only_ends: ends,
            ..params(searcher, mission, self.capacity, share, limit)
        };
        let threads = searcher.graph.shape.threads;
        let shape = Launch {
            blocks: 1,
            threads,
            shared_bytes: Scouts::shared_bytes(threads),
            cooperative: false,
        };
        searcher.stopwatch.start(&searcher.stream)?;
        // SAFETY: the arrays are the searcher's, and no slice of the mailbox is held meanwhile.
        unsafe { launch(searcher, mission.scope.reverse, scouts, shape)? };
        searcher.stopwatch.wait(&searcher.stream)?;
        let (answer, output) = searcher.mailbox.as_slice().split_at(1);
        let len = Answer::from_words(answer[0]).output_len(ends[1], mission.errand == Errand::Path);
        answer.clone_into(&mut into.answers);
        output.as_flattened()[..len as usize].clone_into(&mut into.output);
        into.elapsed = searcher.stopwatch.elapsed()?;
        Ok(())
    }

    fn workspace(&mut self) -> &mut dyn Workspace {
        self.searcher
    }
}
