//! The places that a segment may copy from.

use super::{
    grid::{MAX_SEGMENT, TABLE_ROWS_AHEAD},
    parser::SLOTS,
    symbols::WINDOW,
};
use crate::raster::{Pixel, Surface, equal_pixels, low_bits, prefetch};
use fearless_simd::{Simd, prelude::*, u8x64};
use std::ops::Range;

/// The most neighbours that every segment tries.
pub(super) const MAX_FIXED: usize = SLOTS;
/// A segment that one of so many of the first matches whole depends on none of the others.
pub(super) const FIRST_CHOICES: usize = 2;

/// A place counted back from the pixel being written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

    /// Whether it lies more than a segment aside, so that a change spoils a second place that is apart from its own.
    pub fn is_far(self) -> bool {
        self.left.unsigned_abs() as usize > MAX_SEGMENT
    }

    /// How far back it lies in the stream, where a filter byte starts each row, if a match can reach it.
    pub fn distance(self, canvas: &Surface) -> Option<usize> {
        let rows = self.up as isize * (canvas.stride() as isize + 1);
        let distance = rows + self.left as isize * canvas.format().pixel_bytes() as isize;
        let is_in_view = self.left.unsigned_abs() < canvas.size().width;
        (is_in_view && (1..=WINDOW as isize).contains(&distance)).then_some(distance as usize)
    }

    /// How far back it lies in the surface, which has no filter bytes.
    pub fn bytes_back(self, canvas: &Surface) -> usize {
        (self.up as usize * canvas.stride())
            .wrapping_add_signed(self.left as isize * canvas.format().pixel_bytes() as isize)
    }

    /// The pixels of `span`, counted from its start, for which it lies between these `sides` of its row. A match that
    /// ran on into another row would take in a filter byte.
    #[inline(always)]
    pub fn within_sides(self, span: &Range<usize>, sides: &Range<usize>) -> Range<usize> {
        let first = (self.left as isize + sides.start as isize - span.start as isize).max(0);
        let end = (self.left as isize + sides.end as isize).min(span.end as isize) - span.start as isize;
        if first < end { first as usize..end as usize } else { 0..0 }
    }
}

/// The bytes of a surface, with the slack around its rows.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    pub bytes: &'a [u8],
    first_row: usize,
    stride: usize,
}

impl<'a> Picture<'a> {
    pub fn of(canvas: &'a Surface) -> Self {
        Self { bytes: canvas.padded_bytes(), first_row: canvas.offset(0, 0), stride: canvas.stride() }
    }

    #[inline(always)]
    pub fn offset<P: Pixel>(self, x: usize, y: usize) -> usize {
        self.first_row + y * self.stride + x * P::BYTES
    }

    /// As many bytes from `start` on as any segment has. They may run on into the next rows or the slack.
    #[inline(always)]
    pub fn segment<P: Pixel>(self, start: usize) -> &'a [u8] {
        &self.bytes[start..][..MAX_SEGMENT * P::BYTES]
    }

    /// Asks for the segment at `start`.
    #[inline(always)]
    pub fn prefetch<S: Simd, P: Pixel>(self, simd: S, start: usize) {
        prefetch(simd, self.bytes, start, MAX_SEGMENT * P::BYTES);
    }

    /// Asks for the segment some rows below the one at `start`, as changes are most often taller than one row.
    #[inline(always)]
    pub fn prefetch_below<S: Simd, P: Pixel>(self, simd: S, start: usize) {
        self.prefetch::<S, P>(simd, start + TABLE_ROWS_AHEAD * self.stride);
    }

    /// For each pixel of the segment at `start`, a bit for each distance in `bytes_back` at which the colour is the
    /// same. Only those for places in the view, and [within the sides](Neighbour::within_sides), mean anything.
    #[inline(always)]
    pub fn equal_places<S: Simd, P: Pixel>(self, simd: S, start: usize, bytes_back: &[usize]) -> u8x64<S> {
        // If any pixel means something, the others reach no further than the slack.
        let theirs = bytes_back.iter().map(|&back| &self.bytes[start.saturating_sub(back)..]);
        equal_pixels::<S, P>(simd, self.segment::<P>(start), theirs)
    }

    /// A bit for each pixel `within` the segment at `start` that has the colour of the one `bytes_back` from it.
    #[inline(always)]
    pub fn matches<S: Simd, P: Pixel>(self, simd: S, start: usize, bytes_back: usize, within: Range<usize>) -> u64 {
        let equal = !self.equal_places::<S, P>(simd, start, &[bytes_back]).simd_eq(0).to_bitmask();
        if within.is_empty() { 0 } else { equal & low_bits(within.end) & u64::MAX << within.start }
    }
}
