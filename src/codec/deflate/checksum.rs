//! The Adler-32 of a picture's rows (RFC 1950, 8.2), patched where they change.
//!
//! Its first sum counts each byte once, and its second counts each once for every place from there to the end. So
//! a segment's share of both follows from two sums of its own and from where it starts, and those two still hold
//! when it moves. Filter bytes are zero, and only take up room.

use super::{
    columns::Column,
    grid::{Segment, SegmentGrid, TABLE_ROWS_AHEAD, slide_table},
    neighbours::Picture,
};
use crate::raster::{Pixel, Surface, for_format, lanes, leading_ones, prefetch_entry};
use fearless_simd::{Simd, i16x32, i32x16, prelude::*, u8x64, u16x32};

const MODULUS: u64 = 65_521;

#[derive(Clone, Copy, Default)]
struct SegmentSums {
    /// Of a segment's bytes.
    plain: u32,
    /// Of each byte times the number of those before it in the segment.
    weighted: u32,
}

impl SegmentSums {
    /// The weighted sum with this many more bytes before each.
    #[inline(always)]
    fn weighted_from(self, start: u32) -> u64 {
        u64::from(self.weighted) + u64::from(self.plain) * u64::from(start)
    }
}

pub(super) struct PatchedAdler {
    pixel_bytes: usize,
    /// Where in the stream each row's pixels start. Like `length`, it is reduced, so that no sum overflows.
    row_starts: Vec<u32>,
    length: u64,
    by_segment: Vec<SegmentSums>,
    /// The same two sums for the whole stream.
    plain: u64,
    weighted: u64,
}

impl PatchedAdler {
    /// The checksum of rows of zeros.
    pub fn new(grid: &SegmentGrid, pixel_bytes: usize) -> Self {
        let row_bytes = u64::from(grid.view.width) * pixel_bytes as u64 + 1;
        let rows = u64::from(grid.view.height);
        let row_starts = (0..rows).map(|y| ((y * row_bytes + 1) % MODULUS) as u32).collect();
        let by_segment = vec![SegmentSums::default(); grid.len()];
        Self { pixel_bytes, row_starts, length: rows * row_bytes % MODULUS, by_segment, plain: 0, weighted: 0 }
    }

    /// Follows `grid`, which has moved, and in which each segment is now this many `places` earlier.
    pub fn slide(&mut self, grid: &SegmentGrid, places: isize) {
        slide_table(&mut self.by_segment, places);
        let starts: Vec<u32> = (0..grid.columns).map(|column| (grid.start(column) * self.pixel_bytes) as u32).collect();
        let mut plain = 0;
        let mut weighted = 0;
        for (row, row_start) in self.by_segment.chunks_exact(grid.columns).zip(&self.row_starts) {
            for (sums, start) in row.iter().zip(&starts) {
                plain += u64::from(sums.plain);
                weighted += sums.weighted_from(row_start + start);
            }
        }
        (self.plain, self.weighted) = (plain, weighted);
    }

    /// Takes in the pixels that some segments now have.
    pub fn patch(&mut self, canvas: &Surface, columns: &[Column], segments: &[Segment]) {
        let picture = Picture::of(canvas);
        (self.plain, self.weighted) = for_format!(canvas.format(), simd, P => {
            // As locals, they stay in registers.
            let (picture, by_segment, row_starts) = (picture, &mut self.by_segment[..], &self.row_starts[..]);
            let (mut plain, mut weighted) = (self.plain, self.weighted);
            for segment in segments {
                let span = &columns[segment.column()].span;
                let offset = picture.offset::<P>(span.start, segment.y());
                picture.prefetch_below::<_, P>(simd, offset);
                prefetch_entry(simd, by_segment, segment.index() + TABLE_ROWS_AHEAD * columns.len());
                let new = sum(simd, picture.segment::<P>(offset), (span.end - span.start) * P::BYTES);
                let old = std::mem::replace(&mut by_segment[segment.index()], new);
                let start = row_starts[segment.y()] + (span.start * P::BYTES) as u32;
                plain = plain + u64::from(new.plain) - u64::from(old.plain);
                weighted = weighted + new.weighted_from(start) - old.weighted_from(start);
            }
            (plain, weighted)
        });
    }

    pub fn value(&self) -> u32 {
        let first = (1 + self.plain) % MODULUS;
        let second = (self.length * first + MODULUS - self.weighted % MODULUS) % MODULUS;
        (second << 16 | first) as u32
    }
}

/// The sums of the first `length` of `bytes`, which are a few whole vectors.
#[inline(always)]
fn sum<S: Simd>(simd: S, bytes: &[u8], length: usize) -> SegmentSums {
    // Bytes are added in pairs. A pair is weighted by the place of its first byte, so its second counts once more.
    let mut pairs = u16x32::splat(simd, 0);
    let mut seconds = u16x32::splat(simd, 0);
    let mut weighted = i32x16::splat(simd, 0);
    let mask = leading_ones(length, bytes.len());
    for index in 0..bytes.len() / 64 {
        let at = 64 * index..64 * index + 64;
        let chunk = u8x64::from_slice(simd, &bytes[at.clone()]) & u8x64::from_slice(simd, &mask[at]);
        let pair = chunk.pairwise_widening_add();
        let places = i16x32::from_slice(simd, lanes!(32, |lane| 2 * lane as i16)) + 64 * index as i16;
        pairs += pair;
        seconds += (chunk & u8x64::from_slice(simd, lanes!(64, |lane| (lane % 2 * 255) as u8))).pairwise_widening_add();
        weighted += pair.bitcast::<i16x32<S>>().pairwise_dot_product(places);
    }
    weighted += seconds.bitcast::<i16x32<S>>().pairwise_widening_add();
    let plain = pairs.bitcast::<i16x32<S>>().pairwise_widening_add();
    SegmentSums { plain: plain.reduce_sum() as u32, weighted: weighted.reduce_sum() as u32 }
}
