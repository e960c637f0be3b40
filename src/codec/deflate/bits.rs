//! Writing bits, lowest first, and copying stretches of them at any alignment.

use fearless_simd::{Simd, prelude::*, u8x64, u64x8};

/// A count in the low byte of a word, and that many bits above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits(pub u64);

impl Bits {
    /// At most 56.
    #[inline(always)]
    pub fn new(value: u64, count: u32) -> Self {
        Self(value << 8 | u64::from(count))
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        u32::from(self.0 as u8)
    }

    #[inline(always)]
    fn value(self) -> u64 {
        self.0 >> 8
    }

    #[inline(always)]
    pub fn then(self, next: Self) -> Self {
        Self(self.0 + Self::new(next.value() << self.count(), next.count()).0)
    }
}

/// Writes whole words and vectors, so it needs [`OVERSHOOT`] bytes beyond the last bit.
pub(super) struct BitWriter<'a> {
    bytes: &'a mut [u8],
    /// Bits written.
    pub position: usize,
    /// Those of them in the byte that is not yet full.
    partial: u64,
}

pub(super) const OVERSHOOT: usize = 80;

impl<'a> BitWriter<'a> {
    /// Carries on after the first `position` bits of `bytes`.
    #[inline(always)]
    pub fn resume(bytes: &'a mut [u8], position: usize) -> Self {
        Self { partial: partial_byte(bytes, position), bytes, position }
    }

    #[inline(always)]
    pub fn write(&mut self, bits: Bits) {
        let at = self.position / 8;
        let used = self.position as u32 % 8;
        let word = self.partial | bits.value() << used;
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.partial = word >> ((used + bits.count()) & 56);
        self.position += bits.count() as usize;
    }

    /// Appends `count` bits of `source` from bit `from` on. It reads [`OVERSHOOT`] bytes beyond them.
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, source: &[u8], from: usize, count: usize) {
        // Whole bytes are copied, starting with the partial one, whose low bits are then put back.
        let first = self.position / 8;
        let used = self.position % 8;
        let read = (from - used) / 8;
        let shift = (from - used) as u32 % 8;
        let steps = (used + count) / 8 / 64 + 1;
        let target = &mut self.bytes[first..][..64 * steps];
        let source = &source[read..][..64 * steps + 1];
        let words = |bytes: &[u8; 64]| u8x64::from_slice(simd, bytes).bitcast::<u64x8<S>>();
        let (low, high) = (&source.as_chunks().0[..steps], &source[1..].as_chunks().0[..steps]);
        let chunks = &mut target.as_chunks_mut::<64>().0[..steps];
        for step in 0..steps {
            let shifted = words(&low[step]) >> shift | words(&high[step]) << (8 - shift);
            shifted.bitcast::<u8x64<S>>().store_slice(&mut chunks[step]);
        }
        target[0] = target[0] & u8::MAX << used | self.partial as u8;
        self.position += count;
        self.partial = partial_byte(self.bytes, self.position);
    }
}

#[inline(always)]
fn partial_byte(bytes: &[u8], position: usize) -> u64 {
    u64::from(bytes[position / 8]) & !(u64::MAX << (position % 8))
}
