//! The task that takes one run from the layer painters to the queue of finished frames.

use super::{
    FrameQueue, Worker,
    lane::{Finished, Lane},
    schedule::Run,
    sink::{AnyPart, AnySink},
    sorter::{Shared, Sorter},
};
use crate::{Result, engine::Settings, lock, raster::Format};
use std::{collections::VecDeque, sync::Mutex, time::Duration};

/// What the pool's threads work with.
pub(super) struct Floor<'a> {
    pub shared: Shared<'a>,
    pub format: Format,
    pub settings: Settings,
    pub time_limit: Option<Duration>,
    /// One for each thread.
    pub benches: Vec<Bench<'a>>,
    pub finished: FrameQueue<Finished>,
}

#[derive(Default)]
pub(super) struct Bench<'a> {
    /// `None` while the thread has no run in hand.
    waiting: Mutex<Option<VecDeque<Run<'a>>>>,
    lane: Mutex<Option<Lane<'a>>>,
    workers: Mutex<Vec<Worker<'a, AnyPart>>>,
    /// Left by the coordinator, which must not wait for a run to end.
    new_workers: Mutex<Vec<Worker<'a, AnyPart>>>,
}

impl<'a> Floor<'a> {
    /// Gives each lane a worker of `sink`.
    pub fn hire(&self, sink: &dyn AnySink<'a>) {
        self.benches.iter().for_each(|bench| lock(&bench.new_workers).push(sink.any_worker()));
    }

    /// Takes `run` through to the queue, on this thread's lane.
    pub fn work(&self, run: Run<'a>) {
        let bench = &self.benches[rayon::current_thread_index().unwrap_or(0)];
        // A thread that waits on the pool, for the layers or inside a painter, may be handed another run meanwhile.
        // That one waits its turn.
        if let Some(waiting) = &mut *lock(&bench.waiting) {
            return waiting.push_back(run);
        }
        *lock(&bench.waiting) = Some(VecDeque::from([run]));
        let next = || lock(&bench.waiting).as_mut()?.pop_front();
        while let Some(run) = next() {
            match self.shared.control.guard(|| self.finish(bench, &run)) {
                Some(finished) => _ = self.finished.push(run.frames.start, finished),
                None => self.finished.close(),
            }
        }
        *lock(&bench.waiting) = None;
    }

    fn finish(&self, bench: &Bench<'a>, run: &Run<'a>) -> Result<Finished> {
        let sorter = Sorter::gather(&self.shared, &run.crew, &[&run.history[..], &run.updates].concat(), true)?;
        let (mut lane, mut workers) = (lock(&bench.lane), lock(&bench.workers));
        workers.append(&mut lock(&bench.new_workers));
        let new_lane = || Lane::new(&self.shared, &self.format, self.settings.clone(), self.time_limit);
        lane.get_or_insert_with(new_lane).take(&self.shared, run, &sorter, &mut workers[..run.sinks])
    }
}
