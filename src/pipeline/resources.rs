//! How many lanes and threads a run gets.

use super::context::Context;
use crate::{
    engine::Stamp,
    system::{memory, threads},
};
use rayon::ThreadPool;
use std::{num::NonZeroUsize, sync::Arc};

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
    /// `None` if the system will start no thread.
    pub pool: Option<Arc<ThreadPool>>,
    pub lanes: usize,
    /// Whether one of those is the calling thread's.
    pub caller_paints: bool,
    /// How many may be under way at once.
    pub batches: usize,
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
        // Given one more thread than cores, the system often starts two lanes on one core and leaves another idle.
        let caller_paints = lanes > 1 && threads == lanes;
        let batches = if is_timed { 1 } else { lanes * BATCHES_PER_LANE };
        match if caller_paints { threads::pool_beside_caller(threads - 1) } else { threads::new_pool(threads) } {
            Some(pool) => Self { pool: Some(pool), lanes, caller_paints, batches },
            None => Self { pool: None, lanes: 1, caller_paints: false, batches: 1 },
        }
    }
}
