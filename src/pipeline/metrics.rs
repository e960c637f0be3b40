//! Where a run's time went. None of it ever enters a report.

use serde::Serialize;
use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

/// Measurements of one run.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// From start to finish.
    pub wall_ms: f64,
    /// Engines that painted side by side.
    pub lanes: usize,
    /// Frames handed to the sinks.
    pub frames: u64,
    /// Those of them that missed their deadline.
    pub dropped: u64,
    /// Updates run only to catch up with the start of a batch.
    pub replayed: u64,
    /// By stage: `schedule`, `layers`, `sort`, `composite`, `encode` and `deliver`.
    pub stages: BTreeMap<&'static str, StageMetrics>,
    /// By queue: `paint` holds the layers' events, and `finished` holds batches of frames.
    pub queues: BTreeMap<&'static str, QueueMetrics>,
}

/// One stage's time, summed over threads.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct StageMetrics {
    /// Spent working.
    pub busy_ms: f64,
    /// The rest of the time of the threads that could run it: spent in other stages, or asleep.
    pub waiting_ms: f64,
}

/// How a queue was used.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct QueueMetrics {
    /// The events that it has room for.
    pub capacity: usize,
    /// The most that it held.
    pub peak_depth: usize,
    /// Those that came too late for their frame.
    pub discarded: u64,
}

impl QueueMetrics {
    fn merged(self, other: Self) -> Self {
        Self {
            capacity: self.capacity.max(other.capacity),
            peak_depth: self.peak_depth.max(other.peak_depth),
            discarded: self.discarded + other.discarded,
        }
    }
}

/// What a lane counts on its way through some frames.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneMetrics {
    pub dropped: u64,
    pub replayed: u64,
    pub paint_queue: QueueMetrics,
}

impl LaneMetrics {
    pub fn add(&mut self, other: Self) {
        self.dropped += other.dropped;
        self.replayed += other.replayed;
        self.paint_queue = self.paint_queue.merged(other.paint_queue);
    }
}

/// A sum of busy time that any thread adds to.
#[derive(Default)]
pub(super) struct Stopwatch(AtomicU64);

impl Stopwatch {
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }
}

#[derive(Default)]
pub(super) struct Stopwatches {
    pub schedule: Stopwatch,
    pub layers: Stopwatch,
    pub sort: Stopwatch,
    pub composite: Stopwatch,
    pub encode: Stopwatch,
    pub deliver: Stopwatch,
}

impl Stopwatches {
    pub fn read(&self, wall: Duration, lanes: usize) -> BTreeMap<&'static str, StageMetrics> {
        let stage = |name, watch: &Stopwatch, threads: usize| {
            let busy_ms = watch.0.load(Ordering::Relaxed) as f64 / 1e6;
            (name, StageMetrics { busy_ms, waiting_ms: (wall.as_secs_f64() * 1e3 * threads as f64 - busy_ms).max(0.0) })
        };
        BTreeMap::from([
            stage("schedule", &self.schedule, 1),
            stage("layers", &self.layers, lanes),
            stage("sort", &self.sort, lanes),
            stage("composite", &self.composite, lanes),
            stage("encode", &self.encode, lanes),
            stage("deliver", &self.deliver, 1),
        ])
    }
}
