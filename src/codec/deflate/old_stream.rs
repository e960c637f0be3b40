//! The last stream, from which the segments that are not stale are copied.

use super::bits::BitWriter;
use fearless_simd::{Simd, prelude::*, u16x16};
use std::ops::Range;

const LANES: usize = 16;
/// Entries after the last segment's length, so that the lengths can be read a vector at a time.
pub(super) const SPARE_LENGTHS: usize = LANES;

/// A vector's worth of ones, and then one of zeros.
static EDGE: [[u16; LANES]; 2] = [[u16::MAX; _], [0; _]];

/// It is read from front to back.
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

    /// Copies all that comes before a later `segment`, given the `lengths` of all in bits.
    #[inline(always)]
    pub fn copy_up_to<S: Simd>(&mut self, simd: S, writer: &mut BitWriter, lengths: &[u16], segment: usize) {
        let mut count = 0;
        while self.segment < segment {
            let taken = LANES.min(segment - self.segment);
            let mask = u16x16::from_slice(simd, &EDGE.as_flattened()[LANES - taken..][..LANES]);
            // So few segments have fewer bits than a lane can count.
            count += usize::from((u16x16::from_slice(simd, &lengths[self.segment..][..LANES]) & mask).reduce_sum());
            self.segment += taken;
        }
        if count > 0 {
            writer.copy(simd, self.bytes, self.unused.start, count);
            self.unused.start += count;
        }
    }

    /// Passes over the next segment, which has this many `bits`.
    #[inline(always)]
    pub fn skip(&mut self, bits: u16) {
        self.segment += 1;
        self.unused.start += usize::from(bits);
    }

    #[inline(always)]
    pub fn copy_the_rest<S: Simd>(self, simd: S, writer: &mut BitWriter) {
        writer.copy(simd, self.bytes, self.unused.start, self.remaining());
    }
}
