//! How many lanes and threads a run gets.

use super::context::Context;
use crate::{
    engine::Stamp,
    system::{memory, threads},
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;

/// What all lanes together may take, unless one needs more.
const MAX_LANES_BYTES: u64 = 1 << 30;
/// A lane's surfaces and encoder, for each pixel of an RGB view.
const LANE_BYTES_PER_PIXEL: u64 = 15;
/// A lane holds a frame's stamps for each buffer, for the sorter and for the sources, and their rects and parts.
const LANE_BYTES_PER_STAMP: u64 = 10 * size_of::<Stamp>() as u64;
/// Where memory is limited, a lane is added only with this much to spare for its thread, rects and parts.
const LANE_SPARE_BYTES: u64 = 256 << 20;
/// More would only wait for the one thread that feeds the sinks.
const MAX_THREADS: usize = 256;
/// So that a slow batch or sink leaves no lane idle.
const BATCHES_PER_LANE: usize = 3;

pub(super) struct Resources {
    workforce: Workforce,
    pub lanes: usize,
    /// How many may be under way at once.
    pub batches: usize,
}

enum Workforce {
    /// The command's pool, whose threads are running already, and have a lane each. The calling thread is one of them.
    Shared(&'static ThreadPool),
    /// The calling thread only sleeps and feeds the sinks, so a program's painters may wait for those.
    Private(ThreadPool),
    /// The system will start no thread.
    CallerAlone,
}

impl Resources {
    pub fn acquire(context: &Context, most_threads: Option<NonZeroUsize>, frames: usize, sources: usize) -> Self {
        let threads = most_threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let surface_bytes = context.scene.view().area() * LANE_BYTES_PER_PIXEL;
        let lane_bytes = surface_bytes + context.scene.crowd() * LANE_BYTES_PER_STAMP + LANE_SPARE_BYTES;
        let threads = memory::times_available(lane_bytes, threads.min(MAX_THREADS)).max(1);
        let affordable = MAX_LANES_BYTES / surface_bytes;
        // Under a clock each frame depends on how the last one went, so they cannot overlap.
        let is_timed = context.time_limit().is_some();
        let lanes = if is_timed { 1 } else { threads.min(frames).min(affordable as usize).max(1) };
        // Threads without a lane run sources.
        let threads = threads.min(lanes * sources.max(1));
        let batches = if is_timed { 1 } else { lanes * BATCHES_PER_LANE };
        // The system may leave a new thread waiting behind another for milliseconds, even while a core is idle.
        let shared =
            threads::own_pool().filter(|pool| lanes > 1 && [threads, pool.current_num_threads()] == [lanes; 2]);
        let private = || ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Workforce::Private);
        match shared.map(Workforce::Shared).or_else(private) {
            Some(workforce) => Self { workforce, lanes, batches },
            None => Self { workforce: Workforce::CallerAlone, lanes: 1, batches: 1 },
        }
    }

    pub fn pool(&self) -> Option<&ThreadPool> {
        match &self.workforce {
            Workforce::Shared(pool) => Some(pool),
            Workforce::Private(pool) => Some(pool),
            Workforce::CallerAlone => None,
        }
    }

    /// Whether the calling thread has a lane beside those of the pool's other threads.
    pub fn caller_has_lane(&self) -> bool {
        matches!(self.workforce, Workforce::Shared(_))
    }
}
