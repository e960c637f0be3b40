//! Works out which segments a frame's changes and the view's move can reach through the fixed neighbours.

use super::{
    grid::{SegmentGrid, Slide, ones, slide_table},
    neighbours::Neighbour,
};
use crate::{
    geometry::Rect,
    raster::{PixelMask, low_bits},
};
use std::ops::Range;

/// Neighbours this close are marked together, as one rect that is a little larger than the change.
const NEAR: i32 = 4;

/// Its masks have a "pixel" for each segment.
pub(super) struct Staleness {
    /// The segments whose own pixels may have changed.
    pub changed: PixelMask,
    /// For each row, the columns of those, as bits that wrap round.
    pub changed_columns: Vec<u64>,
    /// Whether each row has a segment in any of the masks.
    is_marked: Vec<bool>,
    /// If the view has moved sideways, the columns at the ends of a row, which then have other fringes.
    recut_ends: Option<[usize; 2]>,
    /// By segment, whether it looked at the rows above when it was last coded.
    pub looked_up: Vec<bool>,
    beside: Reach,
    below: Reach,
}

/// The segments that have a changed pixel as one of some neighbours.
struct Reach {
    /// How far the sides of a changed rect move to take in the pixels that copy from it.
    spreads: Vec<Rect>,
    segments: PixelMask,
}

impl Reach {
    fn new(grid: &SegmentGrid, neighbours: &[Neighbour]) -> Self {
        let moves = neighbours.iter().map(|place| Rect::default().translated(place.left, place.up));
        let (near, mut spreads): (Vec<_>, Vec<_>) = moves.partition(|by| by.left.abs() <= NEAR && by.top <= NEAR);
        spreads.extend(near.into_iter().reduce(Rect::hull));
        Self { spreads, segments: PixelMask::new(grid.size()) }
    }

    fn mark(&mut self, grid: &SegmentGrid, rect: Rect, is_marked: &mut [bool]) {
        for spread in &self.spreads {
            let left = rect.left + spread.left;
            let top = rect.top + spread.top;
            let reached = Rect { left, top, right: rect.right + spread.right, bottom: rect.bottom + spread.bottom };
            if let Some(segments) = grid.segments_in(reached) {
                self.segments.fill(segments);
                is_marked[rows(segments)].fill(true);
            }
        }
    }
}

fn rows(rect: Rect) -> Range<usize> {
    rect.top as usize..rect.bottom as usize
}

impl Staleness {
    /// With every segment changed.
    pub fn new(grid: &SegmentGrid, neighbours: impl Iterator<Item = Neighbour>) -> Self {
        let (beside, above): (Vec<_>, Vec<_>) = neighbours.partition(|place| place.up == 0);
        let mut staleness = Self {
            changed: PixelMask::new(grid.size()),
            changed_columns: vec![0; grid.view.height as usize],
            is_marked: vec![false; grid.view.height as usize],
            recut_ends: None,
            looked_up: vec![false; grid.len()],
            beside: Reach::new(grid, &beside),
            below: Reach::new(grid, &above),
        };
        staleness.mark_all();
        staleness
    }

    pub fn clear(&mut self) {
        [&mut self.changed, &mut self.beside.segments, &mut self.below.segments].into_iter().for_each(PixelMask::clear);
        self.changed_columns.fill(0);
        self.is_marked.fill(false);
        self.recut_ends = None;
    }

    pub fn mark_all(&mut self) {
        self.mark_changed(self.changed.size().rect());
    }

    fn mark_changed(&mut self, segments: Rect) {
        self.changed.fill(segments);
        let columns = low_bits(segments.width().min(64) as usize).rotate_left(segments.left as u32);
        self.changed_columns[rows(segments)].iter_mut().for_each(|changed| *changed |= columns);
        self.is_marked[rows(segments)].fill(true);
    }

    /// Marks the pixels that come into the view or leave it, as it goes from `old` to `grid`.
    pub fn slide(&mut self, old: &SegmentGrid, grid: &SegmentGrid, slide: Slide) {
        slide_table(&mut self.looked_up, slide.segments);
        let x = (grid.origin.x - old.origin.x) as i32;
        let y = (grid.origin.y - old.origin.y) as i32;
        let view = grid.view.rect();
        let wide = Rect { right: view.right + 2 * grid.segment as i32, ..view };
        self.recut_ends = (x != 0).then(|| [0, grid.last_column()]);
        let [was, now] = [old.inside_fringes(), grid.inside_fringes()];
        // Each takes in a pixel more than has moved, so that the segments at the ends are marked even if they are whole.
        let starts = [was.start as i32 - x, now.start as i32];
        if slide.columns != 0 || starts[0] != starts[1] {
            self.mark(grid, Rect { left: starts[0].min(0), right: starts[0].max(starts[1]) + 1, ..view });
        }
        let ends = [was.end as i32 - x, now.end as i32];
        if slide.columns != 0 || ends[0] != ends[1] || old.last_column() != grid.last_column() {
            self.mark(grid, Rect { left: ends[0].min(ends[1]) - 1, right: wide.right + x.abs(), ..view });
        }
        if y != 0 {
            self.mark(grid, Rect { top: (-y).min(0), bottom: (-y).max(0), ..wide });
            self.mark(grid, Rect { top: view.bottom - y.max(0), ..wide });
        }
    }

    /// Marks the pixels in `rects` as changed.
    pub fn mark_changes(&mut self, grid: &SegmentGrid, rects: &[Rect]) {
        // Coding a segment that has not changed is harmless, and past this point quicker than finding out.
        if rects.iter().map(|rect| rect.area()).sum::<u64>() > grid.view.area() / 2 {
            return self.mark_all();
        }
        let noticed = if self.recut_ends.is_some() { grid.inside_fringes() } else { 0..grid.view.width as usize };
        let noticed = Rect { left: noticed.start as i32, right: noticed.end as i32, ..grid.view.rect() };
        rects.iter().filter_map(|rect| rect.intersection(noticed)).for_each(|rect| self.mark(grid, rect));
    }

    fn mark(&mut self, grid: &SegmentGrid, rect: Rect) {
        if let Some(segments) = grid.segments_in(rect) {
            self.mark_changed(segments);
        }
        self.beside.mark(grid, rect, &mut self.is_marked);
        self.below.mark(grid, rect, &mut self.is_marked);
    }

    /// Whether row `y` is sure to have no [`stale`](Self::stale) segment.
    #[inline(always)]
    pub fn is_row_fresh(&self, y: usize) -> bool {
        self.recut_ends.is_none() && !self.is_marked[y]
    }

    /// A bit for each of up to 64 columns, from `first` on, whose fringe has changed in every row.
    #[inline(always)]
    pub fn recut(&self, first: usize) -> u64 {
        let bit = |column: usize| u64::from(column.wrapping_sub(first) < 64) << (column % 64);
        self.recut_ends.map_or(0, |[left, right]| bit(left) | bit(right))
    }

    /// A bit for each of up to 64 segments of row `y`, from column `first` on, that must be coded again.
    #[inline(always)]
    pub fn stale(&self, y: usize, first: usize) -> u64 {
        let word = |mask: &PixelMask| mask.row(y)[first / 64];
        let sure = word(&self.changed) | word(&self.beside.segments) | self.recut(first);
        let looked_up = &self.looked_up[y * self.changed.size().width as usize + first..];
        ones(word(&self.below.segments) & !sure).fold(sure, |stale, slot| stale | u64::from(looked_up[slot]) << slot)
    }
}
