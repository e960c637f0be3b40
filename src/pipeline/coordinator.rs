//! Starts runs when there is room, and hands their frames to the sinks in order.

use super::{
    Deadline, FrameQueue, Joiner, Metrics, Sink, Stage, Stop,
    control::Control,
    crew::Start,
    floor::{Bench, Floor},
    pacing::Load,
    refresh::RefreshPainter,
    schedule::{Run, Schedule},
    sorter::Shared,
};
use crate::{
    Error, Result,
    engine::{Buffering, Settings},
    raster::{Format, Surface},
};
use std::{cell::OnceCell, collections::VecDeque, num::NonZeroUsize, ops::Range, time::Instant};

/// What the surfaces of all lanes together may take, unless one lane needs more.
const LANE_MEMORY: u64 = 1 << 30;
/// A lane's surfaces and encoder, in bytes for each pixel of an RGB view.
const LANE_BYTES_PER_PIXEL: u64 = 15;
/// Runs in flight for each lane, so that a slow run or sink leaves no lane idle.
const RUNS_PER_LANE: usize = 3;

/// A stage wired up to be painted.
pub(crate) struct Pipeline<'a> {
    stage: &'a dyn Stage,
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
    pub fn new(stage: &'a dyn Stage, frames: Range<u32>) -> Self {
        let joiner = Joiner::default();
        joiner.enlist(|crew, frame| crew.sources.extend(stage.layers().into_iter().map(|layer| (frame, layer))));
        let (settings, stop) = Default::default();
        Self { stage, joiner, format: OnceCell::new(), settings, deadline: None, frames, threads: None, stop }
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
        self.format.get_or_init(|| Format::new(self.stage.palette()))
    }

    /// Roughly what `frame` looks like, in the form that the canvas will have.
    pub fn sketch(&self, frame: u32) -> Surface {
        super::sketch::sketch(self.stage, self.format(), frame)
    }

    /// Paints every frame. The first error or panic in any painter stops them all, and is the result.
    pub fn run(self) -> Result<Metrics> {
        let start = Instant::now();
        let (pixel_limit, time_limit) = match self.deadline {
            Some(Deadline::Pixels(pixels)) => (Some(pixels), None),
            Some(Deadline::Time(time)) => (None, Some(time)),
            None => (None, None),
        };
        debug_assert!(time_limit.is_none() || self.settings.buffering != Buffering::Single, "it would tear");
        // Under a clock each frame depends on how the last one went, so they cannot overlap.
        let lanes = if time_limit.is_some() { 1 } else { self.lane_count() };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(lanes).build().map_err(|cause| Error::Painter(cause.into()))?;
        let floor = Floor {
            shared: Shared { stage: self.stage, control: Control::new(self.stop.clone()), watches: Default::default() },
            format: self.format().clone(),
            settings: self.settings.clone(),
            time_limit,
            benches: (0..lanes).map(|_| Bench::default()).collect(),
            finished: FrameQueue::new(if time_limit.is_some() { 1 } else { lanes * RUNS_PER_LANE }, self.frames.start),
        };
        let mut refresh = RefreshPainter::default();
        pool.in_place_scope_fifo(|scope| {
            let schedule = Schedule::new(&floor.shared, &self.settings, pixel_limit, self.frames.start);
            let floor = &floor;
            let spawn = |run| scope.spawn_fifo(move |_| floor.work(run));
            floor.shared.control.guard(|| self.coordinate(floor, schedule, &mut refresh, spawn));
        });

        let (wall, Floor { shared, finished, benches, .. }) = (start.elapsed(), floor);
        // Workers tidy up before any sink says that its output is complete.
        drop(benches);
        if shared.control.is_sound() {
            // Those that came after the last frame had started are finished too.
            refresh.sinks.append(&mut self.joiner.roster().new_sinks);
            shared.control.guard(|| refresh.sinks.iter_mut().try_for_each(|sink| sink.finish_any()));
        }
        shared.control.into_result()?;
        Ok(Metrics {
            wall_ms: wall.as_secs_f64() * 1e3,
            lanes,
            frames: self.frames.len() as u64,
            dropped: refresh.dropped,
            replayed: refresh.replayed,
            stages: shared.watches.read(wall, lanes),
            queues: [("paint", refresh.paint_queue), ("finished", finished.metrics())].into(),
        })
    }

    fn lane_count(&self) -> usize {
        let wanted = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let affordable = LANE_MEMORY / (self.stage.view().area() * LANE_BYTES_PER_PIXEL);
        wanted.min(affordable as usize).min(self.frames.len()).clamp(1, 256)
    }

    fn coordinate(
        &self,
        floor: &Floor<'a>,
        mut schedule: Schedule<'_, 'a>,
        refresh: &mut RefreshPainter<'a>,
        spawn: impl Fn(Run<'a>),
    ) -> Result<()> {
        let (mut next, mut in_flight) = (self.frames.start, VecDeque::new());
        loop {
            while next < self.frames.end && in_flight.len() < floor.finished.metrics().capacity {
                let lanes = floor.benches.len();
                let end = next + Load::of(self.stage, refresh).run_length(self.frames.end - next, lanes);
                match self.joiner.start_frames_until(end) {
                    Start::With(crew) => {
                        let run = || schedule.run(next..end, crew, refresh.sinks.len());
                        spawn(floor.shared.watches.schedule.time(run)?);
                        in_flight.push_back(std::mem::replace(&mut next, end)..end);
                    }
                    Start::AfterAdmitting(sinks) => {
                        sinks.iter().for_each(|sink| floor.hire(&**sink));
                        refresh.sinks.extend(sinks);
                    }
                }
            }
            let Some(frames) = in_flight.pop_front() else { return Ok(()) };
            floor.finished.listen_for(frames.start);
            let finished = floor.finished.pop().ok_or(Error::Interrupted)?;
            floor.shared.watches.refresh.time(|| refresh.hand_on(frames, finished, &floor.shared.control))?;
        }
    }
}
