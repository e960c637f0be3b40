//! Codes one segment of a row.

use super::{
    bits::BitWriter,
    codes::{Codes, MAX_NEIGHBOURS, neighbour_count},
};
use crate::raster::{Surface, pixels_per_word, unequal_pixels};
use fearless_simd::Simd;
use std::hint::select_unpredictable;

/// More than any segment takes: 64 pixels of three 12-bit literals, and a filter byte.
pub(super) const MAX_SEGMENT_BYTES: usize = 320;

pub(super) struct SegmentCoder<'a, const DEPTH: usize> {
    codes: &'a Codes,
    pixels: &'a [u8],
    width: usize,
}

impl<'a, const DEPTH: usize> SegmentCoder<'a, DEPTH> {
    pub fn new(codes: &'a Codes, canvas: &'a Surface) -> Self {
        Self { codes, pixels: canvas.padded_bytes(), width: canvas.size().width as usize }
    }

    /// Takes the longest match at each step. Which one that is cannot be predicted, so nothing here branches on it.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, writer: &mut BitWriter, column: usize, y: usize) {
        let x = column * pixels_per_word(DEPTH);
        let length = pixels_per_word(DEPTH).min(self.width - x);
        let shortest = 3usize.div_ceil(DEPTH);
        if x == 0 {
            let no_filter = 0;
            writer.write(self.codes.literals[no_filter]);
        }
        let mut stops = [u64::MAX; MAX_NEIGHBOURS];
        stops[0] = self.stops(simd, 0, x, y, length);
        if stops[0].trailing_zeros() as usize == length && length >= shortest {
            return writer.write(self.codes.matches[0][length]);
        }
        for neighbour in 1..neighbour_count(DEPTH) {
            stops[neighbour] = self.stops(simd, neighbour, x, y, length);
        }

        let pixels = &self.pixels[(y * self.width + x) * DEPTH..][..64 * DEPTH];
        let mut at = 0;
        while at < length {
            // The run's length above the neighbour's number, so that one `max` picks both.
            let mut best = 0;
            for (neighbour, stops) in stops[..neighbour_count(DEPTH)].iter().enumerate() {
                best = best.max(((stops >> at).trailing_zeros() as usize) << 3 | (7 - neighbour));
            }
            let run = (best >> 3).min(length - at);
            let pixel = &pixels[at % 64 * DEPTH..][..DEPTH];
            let mut literal = self.codes.literals[usize::from(pixel[0])];
            for &byte in &pixel[1..] {
                literal = literal.then(self.codes.literals[usize::from(byte)]);
            }
            writer.write(select_unpredictable(
                run >= shortest,
                self.codes.matches[7 - best % 8][run % 128],
                literal,
            ));
            at += select_unpredictable(run >= shortest, run, 1);
        }
    }

    /// A bit for each pixel of the segment that cannot be copied from a neighbour, and for each past its end.
    #[inline(always)]
    fn stops<S: Simd>(&self, simd: S, neighbour: usize, x: usize, y: usize, length: usize) -> u64 {
        let Some(near) = self.codes.neighbours[neighbour].filter(|near| near.up as usize <= y) else {
            return u64::MAX;
        };
        // A match may not wrap round to another row: a filter byte lies between.
        let first = (near.left as isize - x as isize).max(0) as usize;
        let end = length.min((self.width - x).saturating_add_signed(near.left as isize));
        if first >= end {
            return u64::MAX;
        }
        let here = y * self.width + x + first;
        let there = (here - near.up as usize * self.width).wrapping_add_signed(-near.left as isize);
        let unequal =
            unequal_pixels::<S, DEPTH>(simd, &self.pixels[here * DEPTH..], &self.pixels[there * DEPTH..]);
        !(!unequal << first & u64::MAX >> (64 - end))
    }
}
