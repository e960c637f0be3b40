//! The calling thread's part in a run: it starts batches when there is room, and feeds the sinks in order. While they
//! have nothing to take, it may paint a batch itself.

use super::{
    Deadline, Joiner, Metrics, Paintable, QueueMetrics, Sink, Sketch, Stop,
    context::Context,
    control::Control,
    delivery::Delivery,
    dispatcher::{Dispatcher, Job, WorkOrder},
    pacing::Load,
    resources::Resources,
    schedule::Schedule,
    stepper::Stepper,
};
use crate::{
    Error, Result,
    engine::{Buffering, Settings},
    geometry::Size,
    raster::{Format, Surface},
    system::memory,
};
use std::{cell::OnceCell, collections::VecDeque, num::NonZeroUsize, ops::Range, time::Instant};

/// A scene wired up to be painted.
pub(crate) struct Pipeline<'a> {
    scene: &'a dyn Paintable,
    joiner: Joiner<'a>,
    /// Settled when first needed.
    format: OnceCell<Format>,
    pub settings: Settings,
    pub deadline: Option<Deadline>,
    pub frames: Range<u32>,
    pub threads: Option<NonZeroUsize>,
    pub stop: Stop,
}

impl<'a> Pipeline<'a> {
    pub fn new(scene: &'a dyn Paintable, frames: Range<u32>) -> Self {
        Self {
            scene,
            joiner: Joiner::of(scene),
            format: OnceCell::new(),
            settings: Settings::default(),
            deadline: None,
            frames,
            threads: None,
            stop: Stop::default(),
        }
    }

    pub fn sink(&mut self, sink: impl Sink<'a> + 'a) {
        self.joiner.sink(sink);
    }

    /// Plugged-in art may hold any colour, so the run then does without a palette.
    pub fn joiner(&mut self) -> Joiner<'a> {
        self.format = Format::new(None).into();
        self.joiner.clone()
    }

    fn format(&self) -> &Format {
        self.format.get_or_init(|| Format::new(self.scene.palette()))
    }

    /// Roughly what a scene of this many `frames` looks like, in the form that the canvas will have.
    pub fn sketch(&self, frames: u32) -> Sketch {
        // If memory is short, the run will find that too, and report it.
        let sketch = memory::catch(|| super::sketch::sketch(self.scene, self.format(), frames));
        sketch.unwrap_or_else(|_| Surface::with_format(Size::new(1, 1), self.format().clone()).into())
    }

    /// Instead of running: gives the frames one by one, on the calling thread. Sinks take no part.
    pub fn into_stepper(self) -> Result<Stepper<'a>> {
        memory::catch(|| Ok(Stepper::new(self.context(), self.joiner.painters(), self.frames)))
    }

    /// Paints every frame. The first error or panic in any painter stops them all, and is the result.
    pub fn run(self) -> Result<Metrics> {
        let start = Instant::now();
        let mut context = self.context();
        let sources = self.joiner.painters().sources.len();
        let resources = Resources::acquire(&context, self.threads, self.frames.len(), sources);
        let mut delivery = Delivery { next_frame: self.frames.start, ..Delivery::default() };
        let finished_queue = context.control.guard(|| Ok(self.paint(&context, &resources, &mut delivery)));
        let wall = start.elapsed();

        // The workers are gone by now, so they have tidied up before any sink says that its output is complete.
        if context.control.is_sound() {
            // Those that came after the last frame had started are finished too.
            delivery.sinks.extend(self.joiner.take_new_sinks());
            context.control.guard(|| delivery.sinks.iter_mut().try_for_each(|sink| sink.finish_any()));
        }
        context.control.take_result()?;
        Ok(Metrics {
            wall_ms: wall.as_secs_f64() * 1e3,
            lanes: resources.lanes,
            frames: self.frames.len() as u64,
            dropped: delivery.metrics.dropped,
            replayed: delivery.metrics.replayed,
            stages: context.watches.read(wall, resources.lanes),
            queues: [("paint", delivery.metrics.paint_queue), ("finished", finished_queue.unwrap_or_default())].into(),
        })
    }

    fn context(&self) -> Context<'a> {
        let is_timed = matches!(self.deadline, Some(Deadline::Time(_)));
        debug_assert!(!is_timed || self.settings.buffering != Buffering::Single, "it would tear");
        Context {
            scene: self.scene,
            format: self.format().clone(),
            settings: self.settings.clone(),
            deadline: self.deadline,
            control: Control::new(self.stop.clone()),
            watches: Default::default(),
        }
    }

    /// Takes every frame to the sinks, and tells how the queue before them was used.
    fn paint(&self, context: &Context<'a>, resources: &Resources, delivery: &mut Delivery<'a>) -> QueueMetrics {
        let dispatcher = &Dispatcher::new(context, resources, self.frames.start);
        let mut coordinate = |start: &dyn Fn(Job<'a>)| {
            context.control.guard(|| self.coordinate(context, resources, dispatcher, delivery, start));
        };
        match resources.pool() {
            Some(pool) => pool.in_place_scope(|scope| coordinate(&|job| scope.spawn(|_| dispatcher.work(job)))),
            None => coordinate(&|job| dispatcher.work(job)),
        }
        dispatcher.finished.metrics()
    }

    fn coordinate(
        &self,
        context: &Context<'a>,
        resources: &Resources,
        dispatcher: &Dispatcher<'_, 'a>,
        delivery: &mut Delivery<'a>,
        start: &dyn Fn(Job<'a>),
    ) -> Result<()> {
        let start_jobs = || std::iter::from_fn(|| dispatcher.next_job()).for_each(start);
        let stamps = self.scene.crowd();
        let mut schedule = Schedule::new(context, self.frames.start);
        let mut unstarted = self.frames.clone();
        // Where each batch that is under way ends.
        let mut batch_ends = VecDeque::new();
        while delivery.next_frame < self.frames.end {
            while !unstarted.is_empty() && batch_ends.len() < resources.batches {
                for sink in self.joiner.take_new_sinks() {
                    dispatcher.add_workers(&*sink);
                    delivery.sinks.push(sink);
                }
                let part_bytes = delivery.part_bytes(self.scene.view());
                let load = Load { stamps, part_bytes, is_measured: delivery.next_frame > self.frames.start };
                let end = unstarted.start + load.batch_length(unstarted.len() as u32, resources.lanes);
                let Some(painters) = self.joiner.start_frames_until(end) else { continue };
                let batch =
                    context.watches.schedule.time(|| schedule.batch(context, unstarted.start..end, painters))?;
                dispatcher.submit(WorkOrder { batch, sinks: delivery.sinks.len(), part_bytes });
                start_jobs();
                batch_ends.push_back(end);
                unstarted.start = end;
            }
            while dispatcher.finished.would_sleep() && dispatcher.work_on_caller() {}
            let finished = dispatcher.finished.pop().ok_or(Error::Interrupted)?;
            let bytes = finished.bytes;
            context.watches.deliver.time(|| delivery.hand_on(finished, &context.control))?;
            batch_ends.retain(|&end| end > delivery.next_frame);
            dispatcher.note_delivery(bytes, delivery.next_frame);
            start_jobs();
        }
        Ok(())
    }
}
