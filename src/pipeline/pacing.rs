//! How many frames go into a run. Longer runs replay less, but fall out of the cache and hold more memory.

use super::{Stage, refresh::RefreshPainter};
use crate::engine::Stamp;

const MAX_RUN_FRAMES: u64 = 64;
/// What a run's stamps and parts may take and still stay near the core that made them.
const CACHED_BYTES: u64 = 6 << 20;
/// A crowd is as dear to replay as to paint. Each time this many stamps buy a run one frame more,
const STAMPS_PER_FRAME: u64 = 2500;
/// up to this many frames, or half as many until the size of the sinks' parts has been seen,
const CROWD_FRAMES: u64 = 8;
/// and within this much memory.
const CROWD_BYTES: u64 = 64 << 20;
/// Near the end runs grow shorter, so that the lanes finish together, but not below this.
const TAPERED_FRAMES: u32 = 4;

/// What one frame weighs.
pub(super) struct Load {
    stamps: u64,
    bytes: u64,
    is_measured: bool,
}

impl Load {
    pub fn of(stage: &dyn Stage, refresh: &RefreshPainter) -> Self {
        let parts: u64 = refresh.sinks.iter().map(|sink| sink.any_part_bytes(stage.view())).sum();
        let stamps = stage.crowd();
        Self { stamps, bytes: 1 + parts + stamps * size_of::<Stamp>() as u64, is_measured: refresh.has_begun }
    }

    pub fn run_length(&self, remaining: u32, lanes: usize) -> u32 {
        let fair_share = remaining.div_ceil(lanes as u32);
        fair_share.div_ceil(2).max(TAPERED_FRAMES).min(fair_share).min(self.longest_run() as u32)
    }

    fn longest_run(&self) -> u64 {
        let most = if self.is_measured { CROWD_FRAMES } else { CROWD_FRAMES / 2 };
        let for_a_crowd = (self.stamps / STAMPS_PER_FRAME).min(most).min(CROWD_BYTES / self.bytes);
        (CACHED_BYTES / self.bytes).max(for_a_crowd).clamp(1, MAX_RUN_FRAMES)
    }
}
