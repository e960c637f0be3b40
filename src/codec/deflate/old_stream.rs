//! The last stream, from which the segments that are not stale are copied.

use super::bits::BitWriter;
use fearless_simd::Simd;
use std::ops::Range;

/// The most segments of a row that are dealt with together: a word of a mask.
pub(super) const BATCH: usize = 64;

/// It is read from front to back.
pub(super) struct OldStream<'a> {
    bytes: &'a [u8],
    /// The bits that have been neither copied nor passed over.
    unused: Range<usize>,
    /// The segments in hand.
    batch: Range<usize>,
    /// The bit at which each of them starts, and the one after the last.
    starts: [usize; BATCH + 1],
}

impl<'a> OldStream<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], bits: Range<usize>) -> Self {
        Self { bytes, starts: [bits.start; _], unused: bits, batch: 0..0 }
    }

    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.unused.len()
    }

    /// Moves on to a later batch, whose `lengths` are still the old ones.
    #[inline(always)]
    pub fn locate(&mut self, lengths: &[u16], batch: Range<usize>) {
        let mut start = self.starts[self.batch.len()] + total_bits(&lengths[self.batch.end..batch.start]);
        self.starts[0] = start;
        for (end, &bits) in self.starts[1..].iter_mut().zip(&lengths[batch.clone()]) {
            start += usize::from(bits);
            *end = start;
        }
        self.batch = batch;
    }

    /// Copies all that comes before these `slots` of the batch, and passes over them.
    #[inline(always)]
    pub fn copy_up_to<S: Simd>(&mut self, simd: S, writer: &mut BitWriter, slots: Range<usize>) {
        let count = self.starts[slots.start] - self.unused.start;
        if count > 0 {
            writer.copy(simd, self.bytes, self.unused.start, count);
        }
        self.unused.start = self.starts[slots.end];
    }

    #[inline(always)]
    pub fn copy_the_rest<S: Simd>(self, simd: S, writer: &mut BitWriter) {
        writer.copy(simd, self.bytes, self.unused.start, self.remaining());
    }
}

#[inline(always)]
pub(super) fn total_bits(lengths: &[u16]) -> usize {
    lengths.iter().map(|&bits| usize::from(bits)).sum()
}
