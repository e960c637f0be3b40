//! Works out which segments a frame's changes and the view's move can reach through the fixed neighbours.

use super::{
    grid::{BATCH, Segment, SegmentGrid, Slide, ones, slide_table},
    neighbours::{FIRST_CHOICES, Neighbour},
};
use crate::{
    geometry::{Rect, total_area},
    raster::low_bits,
};
use std::ops::Range;

/// Neighbours this close are marked together, as one rect that is a little larger than the change.
const NEAR: i32 = 4;

/// A bit for each segment of one batch of a row.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its own pixels may have changed.
    changed: u64,
    /// So may a neighbour's: one of the [`FIRST_CHOICES`], or another.
    neighbours: [u64; 2],
}

/// A bit for each segment of one batch of a row.
pub(super) struct Verdict {
    /// Its own pixels may have changed.
    pub changed: u64,
    /// They have not, but its fringe is longer or shorter.
    pub recut: u64,
    /// It has to be coded again. A repeat may yet make others so.
    pub stale: u64,
}

pub(super) struct Staleness {
    /// For each batch of columns, row by row.
    marks: Vec<Vec<Marks>>,
    /// For each row, the columns that changed, as bits that wrap round.
    pub changed_columns: Vec<u64>,
    /// For each row, whether it may have a stale segment, by its marks or by a repeat that it found further up.
    pub is_busy: Vec<bool>,
    repeat_rows_up: i32,
    /// If the view has moved sideways, the columns at the ends of a row, which then have other fringes.
    recut_ends: Option<[usize; 2]>,
    /// By segment, whether it needed more than the [`FIRST_CHOICES`] when it was last coded.
    pub looked_further: Vec<bool>,
    /// How far the sides of a changed rect move to take in the pixels that copy from it, for each kind of neighbour.
    spreads: [Vec<Rect>; 2],
}

impl Staleness {
    /// With every segment changed. Repeats are looked for in a segment's own row, and `repeat_rows_up` above it.
    pub fn new(grid: &SegmentGrid, neighbours: &[Neighbour], repeat_rows_up: usize) -> Self {
        let (first_choices, others) = neighbours.split_at(FIRST_CHOICES.min(neighbours.len()));
        let rows = grid.view.height as usize;
        let mut staleness = Self {
            marks: vec![vec![Marks::default(); rows]; grid.columns.div_ceil(BATCH)],
            changed_columns: vec![0; rows],
            is_busy: vec![false; rows],
            repeat_rows_up: repeat_rows_up as i32,
            recut_ends: None,
            looked_further: vec![false; grid.len()],
            spreads: [first_choices, others].map(spreads),
        };
        staleness.mark_all(grid);
        staleness
    }

    pub fn clear(&mut self) {
        self.marks.iter_mut().for_each(|batch| batch.fill(Marks::default()));
        self.changed_columns.fill(0);
        self.is_busy.fill(false);
        self.recut_ends = None;
    }

    pub fn mark_all(&mut self, grid: &SegmentGrid) {
        self.mark(grid, Rect { right: (grid.columns * grid.segment) as i32, ..grid.view.rect() });
    }

    /// Marks the pixels that come into the view or leave it, as it goes from `old` to `grid`.
    pub fn slide(&mut self, old: &SegmentGrid, grid: &SegmentGrid, slide: Slide) {
        slide_table(&mut self.looked_further, slide.segments);
        let x = (grid.origin.x - old.origin.x) as i32;
        let y = (grid.origin.y - old.origin.y) as i32;
        let view = grid.view.rect();
        let wide = Rect { right: view.right + 2 * grid.segment as i32, ..view };
        self.recut_ends = (x != 0).then(|| [0, grid.last_column()]);
        if x != 0 {
            self.is_busy.fill(true);
        }
        let [was, now] = [old.inside_fringes(), grid.inside_fringes()];
        // Each takes in a pixel more than has moved, so that the segments at the ends are marked even if they are
        // whole.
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
        if total_area(rects) > grid.view.area() / 2 {
            return self.mark_all(grid);
        }
        let noticed = if self.recut_ends.is_some() { grid.inside_fringes() } else { 0..grid.view.width as usize };
        let noticed = Rect { left: noticed.start as i32, right: noticed.end as i32, ..grid.view.rect() };
        rects.iter().filter_map(|rect| rect.intersection(noticed)).for_each(|rect| self.mark(grid, rect));
    }

    fn mark(&mut self, grid: &SegmentGrid, rect: Rect) {
        let rows_in_view =
            |rect: Rect| rows(Rect { top: rect.top.max(0), bottom: rect.bottom.min(grid.view.height as i32), ..rect });
        let own_rows = rows_in_view(rect);
        self.is_busy[own_rows.clone()].fill(true);
        self.is_busy[rows_in_view(rect.translated(0, self.repeat_rows_up))].fill(true);
        for (first, marks) in (0..).step_by(BATCH).zip(&mut self.marks) {
            // The rows and, in this batch, the columns of the segments that the rect reaches with a spread.
            let reach = |spread: &Rect| {
                let [left, right] = [rect.left + spread.left, rect.right + spread.right];
                let reached = Rect { left, right, top: rect.top + spread.top, bottom: rect.bottom + spread.bottom };
                grid.segments_in(reached).map_or((0..0, 0), |segments| (rows(segments), bits(segments, first)))
            };
            let (_, changed) = reach(&Rect::default());
            let mut in_own_rows = [0; 2];
            for (kind, spreads) in self.spreads.iter().enumerate() {
                for (rows, columns) in spreads.iter().map(reach) {
                    if rows == own_rows {
                        in_own_rows[kind] |= columns;
                    } else {
                        marks[rows.clone()].iter_mut().for_each(|marks| marks.neighbours[kind] |= columns);
                        self.is_busy[rows].fill(true);
                    }
                }
            }
            for (marks, columns) in marks[own_rows.clone()].iter_mut().zip(&mut self.changed_columns[own_rows.clone()])
            {
                marks.changed |= changed;
                marks.neighbours = [0, 1].map(|kind| marks.neighbours[kind] | in_own_rows[kind]);
                *columns |= changed;
            }
        }
    }

    /// For the batch that starts with `first`.
    #[inline(always)]
    pub fn of_batch(&self, first: Segment) -> Verdict {
        let Marks { changed, neighbours: [first_choices, others] } = self.marks[first.column() / BATCH][first.y()];
        let bit = |column: usize| u64::from(column.wrapping_sub(first.column()) < BATCH) << (column % BATCH);
        let recut = self.recut_ends.map_or(0, |[left, right]| bit(left) | bit(right)) & !changed;
        let mut stale = changed | first_choices | recut;
        for further in ones(others & !stale) {
            stale |= u64::from(self.looked_further[first.index() + further]) << further;
        }
        Verdict { changed, recut, stale }
    }
}

fn spreads(neighbours: &[Neighbour]) -> Vec<Rect> {
    let moves = neighbours.iter().map(|place| Rect::default().translated(place.left, place.up));
    let (near, mut spreads): (Vec<_>, Vec<_>) = moves.partition(|by| by.left.abs() <= NEAR && by.top <= NEAR);
    spreads.extend(near.into_iter().reduce(Rect::hull));
    spreads
}

/// The rows of a rect, which are none if it lies wholly above or below the view that it was cut to.
fn rows(rect: Rect) -> Range<usize> {
    if rect.top < rect.bottom { rect.top as usize..rect.bottom as usize } else { 0..0 }
}

/// A bit for each column of `segments` in the batch from `first` on.
fn bits(segments: Rect, first: i32) -> u64 {
    let [from, to] = [segments.left, segments.right].map(|column| (column - first).clamp(0, BATCH as i32));
    if from < to { low_bits((to - from) as usize) << from } else { 0 }
}
