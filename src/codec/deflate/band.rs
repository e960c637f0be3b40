//! Some rows in which there is something to do, and the lists of segments that each step of their coding goes through.

use super::{
    grid::{BATCH, Segment, SegmentGrid},
    group::MAX_GROUP,
    staleness::Staleness,
};
use fearless_simd::{Level, dispatch};
use std::ops::Range;

/// A band ends once so many of its segments have changed. Their pixels are then still in the cache when they are coded.
const SEGMENTS: usize = MAX_GROUP;

/// The next rows that are busy, which need not lie together.
#[derive(Default)]
pub(super) struct Band {
    /// The first segment of each batch of its rows.
    pub batches: Vec<Segment>,
    /// For each of those, a bit for each segment that has to be coded again.
    pub stale: Vec<u64>,
    pub changed: Vec<Segment>,
    /// Those that have only gained or lost pixels at the side of the view.
    pub recut: Vec<Segment>,
}

// No vectors are used here, but the levels that have them also count bits in one step.
impl Band {
    /// Becomes the next band, which it takes from the start of `rows`.
    pub fn advance(&mut self, level: Level, rows: &mut Range<usize>, grid: &SegmentGrid, staleness: &Staleness) {
        self.batches.clear();
        self.stale.clear();
        self.changed.clear();
        self.recut.clear();
        dispatch!(level, _simd => while self.changed.len() + self.recut.len() < SEGMENTS
            && let Some(y) = rows.find(|&y| staleness.is_busy[y])
        {
            for batch in 0..grid.columns.div_ceil(BATCH) {
                let first = grid.segment(y, batch * BATCH);
                let verdict = staleness.of_batch(first);
                self.batches.push(first);
                self.stale.push(verdict.stale);
                self.changed.extend(first.each_of(verdict.changed));
                self.recut.extend(first.each_of(verdict.recut));
            }
        });
    }

    /// Adds its stale segments to `list`.
    pub fn list_stale(&self, level: Level, list: &mut Vec<Segment>) {
        dispatch!(level, _simd => for (first, &stale) in self.batches.iter().zip(&self.stale) {
            list.extend(first.each_of(stale));
        });
    }
}
