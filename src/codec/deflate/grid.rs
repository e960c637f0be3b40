//! Where the rows of a view are cut into segments. The cuts are fixed in the plane, so they move when the view does.

use crate::geometry::{Point, Rect, Size};
use std::{num::NonZeroU64, ops::Range};

/// The most pixels in a segment: one for each bit of a word.
pub(super) const MAX_SEGMENT: usize = 64;
/// The most pieces in a segment: one for each byte of a word.
pub(super) const MAX_PIECES: usize = 8;
/// The most segments of a row that are dealt with together: one for each bit of a word.
pub(super) const BATCH: usize = 64;
/// Changes are most often taller than this, so a table is asked for so far ahead of the row in hand.
pub(super) const TABLE_ROWS_AHEAD: usize = 3;

/// The segments of a view, in rows and columns. Tables about them are in that order.
#[derive(Clone, Copy)]
pub(super) struct SegmentGrid {
    pub view: Size,
    /// The view's top-left in the plane.
    pub origin: Point,
    /// The width of a piece, the unit in which repeats are found.
    pub piece: usize,
    /// The pieces in a segment.
    pub pieces: usize,
    /// The width of a segment that the view does not cut short.
    pub segment: usize,
    /// The segments in a row. There are enough for any origin, so the last may be empty.
    pub columns: usize,
    /// How many pixels of the first column lie to the left of the view.
    pub hidden: usize,
}

/// Which segment of a grid.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    y: u32,
    column: u32,
    index: usize,
}

impl Segment {
    #[inline(always)]
    pub fn y(self) -> usize {
        self.y as usize
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        self.column as usize
    }

    /// Its place in a table.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index
    }

    /// The one that is this many columns to its right.
    #[inline(always)]
    pub fn further(self, columns: usize) -> Self {
        Self { y: self.y, column: self.column + columns as u32, index: self.index + columns }
    }

    /// Those that have a bit in `columns`, counted from this one.
    #[inline(always)]
    pub fn each_of(self, columns: u64) -> impl Iterator<Item = Self> {
        let mut places = ones(columns);
        // Knowing the count, a list makes room only once.
        (0..columns.count_ones()).map(move |_| self.further(places.next().unwrap_or_default()))
    }
}

/// How the segments change places when a view moves.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub rows: isize,
    pub columns: isize,
    /// How many places earlier in a table each segment now is.
    pub segments: isize,
}

impl SegmentGrid {
    pub fn new(view: Size, piece: usize) -> Self {
        let pieces = MAX_SEGMENT / piece;
        let segment = pieces * piece;
        let columns = (view.width as usize + segment - 1).div_ceil(segment);
        Self { view, origin: Point::default(), piece, pieces, segment, columns, hidden: 0 }
    }

    pub fn len(&self) -> usize {
        self.columns * self.view.height as usize
    }

    #[inline(always)]
    pub fn segment(&self, y: usize, column: usize) -> Segment {
        Segment { y: y as u32, column: column as u32, index: y * self.columns + column }
    }

    /// Moves the view. Returns `None` if it has nothing in common with the last.
    pub fn move_to(&mut self, origin: Point) -> Option<Slide> {
        let segment = self.segment as i64;
        let old = std::mem::replace(&mut self.origin, origin);
        self.hidden = origin.x.rem_euclid(segment) as usize;
        if origin.x.abs_diff(old.x) >= self.view.width.into() || origin.y.abs_diff(old.y) >= self.view.height.into() {
            return None;
        }
        let rows = (origin.y - old.y) as isize;
        let columns = (origin.x.div_euclid(segment) - old.x.div_euclid(segment)) as isize;
        Some(Slide { rows, columns, segments: rows * self.columns as isize + columns })
    }

    /// Where in a row of the view a column starts. One past the last starts at the row's end.
    #[inline(always)]
    pub fn start(&self, column: usize) -> usize {
        (column * self.segment).saturating_sub(self.hidden).min(self.view.width as usize)
    }

    #[inline(always)]
    pub fn span(&self, column: usize) -> Range<usize> {
        self.start(column)..self.start(column + 1)
    }

    /// The pixels of a row that lie in whole pieces. The rest, at its two ends, are its *fringes*.
    pub fn inside_fringes(&self) -> Range<usize> {
        let width = self.view.width as usize;
        let start = (self.hidden.next_multiple_of(self.piece) - self.hidden).min(width);
        start..width - (width - start) % self.piece
    }

    /// The column that holds the last pixel of a row.
    pub fn last_column(&self) -> usize {
        (self.hidden + self.view.width as usize - 1) / self.segment
    }

    /// The pixels of a row that a column may copy from. A fringe is only for the column that holds it, so that the
    /// others need not be coded again each time that the view's edge moves.
    pub fn sides(&self, column: usize) -> Range<usize> {
        let inside = self.inside_fringes();
        let start = if column == 0 { 0 } else { inside.start };
        start..if column == self.last_column() { self.view.width as usize } else { inside.end }
    }

    /// The columns and rows of the segments that a rect touches, even with their parts that lie outside the view.
    #[inline]
    pub fn segments_in(&self, rect: Rect) -> Option<Rect> {
        let all = Size::new((self.columns * self.segment) as u32, self.view.height).rect();
        let rect = rect.translated(self.hidden as i32, 0).intersection(all)?;
        let column = |x: i32| (x as u32 / self.segment as u32) as i32;
        Some(Rect { left: column(rect.left), right: column(rect.right - 1) + 1, ..rect })
    }
}

/// Moves each entry of a table this many places earlier. Those at the other end, which nothing replaces, are reset.
pub(super) fn slide_table<T: Copy + Default>(table: &mut [T], places: isize) {
    let lost = places.unsigned_abs().min(table.len());
    let kept = table.len() - lost;
    if places > 0 {
        table.copy_within(lost.., 0);
        table[kept..].fill(T::default());
    } else if places < 0 {
        table.copy_within(..kept, lost);
        table[..lost].fill(T::default());
    }
}

/// The places of the set bits in a word, lowest first.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // Knowing that it is not zero gets a quicker instruction at the oldest levels.
        let place = NonZeroU64::new(word)?.trailing_zeros() as usize;
        word &= word - 1;
        Some(place)
    })
}
