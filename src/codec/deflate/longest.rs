//! Finds the longest match at every pixel of a segment at once.
//!
//! A match ends at the first pixel that does not equal its neighbour. Within a group of four pixels a table lookup
//! finds that, and a running minimum over the sixteen groups finds it beyond them. To suit the lookup, the vectors
//! hold the first pixel of every group, then the second of every group, and so on, until the results are taken.

use super::grid::MAX_SEGMENT;
use crate::raster::lanes;
use fearless_simd::{Simd, prelude::*, u8x16, u8x64, u16x8, u64x2};

const END: u8 = MAX_SEGMENT as u8;

/// For each of a group's four pixels and each of its sixteen patterns of matches: the first pixel from that one on
/// that does not match, or [`END`].
const FIRST_MISS: [u8; 64] = {
    let mut table = [END; 64];
    let mut index = 0;
    while index < 64 {
        let misses = !(index % 16) & 0xf & 0xf << (index / 16);
        if misses != 0 {
            table[index] = misses.trailing_zeros() as u8;
        }
        index += 1;
    }
    table
};

pub(super) struct Longest<S: Simd> {
    /// Where the longest match so far ends.
    ends: u8x64<S>,
    /// The number of its neighbour.
    sources: u8x64<S>,
}

impl<S: Simd> Longest<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { ends: u8x64::splat(simd, 0), sources: u8x64::splat(simd, 0) }
    }

    /// Considers a neighbour, given a bit for each pixel that equals it. Of two equal matches the earlier is kept.
    #[inline(always)]
    pub fn offer(&mut self, simd: S, matches: u64, source: u8) {
        let bytes = u64x2::splat(simd, matches.to_le()).bitcast::<u8x16<S>>();
        let patterns = bytes.zip_low((bytes.bitcast::<u16x8<S>>() >> 4).bitcast::<u8x16<S>>()) & 0xf;
        let groups = u8x16::from_slice(simd, lanes!(16, |group| 4 * group as u8));

        let in_group = u8x16::from_slice(simd, &FIRST_MISS[..16]).swizzle_dyn_within_blocks(patterns) | groups;
        let mut beyond = in_group.shift_elements_left::<1>(END);
        beyond = beyond.min(beyond.shift_elements_left::<1>(END));
        beyond = beyond.min(beyond.shift_elements_left::<2>(END));
        beyond = beyond.min(beyond.shift_elements_left::<4>(END));
        beyond = beyond.min(beyond.shift_elements_left::<8>(END));

        let within = u8x64::from_slice(simd, &FIRST_MISS).swizzle_dyn_within_blocks(u8x64::block_splat(patterns));
        let ends = (within | u8x64::block_splat(groups)).min(u8x64::block_splat(beyond));
        let longest = self.ends.max(ends);
        self.sources = longest.simd_eq(self.ends).select(self.sources, u8x64::splat(simd, source));
        self.ends = longest;
    }

    /// For each pixel in order, the length of its longest match and the number of that neighbour.
    #[inline(always)]
    pub fn finish(self, simd: S) -> (u8x64<S>, u8x64<S>) {
        (in_order(self.ends) - u8x64::from_slice(simd, lanes!(64, |pixel| pixel as u8)), in_order(self.sources))
    }
}

#[inline(always)]
fn in_order<S: Simd>(by_place_in_group: u8x64<S>) -> u8x64<S> {
    let (low, high) = by_place_in_group.split();
    let (low, high) = low.interleave(high);
    let (low, high) = low.interleave(high);
    low.combine(high)
}
