//! The places that a segment may copy from.

use super::{grid::MAX_SEGMENT, symbols::WINDOW};
use crate::raster::{Pixel, Surface, low_bits, prefetch, unequal_pixels};
use fearless_simd::Simd;
use std::ops::Range;

/// The most neighbours that every segment tries. Each costs time, and a seventh saves few bytes.
pub(super) const MAX_FIXED: usize = 6;

/// A place counted back from the pixel being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neighbour {
    pub left: i32,
    pub up: i32,
}

impl Neighbour {
    pub const LEFT: Self = Self::new(1, 0);
    pub const ABOVE: Self = Self::new(0, 1);

    pub const fn new(left: i32, up: i32) -> Self {
        Self { left, up }
    }

    /// How far back it lies in the stream, where a filter byte starts each row, if a match can reach it.
    pub fn distance(self, canvas: &Surface) -> Option<usize> {
        let rows = self.up as isize * (canvas.stride() as isize + 1);
        let distance = rows + self.left as isize * canvas.format().pixel_bytes() as isize;
        let is_in_view = self.left.unsigned_abs() < canvas.size().width;
        (is_in_view && (1..=WINDOW as isize).contains(&distance)).then_some(distance as usize)
    }

    /// A bit for each pixel of `span` for which it lies between these `sides` of its row. A match that ran on into
    /// another row would take in a filter byte.
    #[inline(always)]
    pub fn within_sides(self, span: &Range<usize>, sides: &Range<usize>) -> u64 {
        let first = (self.left as isize + sides.start as isize - span.start as isize).max(0);
        let end = (self.left as isize + sides.end as isize).min(span.end as isize) - span.start as isize;
        if first < end { low_bits(end as usize) & u64::MAX << first } else { 0 }
    }
}

/// One row of a surface, and the way to those above it.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    surface: &'a [u8],
    start: usize,
    pub width: usize,
    pub y: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn new(canvas: &'a Surface, y: usize) -> Self {
        let width = canvas.size().width as usize;
        Self { surface: canvas.padded_bytes(), start: canvas.offset(0, y as i32), width, y }
    }

    /// The bytes from pixel `x` on, which run on into the next rows or the surface's slack.
    #[inline(always)]
    pub fn from<P: Pixel>(self, x: usize) -> &'a [u8] {
        &self.surface[self.start + x * P::BYTES..]
    }

    /// Asks for `span` of a row further down, as changes are most often taller than one row.
    #[inline(always)]
    pub fn prefetch_below<S: Simd, P: Pixel>(self, simd: S, span: &Range<usize>) {
        prefetch(simd, self.surface, self.start + (2 * self.width + span.start) * P::BYTES, MAX_SEGMENT * P::BYTES);
    }

    /// A bit for each pixel from `x` on that equals its `neighbour`, which lies `bytes_back` in the surface. Only those
    /// [within the sides](Neighbour::within_sides) mean anything.
    #[inline(always)]
    pub fn matches<S: Simd, P: Pixel>(self, simd: S, x: usize, neighbour: Neighbour, bytes_back: usize) -> u64 {
        // If any pixel means something, the others reach no further than the slack.
        let theirs = (self.start + x * P::BYTES).saturating_sub(bytes_back);
        let equal = !unequal_pixels::<S, P>(simd, self.from::<P>(x), &self.surface[theirs..]);
        if self.y < neighbour.up as usize { 0 } else { equal }
    }

    /// A bit for each pixel of `span` that can be copied from its `neighbour` between these `sides`.
    #[inline(always)]
    pub fn matches_in<S: Simd, P: Pixel>(
        self,
        simd: S,
        span: &Range<usize>,
        sides: &Range<usize>,
        neighbour: Neighbour,
    ) -> u64 {
        let bytes_back = (neighbour.up as usize * self.width).wrapping_add_signed(neighbour.left as isize) * P::BYTES;
        self.matches::<S, P>(simd, span.start, neighbour, bytes_back) & neighbour.within_sides(span, sides)
    }
}
