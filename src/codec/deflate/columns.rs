//! What the segments of each column have in common. It is worked out once for each place of the view.

use super::{
    codes::{MatchSource, Token, shortest_match},
    grid::{MAX_PIECES, MAX_SEGMENT, SegmentGrid},
    neighbours::Neighbour,
};
use crate::raster::{Index, Pixel, low_bits};
use fearless_simd::{Simd, prelude::*, u8x64, u64x8};
use std::ops::Range;

#[repr(align(64))]
pub(super) struct Column {
    /// For each pixel, a bit for each fixed neighbour that it may copy from.
    pub allowed: [u8; MAX_SEGMENT],
    /// All ones for each pixel past the span, unless that is too short for a token in any format.
    excused: [u8; MAX_SEGMENT],
    /// The pixels of a row that it takes up,
    pub span: Range<usize>,
    /// and those that it may copy from.
    pub sides: Range<usize>,
    /// How many pixels of a whole segment lie before the span.
    pub hidden: usize,
    /// A bit for each pixel of the span.
    pub pixels: u64,
    /// A bit at the first pixel of each piece, and one at the last of each that lies whole in the span.
    piece_firsts: u64,
    piece_lasts: u64,
    /// All ones for each of those, and zero for the other pieces.
    pub whole_pieces: [u16; MAX_PIECES],
}

impl Column {
    /// Every column of `grid`.
    pub fn all(grid: &SegmentGrid, fixed: &[Neighbour]) -> Vec<Self> {
        let piece_starts: u64 = (0..grid.pieces).map(|piece| 1 << (piece * grid.piece)).sum();
        let column = |column| {
            let span = grid.span(column);
            let sides = grid.sides(column);
            let hidden = if column == 0 { grid.hidden } else { 0 };
            let pixels = if span.is_empty() { 0 } else { low_bits(span.len()) };
            let piece_firsts = piece_starts >> hidden;
            let piece_lasts = piece_firsts << (grid.piece - 1) & pixels;
            let is_whole = |piece| piece * grid.piece >= hidden && (piece + 1) * grid.piece <= hidden + span.len();
            let whole_pieces = std::array::from_fn(|piece| if is_whole(piece) { u16::MAX } else { 0 });
            let mut allowed = [0; MAX_SEGMENT];
            for (slot, place) in fixed.iter().enumerate() {
                allowed[place.within_sides(&span, &sides)].iter_mut().for_each(|slots| *slots |= 1 << slot);
            }
            let mut excused = [0; MAX_SEGMENT];
            if span.len() >= shortest_match(Index::BYTES) {
                excused[span.len()..].fill(u8::MAX);
            }
            Self { allowed, excused, span, sides, hidden, pixels, piece_firsts, piece_lasts, whole_pieces }
        };
        (0..grid.columns).map(column).collect()
    }

    /// Of the `slots` that match each pixel, those that match all of the span, if that is long enough for a token.
    #[inline(always)]
    pub fn slots_of_all<S: Simd>(&self, simd: S, slots: u8x64<S>) -> u8 {
        let slots = (slots | u8x64::from_slice(simd, &self.excused)).bitcast::<u64x8<S>>().split();
        let slots = (slots.0 & slots.1).split();
        let mut slots = slots.0 & slots.1;
        for half in [32, 16, 8] {
            slots &= slots >> half;
        }
        (slots[0] & slots[1]) as u8
    }

    /// The token that copies all of the span.
    #[inline(always)]
    pub fn whole_token(&self, source: MatchSource) -> Token {
        Token::of_match(source, self.span.end - self.span.start)
    }

    /// A bit at the last pixel of each whole piece that has one of these `pixels`.
    #[inline(always)]
    pub fn pieces_with(&self, pixels: u64) -> u64 {
        let others = !pixels;
        // Adding one at the start of a piece carries to its last pixel if there is none between.
        self.piece_lasts & !((others & !self.piece_lasts).wrapping_add(self.piece_firsts) & others)
    }
}
