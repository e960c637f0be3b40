//! How many frames go into a batch. Longer batches replay less, but fall out of the cache and hold more memory.

const MAX_BATCH_FRAMES: u64 = 128;
/// What a batch's parts may take and still stay near the core that made them.
const CACHED_BYTES: u64 = 6 << 20;
/// What the report says of a stamp under the default strategy: an erase, a draw and two presents.
const REPORT_BYTES_PER_STAMP: u64 = 100;
/// A crowd is as dear to replay as to paint, so a batch may have a frame for each time this many stamps, even if
/// it then falls out of the cache.
const STAMPS_PER_CROWD_FRAME: u64 = 2500;
/// The most frames that a batch gains in that way.
const MAX_CROWD_FRAMES: u64 = 8;
/// The most memory that those frames may take.
const MAX_CROWD_BYTES: u64 = 64 << 20;
/// Near the end batches grow shorter, so that the lanes finish together, but not below this.
const MIN_TAPERED_FRAMES: u32 = 5;

/// What one frame weighs.
pub(super) struct Load {
    pub stamps: u64,
    /// The sinks' parts, once they have seen a frame and can tell.
    pub part_bytes: u64,
    pub is_measured: bool,
}

impl Load {
    pub fn batch_length(&self, remaining: u32, lanes: usize) -> u32 {
        let fair_share = remaining.div_ceil(lanes as u32);
        (fair_share - fair_share / 3).max(MIN_TAPERED_FRAMES).min(fair_share).min(self.longest_batch() as u32)
    }

    fn longest_batch(&self) -> u64 {
        let bytes = self.part_bytes.max(self.stamps * REPORT_BYTES_PER_STAMP).max(1);
        let most = if self.is_measured { MAX_CROWD_FRAMES } else { MAX_CROWD_FRAMES / 2 };
        let for_a_crowd = (self.stamps / STAMPS_PER_CROWD_FRAME).min(most).min(MAX_CROWD_BYTES / bytes);
        (CACHED_BYTES / bytes).max(for_a_crowd).clamp(1, MAX_BATCH_FRAMES)
    }
}
