//! From the sources to one ordered list of stamps for each frame.
//!
//! A *task* is one source's share of one frame. When a lane comes to a frame, it opens the tasks of that frame and
//! the next. Idle threads take them and post the stamps to a queue; the lane takes any of its own frame's that are
//! left, rather than sleep. It then pops an event for each source. If the frame's time runs out first, the lane moves
//! on, and the queue discards whatever arrives for that frame afterwards.

use super::{FrameQueue, Moment, QueueMetrics, context::Context, joiner::Painters};
use crate::{
    Error, Result,
    engine::{Stamp, sort_for_drawing},
    lock,
    system::memory,
};
use rayon::ThreadPool;
use std::{
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Instant,
};

/// How many frames the sources may be ahead of the lane. One keeps them busy while it paints.
const FRAMES_AHEAD: usize = 1;

/// One source's stamps for one frame.
struct PaintEvent<'a> {
    source: usize,
    stamps: Vec<Stamp<'a>>,
}

struct Task {
    /// Tasks are numbered by frame, and within a frame by source.
    number: usize,
    /// When its frame's time runs out.
    expiry: Option<Instant>,
}

#[derive(Default)]
struct Tasks {
    /// The numbers of those that may be taken now.
    open: Range<usize>,
    expiry: Option<Instant>,
    /// Threads that are helping, or have been called to.
    helpers: usize,
}

impl Tasks {
    fn take(&mut self) -> Option<Task> {
        self.open.next().map(|number| Task { number, expiry: self.expiry })
    }
}

/// The sources at work on some frames.
struct Stream<'r, 'a> {
    context: &'r Context<'a>,
    painters: &'r Painters<'a>,
    frames: &'r [u32],
    tasks: Mutex<Tasks>,
    events: FrameQueue<PaintEvent<'a>>,
    /// How many stamps each source gave last, so that its next list seldom has to grow.
    lengths: Vec<AtomicUsize>,
}

/// Gives the stamps of some frames, a frame at a time.
pub(super) struct Sorter<'s, 'r, 'a> {
    stream: &'s Stream<'r, 'a>,
    most_helpers: usize,
    call_helper: &'s dyn Fn(),
}

impl<'a> Sorter<'_, '_, 'a> {
    /// Lends `work` a sorter of `frames`, which rise. The idle threads of `pool` help with the sources.
    /// It returns once they have, and also tells how the queue was used.
    pub fn scope<T>(
        context: &Context<'a>,
        painters: &Painters<'a>,
        frames: &[u32],
        pool: Option<&ThreadPool>,
        work: impl FnOnce(&Sorter<'_, '_, 'a>) -> Result<T>,
    ) -> Result<(T, QueueMetrics)> {
        let stream = &Stream {
            context,
            painters,
            frames,
            tasks: Mutex::default(),
            events: FrameQueue::new((1 + FRAMES_AHEAD) * painters.sources.len(), 0),
            lengths: painters.sources.iter().map(|_| AtomicUsize::new(0)).collect(),
        };
        let result = match pool {
            None => work(&Sorter { stream, most_helpers: 0, call_helper: &|| {} }),
            Some(pool) => pool.in_place_scope(|scope| {
                let call_helper = &|| scope.spawn(|_| stream.help());
                let result = work(&Sorter { stream, most_helpers: pool.current_num_threads() - 1, call_helper });
                lock(&stream.tasks).open = 0..0;
                result
            }),
        };
        Ok((result?, stream.events.metrics()))
    }

    /// The stamps of `frame`, filtered and in drawing order, unless `expiry` comes first. Frames are asked for in turn.
    pub fn stamps(&self, frame: u32, expiry: Option<Instant>) -> Result<Option<Vec<Stamp<'a>>>> {
        let Stream { context, painters, events, .. } = self.stream;
        events.listen_for(frame);
        let own_tasks_end = self.open_tasks(frame, expiry);
        while let Some(task) = self.stream.take_task_below(own_tasks_end) {
            self.stream.work(task);
        }
        let layers: Option<Vec<_>> = painters.sources.iter().map(|_| events.pop_before(expiry)).collect();
        context.control.check()?;
        let Some(layers) = layers else { return Ok(None) };
        context.watches.sort.time(|| self.stream.sort_and_filter(frame, expiry, layers))
    }

    /// Lets the sources start on `frame`. Returns the number that follows its last task.
    fn open_tasks(&self, frame: u32, expiry: Option<Instant>) -> usize {
        let Stream { context, painters, frames, .. } = self.stream;
        let position = frames.partition_point(|&earlier| earlier < frame);
        // A frame's clock covers its sources, so they may not start before it does.
        let ahead = if context.time_limit().is_some() { 0 } else { FRAMES_AHEAD };
        let first_task_of = |position: usize| position.min(frames.len()) * painters.sources.len();

        let mut tasks = lock(&self.stream.tasks);
        tasks.open = tasks.open.start.max(first_task_of(position))..first_task_of(position + 1 + ahead);
        tasks.expiry = expiry;
        // The lane is about to take one itself.
        while tasks.helpers < self.most_helpers.min(tasks.open.len().saturating_sub(1)) {
            tasks.helpers += 1;
            (self.call_helper)();
        }
        first_task_of(position + 1)
    }
}

impl<'a> Stream<'_, 'a> {
    /// Does tasks until none is open.
    fn help(&self) {
        loop {
            let mut tasks = lock(&self.tasks);
            let Some(task) = tasks.take() else { return tasks.helpers -= 1 };
            drop(tasks);
            self.work(task);
        }
    }

    fn take_task_below(&self, end: usize) -> Option<Task> {
        let mut tasks = lock(&self.tasks);
        if tasks.open.start < end { tasks.take() } else { None }
    }

    fn work(&self, Task { number, expiry }: Task) {
        let frame = self.frames[number / self.painters.sources.len()];
        let source = number % self.painters.sources.len();
        let paint = || self.context.watches.layers.time(|| self.paint(source, frame, expiry));
        match self.context.control.guard(paint) {
            Some(stamps) => _ = self.events.push(frame, PaintEvent { source, stamps }),
            None => self.events.close(),
        }
    }

    fn paint(&self, source: usize, frame: u32, expiry: Option<Instant>) -> Result<Vec<Stamp<'a>>> {
        let joined = &self.painters.sources[source];
        let last_length = self.lengths[source].load(Ordering::Relaxed);
        let mut stamps = Vec::with_capacity(last_length + last_length / 8);
        if frame >= joined.first_frame {
            self.ask(frame, expiry, |moment| joined.painter.paint(moment, &mut stamps))?;
        }
        stamps.iter_mut().for_each(|stamp| stamp.source = source as u32);
        self.lengths[source].store(stamps.len(), Ordering::Relaxed);
        Ok(stamps)
    }

    /// Asks a painter about `frame`, unless that is cancelled already.
    fn ask(&self, frame: u32, expiry: Option<Instant>, painter: impl FnOnce(Moment) -> Result<()>) -> Result<()> {
        let Context { scene, control, .. } = self.context;
        let cancelled = &|| control.cancels(expiry);
        if cancelled() {
            return Ok(());
        }
        match painter(Moment { frame, camera: scene.camera(frame), view: scene.view().rect(), cancelled }) {
            Err(Error::Interrupted) if cancelled() => Ok(()),
            outcome => outcome,
        }
    }

    fn sort_and_filter(
        &self,
        frame: u32,
        expiry: Option<Instant>,
        mut layers: Vec<PaintEvent<'a>>,
    ) -> Result<Option<Vec<Stamp<'a>>>> {
        layers.sort_unstable_by_key(|event| event.source);
        let count: usize = layers.iter().map(|event| event.stamps.len()).sum();
        // For the joined list, and then for the sort's own copy and the plan.
        memory::check(2 * (count * size_of::<Stamp>()) as u64)?;
        let mut layers = layers.into_iter().map(|event| event.stamps);
        let mut stamps = layers.next().unwrap_or_default();
        stamps.reserve_exact(count - stamps.len());
        layers.for_each(|layer| stamps.extend(layer));
        sort_for_drawing(&mut stamps);
        for joined in self.painters.filters.iter().filter(|joined| frame >= joined.first_frame) {
            self.ask(frame, expiry, |moment| joined.painter.filter(moment, &mut stamps))?;
            sort_for_drawing(&mut stamps);
        }
        // A painter that was cancelled may have left its work half done.
        if self.context.control.cancels(expiry) {
            return self.context.control.check().map(|()| None);
        }
        // A plugged-in painter may have placed its stamps for some larger view.
        let view = self.context.scene.view().rect();
        match stamps.iter().find(|stamp| !view.contains(stamp.bounds())) {
            Some(stamp) => Err(Error::Painter(format!("a stamp at {:?} leaves the view", stamp.bounds()).into())),
            None => Ok(Some(stamps)),
        }
    }
}
