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
    /// Whether the view's edge has moved within the first column, which no other need notice.
    pub is_first_column_recut: bool,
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
            is_first_column_recut: false,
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
        self.is_first_column_recut = false;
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
        let first_pieces = [old.first_piece() as i32 - x, grid.first_piece() as i32];
        if slide.columns != 0 || first_pieces[0] != first_pieces[1] {
            // A pixel more than has moved, so that the segments at the sides are marked even if they are whole.
            let right = first_pieces[0].max(first_pieces[1]) + 1;
            self.mark(grid, Rect { left: first_pieces[0].min(0), right, ..view });
        }
        if x != 0 {
            self.is_first_column_recut = true;
            let right = if slide.columns == 0 { view.right } else { wide.right };
            self.mark(grid, Rect { left: view.right - x.max(0) - 1, right: right + x.abs(), ..view });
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
        let left = if self.is_first_column_recut { grid.first_piece() as i32 } else { 0 };
        let noticed = Rect { left, ..grid.view.rect() };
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
        !self.is_first_column_recut && !self.is_marked[y]
    }

    /// A bit for each of up to 64 segments of row `y`, from column `first` on, that must be coded again.
    #[inline(always)]
    pub fn stale(&self, y: usize, first: usize) -> u64 {
        let word = |mask: &PixelMask| mask.row(y)[first / 64];
        let recut = u64::from(first == 0 && self.is_first_column_recut);
        let sure = word(&self.changed) | word(&self.beside.segments) | recut;
        let looked_up = &self.looked_up[y * self.changed.size().width as usize + first..];
        ones(word(&self.below.segments) & !sure).fold(sure, |stale, slot| stale | u64::from(looked_up[slot]) << slot)
    }
}
