//! Starts runs when there is room, and hands their frames to the sinks in order.

use super::{
    Deadline, FrameQueue, Joiner, Metrics, QueueMetrics, Sink, Stage, Stop,
    control::Control,
    crew::AnySink,
    floor::{Bench, Floor},
    lane::Finished,
    schedule::{Run, Schedule},
    sorter::Shared,
};
use crate::{
    Error, Result,
    engine::{Buffering, Settings, Stamp},
    raster::{Format, Surface},
};
use std::{cell::OnceCell, collections::VecDeque, num::NonZeroUsize, ops::Range, time::Instant};

/// What the surfaces of all lanes together may take, unless one lane needs more.
const LANE_MEMORY: u64 = 1 << 30;
/// A lane's surfaces and encoder, in bytes for each pixel of an RGB view.
const LANE_BYTES_PER_PIXEL: u64 = 15;
/// What a run may hold in stamps and parts. Longer runs replay less, but fall out of the cache.
const RUN_BYTES: u64 = 6 << 20;
/// What it may hold where replaying would cost more than that.
const MAX_RUN_BYTES: u64 = 64 << 20;
const BYTES_PER_STAMP: u64 = size_of::<Stamp>() as u64;
const MAX_RUN_FRAMES: u64 = 64;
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
        joiner.enlist(|crew, frame| {
            crew.sources.extend(stage.layers().into_iter().map(|layer| (frame, layer)))
        });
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
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(lanes)
            .build()
            .map_err(|cause| Error::Painter(cause.into()))?;
        let floor = Floor {
            shared: Shared {
                stage: self.stage,
                control: Control::new(self.stop.clone()),
                watches: Default::default(),
            },
            format: self.format().clone(),
            settings: self.settings.clone(),
            time_limit,
            benches: (0..lanes).map(|_| Bench::default()).collect(),
            finished: FrameQueue::new(
                if time_limit.is_some() { 1 } else { lanes * RUNS_PER_LANE },
                self.frames.start,
            ),
        };
        let mut refresh = RefreshPainter::default();
        pool.in_place_scope_fifo(|scope| {
            let schedule = Schedule::new(&floor.shared, &self.settings, pixel_limit, self.frames.start);
            let floor = &floor;
            let spawn = |run, sinks| scope.spawn_fifo(move |_| floor.work(&run, sinks));
            floor.shared.control.guard(|| self.coordinate(floor, schedule, &mut refresh, spawn));
        });

        let (wall, Floor { shared, finished, benches, .. }) = (start.elapsed(), floor);
        // Workers tidy up before any sink says that its output is complete.
        drop(benches);
        if shared.control.is_sound() {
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
        spawn: impl Fn(Run<'a>, usize),
    ) -> Result<()> {
        let (mut next, mut in_flight) = (self.frames.start, VecDeque::new());
        loop {
            while next < self.frames.end && in_flight.len() < floor.finished.metrics().capacity {
                let mut roster = self.joiner.roster();
                for sink in roster.new_sinks.drain(..) {
                    floor.hire(&*sink);
                    refresh.sinks.push(sink);
                }
                let frames =
                    next..next + self.run_length(self.frames.end - next, floor.benches.len(), refresh);
                (next, roster.current) = (frames.end, frames.end);
                let crew = roster.crew.clone();
                drop(roster);
                spawn(
                    floor.shared.watches.schedule.time(|| schedule.run(frames.clone(), crew))?,
                    refresh.sinks.len(),
                );
                in_flight.push_back(frames);
            }
            let Some(frames) = in_flight.pop_front() else { return Ok(()) };
            floor.finished.listen_for(frames.start);
            let finished = floor.finished.pop().ok_or(Error::Interrupted)?;
            floor.shared.watches.refresh.time(|| refresh.hand_on(frames, finished, &floor.shared.control))?;
        }
    }

    /// As long as memory allows, but shorter towards the end so that the lanes finish together.
    fn run_length(&self, remaining: u32, lanes: usize, refresh: &RefreshPainter) -> u32 {
        let parts: u64 = refresh.sinks.iter().map(|sink| sink.any_part_bytes(self.stage.view())).sum();
        let stamps = self.stage.crowd() * BYTES_PER_STAMP;
        // A crowd is as dear to replay as to paint, so it gets more room; the most once its parts have been seen.
        let worth_replaying = (stamps * 32 / RUN_BYTES).min(if refresh.has_begun { 8 } else { 4 });
        let [cached, affordable] = [RUN_BYTES, MAX_RUN_BYTES].map(|bytes| bytes / (1 + parts + stamps));
        let longest = cached.max(worth_replaying.min(affordable)).clamp(1, MAX_RUN_FRAMES);
        remaining.div_ceil(2 * lanes as u32).max(4).min(remaining.div_ceil(lanes as u32)).min(longest as u32)
    }
}

/// The end of the pipeline.
#[derive(Default)]
struct RefreshPainter<'a> {
    sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    has_begun: bool,
    dropped: u64,
    replayed: u64,
    paint_queue: QueueMetrics,
}

impl RefreshPainter<'_> {
    fn hand_on(&mut self, frames: Range<u32>, finished: Finished, control: &Control) -> Result<()> {
        self.has_begun = true;
        self.dropped += finished.dropped;
        self.replayed += finished.replayed;
        self.paint_queue = self.paint_queue.merged(finished.paint_queue);
        for (frame, parts) in frames.zip(finished.parts) {
            control.check()?;
            self.sinks.iter_mut().zip(parts).try_for_each(|(sink, part)| sink.receive_any(frame, part))?;
        }
        Ok(())
    }
}
