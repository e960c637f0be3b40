//! Pairs batches with lanes, and holds their results until the sinks are ready.
//!
//! A lane that finishes a batch goes straight on to the earliest that is waiting, or else becomes idle. No lane ever
//! sleeps here, so a painter may use the pool itself. The calling thread may have a lane of its own, which does one
//! batch at a time.

use super::{
    Frame, FrameQueue, Worker,
    context::Context,
    lane::{Lane, Painted},
    metrics::LaneMetrics,
    resources::Resources,
    schedule::Batch,
    sink::{AnyPart, AnySink},
};
use crate::{Result, engine::Stamp, lock, system::memory};
use rayon::{ThreadPool, Yield};
use std::{collections::BTreeMap, ops::ControlFlow, sync::Mutex};

/// Roughly what a sink that lists rects, such as the report, takes for each.
const BYTES_PER_LISTED_RECT: u64 = 32;
/// Frames may turn out far heavier than their batch was cut for. Past this size their parts are handed on early.
const MAX_FINISHED_BYTES: u64 = 32 << 20;
/// Once the sinks are this far behind, for each lane, only the batch that they are waiting for is started.
const MAX_UNDELIVERED_BYTES: u64 = 4 * MAX_FINISHED_BYTES;

/// A batch, and what it is to be turned into.
pub(super) struct WorkOrder<'a> {
    pub batch: Batch<'a>,
    /// How many sinks had joined when it started.
    pub sinks: usize,
    /// What they expect their parts of a frame to take.
    pub part_bytes: u64,
}

/// Consecutive frames, ready for the sinks.
pub(super) struct Finished {
    /// For each frame, a part for each sink.
    pub parts: Vec<Vec<AnyPart>>,
    /// Roughly what those take.
    pub bytes: u64,
    pub metrics: LaneMetrics,
}

/// A lane, with a worker of each sink.
struct LaneWithWorkers<'a> {
    index: usize,
    lane: Lane<'a>,
    workers: Vec<Worker<'a, AnyPart>>,
    /// How many of them saw the last frame.
    workers_in_use: usize,
}

/// Work for one thread.
pub(super) struct Job<'a>(LaneWithWorkers<'a>, WorkOrder<'a>);

struct DispatchState<'a> {
    /// By first frame.
    waiting: BTreeMap<u32, WorkOrder<'a>>,
    /// The one that stopped last comes last, and is the likeliest to need no replay.
    idle: Vec<LaneWithWorkers<'a>>,
    /// The calling thread's, if it has one and is not using it.
    callers_lane: Option<LaneWithWorkers<'a>>,
    /// For each lane, those of the sinks that have joined since it started its batch.
    new_workers: Vec<Vec<Worker<'a, AnyPart>>>,
    /// The frame that the sinks need next.
    awaited: u32,
    undelivered_bytes: u64,
}

impl<'a> DispatchState<'a> {
    fn next_job(&mut self, take_lane: fn(&mut Self) -> Option<LaneWithWorkers<'a>>) -> Option<Job<'a>> {
        let has_room = self.undelivered_bytes < MAX_UNDELIVERED_BYTES * self.new_workers.len() as u64;
        let start = *self.waiting.keys().next().filter(|&&start| has_room || start == self.awaited)?;
        let mut lane = take_lane(self)?;
        lane.workers.append(&mut self.new_workers[lane.index]);
        Some(Job(lane, self.waiting.remove(&start)?))
    }

    fn next_job_of_pool(&mut self) -> Option<Job<'a>> {
        self.next_job(|state| state.idle.pop())
    }
}

pub(super) struct Dispatcher<'r, 'a> {
    context: &'r Context<'a>,
    pool: Option<&'r ThreadPool>,
    state: Mutex<DispatchState<'a>>,
    pub finished: FrameQueue<Finished>,
}

impl<'r, 'a> Dispatcher<'r, 'a> {
    /// For a run from `first_frame`.
    pub fn new(context: &'r Context<'a>, resources: &'r Resources, first_frame: u32) -> Self {
        let (lanes, batches, caller_has_lane) = (resources.lanes, resources.batches, resources.caller_has_lane());
        let new_lane =
            |index| LaneWithWorkers { index, lane: Lane::new(context), workers: Vec::new(), workers_in_use: 0 };
        let state = DispatchState {
            waiting: BTreeMap::new(),
            idle: (caller_has_lane.into()..lanes).map(new_lane).collect(),
            callers_lane: caller_has_lane.then(|| new_lane(0)),
            new_workers: (0..lanes).map(|_| Vec::new()).collect(),
            awaited: first_frame,
            undelivered_bytes: 0,
        };
        // With room for all that is handed on early too, no lane has to wait to post.
        let early = lanes * (1 + (MAX_UNDELIVERED_BYTES / MAX_FINISHED_BYTES) as usize);
        let finished = FrameQueue::new(batches + early, first_frame);
        Self { context, pool: resources.pool(), state: Mutex::new(state), finished }
    }

    /// Gives each lane a worker of `sink`.
    pub fn add_workers(&self, sink: &dyn AnySink<'a>) {
        let lanes = lock(&self.state).new_workers.len();
        for lane in 0..lanes {
            let worker = sink.any_worker();
            lock(&self.state).new_workers[lane].push(worker);
        }
    }

    pub fn submit(&self, order: WorkOrder<'a>) {
        lock(&self.state).waiting.insert(order.batch.frames.start, order);
    }

    /// Notes that the sinks have taken `bytes` of parts, and need `frame` next.
    pub fn note_delivery(&self, bytes: u64, frame: u32) {
        let mut state = lock(&self.state);
        state.undelivered_bytes -= bytes;
        state.awaited = frame;
        self.finished.listen_for(frame);
    }

    /// An idle lane of the pool and a batch that it may start, to be given to [`work`](Self::work).
    pub fn next_job(&self) -> Option<Job<'a>> {
        lock(&self.state).next_job_of_pool()
    }

    /// Does `job`, and then others for as long as there are any.
    pub fn work(&self, job: Job<'a>) {
        let mut job = Some(job);
        while let Some(lane) = job.and_then(|job| self.finish(job, self.pool)) {
            let mut state = lock(&self.state);
            state.idle.push(lane);
            job = state.next_job_of_pool();
        }
    }

    /// Does one batch on the calling thread's lane. Returns whether there was anything to do.
    pub fn work_on_caller(&self) -> bool {
        let Some(job) = lock(&self.state).next_job(|state| state.callers_lane.take()) else {
            // A job that a member of the pool spawns may wake no other, and then is left to that member.
            return self.pool.and_then(ThreadPool::yield_local) == Some(Yield::Executed);
        };
        // No helpers: this thread would have to wait for them, and every other one has a lane.
        let lane = self.finish(job, None);
        lock(&self.state).callers_lane = lane;
        true
    }

    /// Posts the result of a job, with help from the idle threads of `pool`. Gives the lane back unless it has failed.
    fn finish(&self, Job(mut lane, mut order): Job<'a>, pool: Option<&ThreadPool>) -> Option<LaneWithWorkers<'a>> {
        let start = order.batch.frames.start;
        let Some(finished) = self.context.control.guard(|| self.paint(&mut lane, &order, pool)) else {
            self.finished.close();
            return None;
        };
        order.batch.advance_to(start + finished.parts.len() as u32, self.context);
        if !order.batch.frames.is_empty() {
            self.submit(order);
        }
        lock(&self.state).undelivered_bytes += finished.bytes;
        self.finished.push(start, finished);
        Some(lane)
    }

    fn paint(
        &self,
        lane: &mut LaneWithWorkers<'a>,
        order: &WorkOrder<'a>,
        pool: Option<&ThreadPool>,
    ) -> Result<Finished> {
        let Context { control, watches, .. } = self.context;
        let LaneWithWorkers { lane, workers, workers_in_use, .. } = lane;
        if std::mem::replace(workers_in_use, order.sinks) < order.sinks {
            lane.mark_all_unseen();
        }
        let mut parts = Vec::with_capacity(order.batch.frames.len());
        let mut bytes = 0;
        let make_parts = |Painted { number, update, canvas, unseen }: Painted| {
            let rects = update.erase.len() + update.draw.len() + update.present.len();
            let listed_bytes = rects as u64 * BYTES_PER_LISTED_RECT;
            memory::check(listed_bytes)?;
            bytes += order.part_bytes.max(listed_bytes);
            let namer = &|stamp: &Stamp, name: &mut String| order.batch.painters.write_name(stamp, name);
            let in_plane = Some((unseen.camera, &unseen.in_plane[..]));
            let ends_batch = bytes >= MAX_FINISHED_BYTES || number + 1 == order.batch.frames.end;
            let frame = Frame {
                number,
                canvas,
                update: &update,
                unseen: &unseen.in_view,
                in_plane,
                namer,
                captured: None,
                ends_batch,
            };
            let work = |worker: &mut Worker<'a, AnyPart>| control.check().and_then(|()| worker(&frame));
            parts.push(watches.encode.time(|| workers[..order.sinks].iter_mut().map(work).collect::<Result<_>>())?);
            Ok(if ends_batch { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let metrics = lane.paint(self.context, &order.batch, pool, make_parts)?;
        Ok(Finished { parts, bytes, metrics })
    }
}
