//! Turns a byte for each pixel of many segments into a vector for each pixel, with a lane for each segment.

use super::grid::MAX_SEGMENT;
use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

pub(super) const LANES: usize = 32;
/// The side of a square of bytes that is transposed as one. Each half of a vector holds a row of a square.
const SIDE: usize = 16;
/// The pixels after the last, which stay zero.
const SPARE_PIXELS: usize = 4;

#[repr(align(64))]
pub(super) struct Transposer {
    pub lanes: [[u8; MAX_SEGMENT]; LANES],
    by_pixel: [[u8; LANES]; MAX_SEGMENT + SPARE_PIXELS],
}

impl Transposer {
    pub const EMPTY: Self = Self { lanes: [[0; _]; _], by_pixel: [[0; _]; _] };

    /// Call it once the lanes are set, before any pixel is read.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S) {
        for first in (0..MAX_SEGMENT).step_by(SIDE) {
            let part = |lane: usize| u8x16::from_slice(simd, &self.lanes[lane][first..first + SIDE]);
            let mut rows = [u8x32::splat(simd, 0); SIDE];
            for (lane, row) in rows.iter_mut().enumerate() {
                *row = part(lane).combine(part(lane + SIDE));
            }
            for (pixel, vector) in riffle(riffle(riffle(riffle(rows)))).iter().enumerate() {
                vector.store_slice(&mut self.by_pixel[first + pixel]);
            }
        }
    }

    /// The byte of this pixel in each lane.
    #[inline(always)]
    pub fn pixel<S: Simd>(&self, simd: S, pixel: usize) -> u8x32<S> {
        u8x32::from_slice(simd, &self.by_pixel[pixel])
    }
}

/// Gathers the eight bytes that each lane has in `vectors`.
#[inline(always)]
pub(super) fn to_words<S: Simd>(vectors: [u8x32<S>; 8], words: &mut [[u8; 8]; LANES]) {
    let pairs = words.as_flattened_mut().as_chunks_mut::<SIDE>().0;
    for (pair, halves) in riffle(riffle(riffle(vectors))).iter().enumerate() {
        halves.split().0.store_slice(&mut pairs[pair]);
        halves.split().1.store_slice(&mut pairs[pair + SIDE / 2]);
    }
}

/// Interleaves the first half of the rows with the second, byte by byte. Doing so once for each doubling in the count
/// of rows transposes them.
#[inline(always)]
fn riffle<S: Simd, const ROWS: usize>(rows: [u8x32<S>; ROWS]) -> [u8x32<S>; ROWS] {
    let mut riffled = rows;
    for row in 0..ROWS / 2 {
        let (upper, lower) = (rows[row].split(), rows[row + ROWS / 2].split());
        riffled[2 * row] = upper.0.zip_low(lower.0).combine(upper.1.zip_low(lower.1));
        riffled[2 * row + 1] = upper.0.zip_high(lower.0).combine(upper.1.zip_high(lower.1));
    }
    riffled
}
