//! Cuts segments into tokens, each the longest match at its place.
//!
//! A token goes on for as long as one of the places that matched its first pixel has matched every pixel since. That
//! can only be followed from pixel to pixel, so a vector takes one pixel from each of many segments instead of many
//! pixels from one. There is no branch to mispredict, and the cost does not depend on the number of places.

use super::{
    codes::{MatchSource, Token, shortest_match},
    grid::{MAX_SEGMENT, ones},
    transpose::{self, LANES, Transposer},
};
use crate::raster::{Format, Pixel, for_format, lanes};
use fearless_simd::{Simd, i8x32, prelude::*, u8x32, u8x64};

/// The most places that one segment copies from: one for each bit of a byte.
pub(super) const SLOTS: usize = 8;
/// The source of an earlier slot is its number. From this one on, each segment may choose its own.
pub(super) const FIRST_FREE_SLOT: usize = 4;

/// It works on many segments, each in a lane.
#[repr(align(64))]
pub(super) struct Parser {
    /// For each pixel, a bit for each slot whose place has the same colour.
    slots: Transposer,
    /// The pixels themselves, if they are indices.
    indices: Transposer,
    /// For each free slot and lane, the [`Token::row_of`] its source.
    rows: [[u8; LANES]; SLOTS - FIRST_FREE_SLOT],
    /// By pixel and lane, the token that would end there.
    tokens: [[u16; LANES]; MAX_SEGMENT],
    /// By lane, a bit at the last pixel of each token,
    lasts: [[u8; 8]; LANES],
    /// and one at each pixel that nothing matches.
    unmatched: [u64; LANES],
    uses_free_slots: bool,
}

impl Parser {
    /// The first `fixed` slots have their numbers as their sources in every lane. Only repeats use the others.
    pub fn new(fixed: usize, has_repeats: bool) -> Box<Self> {
        Box::new(Self {
            slots: Transposer::EMPTY,
            indices: Transposer::EMPTY,
            rows: std::array::from_fn(|free| [Token::row_of((FIRST_FREE_SLOT + free) as MatchSource); _]),
            tokens: [[0; _]; _],
            lasts: [[0; _]; _],
            unmatched: [0; _],
            uses_free_slots: has_repeats || fixed > FIRST_FREE_SLOT,
        })
    }

    /// Gives a lane the `slots` that match each pixel of its segment. None may match past the end.
    #[inline(always)]
    pub fn set_slots<S: Simd>(&mut self, lane: usize, slots: u8x64<S>) {
        slots.store_slice(&mut self.slots.lanes[lane % LANES]);
        self.unmatched[lane % LANES] = slots.simd_eq(0).to_bitmask();
    }

    #[inline(always)]
    pub fn slots<S: Simd>(&self, simd: S, lane: usize) -> u8x64<S> {
        u8x64::from_slice(simd, &self.slots.lanes[lane % LANES])
    }

    /// A bit for each pixel of a lane that no slot matches. With RGB, those are its literals.
    #[inline(always)]
    pub fn unmatched(&self, lane: usize) -> u64 {
        self.unmatched[lane % LANES]
    }

    #[inline(always)]
    pub fn set_indices(&mut self, lane: usize, indices: &[u8]) {
        self.indices.lanes[lane % LANES].copy_from_slice(indices);
    }

    #[inline(always)]
    pub fn set_source(&mut self, lane: usize, slot: usize, source: MatchSource) {
        self.rows[slot - FIRST_FREE_SLOT][lane % LANES] = Token::row_of(source);
    }

    /// Finds the tokens of every lane.
    pub fn cut(&mut self, format: &Format) {
        for_format!(format, simd, P => self.cut_with::<_, P>(simd));
    }

    #[inline(always)]
    fn cut_with<S: Simd, P: Pixel>(&mut self, simd: S) {
        self.slots.transpose(simd);
        if P::IS_INDEX {
            self.indices.transpose(simd);
        }
        let none = u8x32::splat(simd, 0);
        let mut slots = self.starting_at::<S, P>(simd, 0);
        let mut before = none;
        let mut lasts = [none; 8];
        for (eight, lasts) in lasts.iter_mut().enumerate() {
            let mut bits = none;
            let mut bit = u8x32::splat(simd, 1);
            for pixel in 8 * eight..8 * eight + 8 {
                self.store_tokens::<S, P>(simd, pixel, slots, before);
                let longer = slots & self.slots.pixel(simd, pixel + 1);
                let has_ended = longer.simd_eq(0);
                slots = has_ended.select(self.starting_at::<S, P>(simd, pixel + 1), longer);
                before = has_ended.select(none, before + 1);
                bits |= has_ended.select(bit, none);
                bit += bit;
            }
            *lasts = bits;
        }
        transpose::to_words(lasts, &mut self.lasts);
    }

    /// The slots that match enough pixels from this one on to start a token.
    #[inline(always)]
    fn starting_at<S: Simd, P: Pixel>(&self, simd: S, pixel: usize) -> u8x32<S> {
        let mut slots = self.slots.pixel(simd, pixel);
        for further in 1..shortest_match(P::BYTES) {
            slots &= self.slots.pixel(simd, pixel + further);
        }
        slots
    }

    /// Stores the tokens that end at `pixel` and have so many pixels `before` it, each with the first of its `slots`.
    #[inline(always)]
    fn store_tokens<S: Simd, P: Pixel>(&mut self, simd: S, pixel: usize, slots: u8x32<S>, before: u8x32<S>) {
        let none = u8x32::splat(simd, 0);
        let early = slots & ((1 << FIRST_FREE_SLOT) - 1);
        let by_early_slots =
            lanes!(32, |bits| if bits % 16 == 0 { 0 } else { Token::row_of((bits % 16).trailing_zeros() as u8) });
        let mut row = u8x32::from_slice(simd, by_early_slots).swizzle_dyn_within_blocks(early);
        if self.uses_free_slots {
            let mut free_row = none;
            let mut raised = slots.bitcast::<i8x32<S>>();
            // Doubling brings the bit of each slot in turn to the sign.
            for rows in self.rows.iter().rev() {
                free_row = raised.simd_lt(0).select(u8x32::from_slice(simd, rows), free_row);
                raised += raised;
            }
            row = early.simd_eq(0).select(free_row, row);
        }
        let literal = if P::IS_INDEX { self.indices.pixel(simd, pixel) } else { u8x32::splat(simd, pixel as u8) };
        let (entry, row) = (slots.simd_eq(0).select(literal, before).widen(), row.widen());
        let tokens = ((row.0 << Token::ROW_BITS) + entry.0).combine((row.1 << Token::ROW_BITS) + entry.1);
        tokens.store_slice(&mut self.tokens[pixel]);
    }

    /// The tokens of a lane whose segment has a bit for each of its `pixels`.
    #[inline(always)]
    pub fn tokens(&self, lane: usize, pixels: u64) -> impl Iterator<Item = Token> {
        let lane = lane % LANES;
        ones(u64::from_le_bytes(self.lasts[lane]) & pixels).map(move |last| Token(self.tokens[last][lane]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{
        Palette, low_bits,
        tests::{seeded, simd_levels},
    };
    use proptest::prelude::*;
    use std::sync::Arc;

    /// Tries each slot at each place. `literal` gives the token for a pixel that starts no match.
    fn longest_matches(slots: &[u8], sources: [u8; SLOTS], shortest: usize, literal: impl Fn(usize) -> u8) -> Vec<u16> {
        let mut tokens = Vec::new();
        let mut x = 0;
        while x < slots.len() {
            let length = |slot: &usize| slots[x..].iter().take_while(|&slots| slots >> slot & 1 == 1).count();
            let best = (0..SLOTS).rev().max_by_key(length).unwrap();
            let is_match = length(&best) >= shortest;
            tokens.push(if is_match { Token::of_match(sources[best], length(&best)).0 } else { literal(x).into() });
            x += if is_match { length(&best) } else { 1 };
        }
        tokens
    }

    /// Runs of pixels that the same slots match, so that matches are long and end at many places.
    fn segment() -> impl Strategy<Value = Vec<u8>> {
        let run = (prop_oneof![1 => Just(0), 6 => any::<u8>()], 1..9usize);
        prop::collection::vec(run, 1..24).prop_map(|runs| {
            runs.into_iter().flat_map(|(slots, pixels)| vec![slots; pixels]).take(MAX_SEGMENT).collect()
        })
    }

    proptest! {
        #![proptest_config(seeded(20))]

        #[test]
        fn each_token_is_the_longest_match_at_its_place(
            segments in prop::collection::vec(segment(), LANES),
            is_indexed: bool,
        ) {
            let source = |lane: usize, slot: usize| (slot + usize::from(slot >= FIRST_FREE_SLOT) * 5 * lane) as u8;
            let sources = |lane: usize| std::array::from_fn(|slot| source(lane, slot));
            let index = |lane: usize, x: usize| (lane * 7 + x * 3) as u8;
            for simd in simd_levels() {
                let mut parser = Parser::new(FIRST_FREE_SLOT, true);
                for (lane, slots) in segments.iter().enumerate() {
                    parser.slots.lanes[lane][..slots.len()].copy_from_slice(slots);
                    parser.indices.lanes[lane] = std::array::from_fn(|x| index(lane, x));
                    (FIRST_FREE_SLOT..SLOTS).for_each(|slot| parser.set_source(lane, slot, sources(lane)[slot]));
                }
                parser.cut(&Format { palette: Palette::of([], [0; 3]).filter(|_| is_indexed).map(Arc::new), simd });
                for (lane, slots) in segments.iter().enumerate() {
                    let tokens: Vec<u16> = parser.tokens(lane, low_bits(slots.len())).map(|token| token.0).collect();
                    let literal = |x| if is_indexed { index(lane, x) } else { x as u8 };
                    let shortest = if is_indexed { 3 } else { 1 };
                    prop_assert_eq!(tokens, longest_matches(slots, sources(lane), shortest, literal));
                }
            }
        }
    }
}
