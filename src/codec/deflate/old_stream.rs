//! The last stream, from which the segments that are not stale are copied.

use super::{bits::BitWriter, grid::slide_table};
use crate::raster::leading_ones;
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x32, u16x16};
use std::ops::Range;

const SUMMED_TOGETHER: usize = 16;

/// The bits in each segment of a stream. The first of a row has the filter byte too.
///
/// It has [`SUMMED_TOGETHER`] entries to spare, so that it can be read a vector at a time.
pub(super) struct Lengths(Vec<u16>);

impl Lengths {
    pub fn new(segments: usize) -> Self {
        Self(vec![0; segments + SUMMED_TOGETHER])
    }

    #[inline(always)]
    pub fn replace(&mut self, segment: usize, bits: usize) -> usize {
        std::mem::replace(&mut self.0[segment], bits as u16).into()
    }

    /// Moves each entry this many `places` earlier. Returns the part of the stream's `bits` that still has entries.
    pub fn slide(&mut self, level: Level, places: isize, bits: Range<usize>) -> Range<usize> {
        let segments = self.0.len() - SUMMED_TOGETHER;
        let count = places.unsigned_abs().min(segments);
        let lost = if places > 0 { 0..count } else { segments - count..segments };
        let lost = dispatch!(level, simd => self.sum(simd, lost));
        slide_table(&mut self.0[..segments], places);
        if places > 0 { bits.start + lost..bits.end } else { bits.start..bits.end - lost }
    }

    /// The bits in some segments.
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, segments: Range<usize>) -> usize {
        let whole = (segments.end - segments.start) / SUMMED_TOGETHER;
        let (last, vectors) = self.0[segments.start..].as_chunks::<SUMMED_TOGETHER>().0[..=whole].split_last().unwrap();
        let mask = u8x32::from_slice(simd, leading_ones(2 * ((segments.end - segments.start) % SUMMED_TOGETHER), 32));
        let mut sums = (u16x16::from_slice(simd, last) & mask.bitcast::<u16x16<S>>()).pairwise_widening_add();
        for vector in vectors {
            sums += u16x16::from_slice(simd, vector).pairwise_widening_add();
        }
        sums.reduce_sum() as usize
    }
}

/// It is read from front to back.
#[derive(Clone)]
pub(super) struct OldStream<'a> {
    bytes: &'a [u8],
    /// The bits that have been neither copied nor passed over,
    unused: Range<usize>,
    /// and the segment that they start with.
    segment: usize,
}

impl<'a> OldStream<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], bits: Range<usize>) -> Self {
        Self { bytes, unused: bits, segment: 0 }
    }

    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.unused.len()
    }

    /// Copies all that comes before a later `segment`.
    #[inline(always)]
    pub fn copy_up_to<S: Simd>(&mut self, simd: S, writer: &mut BitWriter, lengths: &Lengths, segment: usize) {
        if self.segment < segment {
            let count = lengths.sum(simd, self.segment..segment);
            writer.copy(simd, self.bytes, self.unused.start, count);
            self.unused.start += count;
            self.segment = segment;
        }
    }

    /// Passes over the next segment, which has this many `bits`.
    #[inline(always)]
    pub fn skip(&mut self, bits: usize) {
        self.segment += 1;
        self.unused.start += bits;
    }

    #[inline(always)]
    pub fn copy_the_rest<S: Simd>(self, simd: S, writer: &mut BitWriter) {
        writer.copy(simd, self.bytes, self.unused.start, self.remaining());
    }
}
