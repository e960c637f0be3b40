//! One thread's engine and workers.

use super::{
    Frame, QueueMetrics, TimedBackdrop, Worker,
    schedule::Run,
    sink::AnyPart,
    sorter::{Shared, Sorter},
};
use crate::{
    Result,
    engine::{Compositor, Settings, Update},
    geometry::Rect,
    raster::Format,
};
use std::time::{Duration, Instant};

/// A run, ready for the sinks.
pub(super) struct Finished {
    /// For each frame, a part for each sink.
    pub parts: Vec<Vec<AnyPart>>,
    pub dropped: u64,
    pub replayed: u64,
    pub paint_queue: QueueMetrics,
}

pub(super) struct Lane<'a> {
    compositor: Compositor<'a>,
    backdrop: Box<dyn TimedBackdrop + 'a>,
    time_limit: Option<Duration>,
    /// The last update that ran to its end.
    last: Option<u32>,
    /// Whether it blitted so much that a refresh would have been about as quick.
    was_heavy: bool,
    /// The end of the last run.
    reached: Option<u32>,
    /// What has changed on the canvas since the workers saw it.
    unseen: Vec<Rect>,
    /// How many workers saw it.
    audience: usize,
}

impl<'a> Lane<'a> {
    pub fn new(shared: &Shared<'a>, format: &Format, settings: Settings, time_limit: Option<Duration>) -> Self {
        let compositor = Compositor::new(shared.stage.view(), format, settings);
        Self {
            compositor,
            backdrop: shared.stage.backdrop(),
            time_limit,
            last: None,
            was_heavy: false,
            reached: None,
            unseen: Vec::new(),
            audience: 0,
        }
    }

    pub fn take(
        &mut self,
        shared: &Shared<'a>,
        run: &Run<'a>,
        sorter: &Sorter<'_, 'a>,
        workers: &mut [Worker<'a, AnyPart>],
    ) -> Result<Finished> {
        let (mut parts, mut dropped) = (Vec::with_capacity(run.frames.len()), 0);
        let replayed = self.catch_up(shared, run, sorter)?;
        if std::mem::replace(&mut self.audience, workers.len()) < workers.len() {
            self.unseen.push(shared.stage.view().rect());
        }
        for number in run.frames.clone() {
            let update = if run.updates.binary_search(&number).is_ok() {
                let droppable = self.last.is_some_and(|last| last + 1 == number);
                self.update(shared, number, sorter, self.time_limit.filter(|_| droppable))?
            } else {
                Update::dropped()
            };
            dropped += u64::from(update.dropped);
            let (canvas, unseen) = (self.compositor.canvas(), &self.unseen);
            let frame = Frame {
                number,
                canvas,
                update: &update,
                unseen,
                namer: &|stamp, name| run.crew.write_name(stamp, name),
            };
            let work = |worker: &mut Worker<'a, AnyPart>| shared.control.check().and_then(|()| worker(&frame));
            parts.push(shared.watches.encode.time(|| workers.iter_mut().map(work).collect::<Result<_>>())?);
            self.unseen.clear();
        }
        self.reached = Some(run.frames.end);
        Ok(Finished { parts, dropped, replayed, paint_queue: sorter.metrics() })
    }

    /// Brings every buffer to where a single engine would be at the start of `run`. Unless its updates are heavy,
    /// the lane goes there from wherever it stands, and pays only for what differs. Returns how many it took.
    fn catch_up(&mut self, shared: &Shared<'a>, run: &Run<'a>, sorter: &Sorter<'_, 'a>) -> Result<u64> {
        if self.reached == Some(run.frames.start) {
            return Ok(0);
        }
        // At the start of the scene a buffer that is still new has to be new here too.
        let is_near_the_start = run.history.first().is_none_or(|&frame| frame == 0);
        if is_near_the_start || self.was_heavy {
            self.compositor.start_over();
            self.last = None;
        }
        for &frame in &run.history {
            self.update(shared, frame, sorter, None)?;
        }
        Ok(run.history.len() as u64)
    }

    fn update(
        &mut self,
        shared: &Shared<'a>,
        frame: u32,
        sorter: &Sorter<'_, 'a>,
        limit: Option<Duration>,
    ) -> Result<Update<'a>> {
        let timer = limit.map(|limit| (Instant::now(), limit));
        let cancelled =
            || shared.control.check().is_err() || timer.is_some_and(|(start, limit)| start.elapsed() > limit);
        let stamps = sorter.stamps(frame)?;
        self.backdrop.seek(frame);
        let camera = shared.stage.camera(frame);
        let update =
            shared.watches.composite.time(|| self.compositor.update(stamps, camera, &mut *self.backdrop, &cancelled));
        shared.control.check()?;
        if !update.dropped {
            self.last = Some(frame);
            self.was_heavy = update.counts.pixels.blitted > shared.stage.view().area() * 3 / 2;
        }
        self.unseen.extend(&update.changed);
        Ok(update)
    }
}
