//! A hash of each piece of the view, and the search for the nearest earlier piece with the same one.

use super::{
    codes::{FIRST_REPEAT, MatchSource},
    columns::Column,
    grid::{Segment, SegmentGrid, TABLE_ROWS_AHEAD, slide_table},
    neighbours::{Neighbour, Picture},
};
use crate::raster::{Pixel, Surface, for_format, prefetch_entry};
use fearless_simd::{Simd, prelude::*, u16x32};
use std::hint::select_unpredictable;

/// The keys that one comparison looks through.
const STRIP: usize = 64;
/// The key of a piece that the view cuts short. No other piece has it.
const NO_KEY: u16 = 0;
/// No repeat has this source.
pub(super) const NOT_FOUND: MatchSource = 1;
/// From the start of a segment: enough for a word at the sum of any two offsets that are bytes.
const READ_BYTES: usize = 2 * 256 + 8;
const _: () = assert!(READ_BYTES <= Surface::SLACK, "an empty segment starts at the end of its row");

/// [`STRIP`] pieces running, counted back from the one that searches.
struct Strip {
    /// How much earlier in the table the first of them is.
    back: usize,
    /// The [`MatchSource`] of the last. Those further left follow.
    first_source: MatchSource,
    /// For each piece of a row, a bit for each of them that it can copy from.
    reachable: Vec<u64>,
}

pub(super) struct Keys {
    /// Row by row, between margins that no strip leaves.
    table: Vec<u16>,
    margin: usize,
    strips: Vec<Strip>,
    /// The width of a piece, and the pieces in a segment.
    piece: usize,
    pieces: usize,
}

impl Keys {
    /// Pieces look in the rows that are these distances above. It also gives the place that each source stands for.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, rows_up: &[usize]) -> (Self, Vec<(Neighbour, MatchSource)>) {
        let in_row = grid.columns * grid.pieces;
        // Each strip's row, and how many pieces to the left its last is.
        let starts = rows_up.iter().flat_map(|&up| match up {
            // Few pieces of a shorter row lie far enough along it to gain by a second strip.
            0 if in_row < STRIP + STRIP / 2 => vec![(up, 1)],
            0 => vec![(up, 1), (up, 1 + STRIP as isize)],
            _ => vec![(up, -(STRIP as isize) / 2)],
        });
        let mut places = Vec::new();
        let mut strips = Vec::new();
        for ((up, nearest), first_source) in starts.zip((FIRST_REPEAT as MatchSource..).step_by(STRIP)) {
            let mut reachable = vec![0; in_row];
            for (further, left) in (0..STRIP).zip(nearest..) {
                let place = Neighbour::new(left as i32 * grid.piece as i32, up as i32);
                if place.distance(canvas).is_some() {
                    places.push((place, first_source + further as MatchSource));
                    let searchers = left.max(0) as usize..in_row.saturating_add_signed(left.min(0));
                    reachable[searchers].iter_mut().for_each(|bits| *bits |= 1 << (STRIP - 1 - further));
                }
            }
            if reachable.iter().any(|&bits| bits != 0) {
                let back = (up * in_row + STRIP - 1).saturating_add_signed(nearest);
                strips.push(Strip { back, first_source, reachable });
            }
        }
        let margin = strips.iter().map(|strip| strip.back).fold(STRIP, usize::max);
        let table = if strips.is_empty() { Vec::new() } else { vec![NO_KEY; grid.len() * grid.pieces + 2 * margin] };
        (Self { table, margin, strips, piece: grid.piece, pieces: grid.pieces }, places)
    }

    /// Moves the keys of each segment this many segments earlier.
    pub fn slide(&mut self, segments: isize) {
        let end = self.table.len() - self.margin;
        slide_table(&mut self.table[self.margin..end], segments * self.pieces as isize);
    }

    /// Takes in the pixels that some segments now have, and adds the [`key_bit`] of each new key to those of its row.
    pub fn update(&mut self, canvas: &Surface, columns: &[Column], segments: &[Segment], new_keys: &mut [u64]) {
        let picture = Picture::of(canvas);
        let Self { piece, pieces, .. } = *self;
        let ahead = TABLE_ROWS_AHEAD * columns.len() * pieces;
        let table = &mut self.table[self.margin..];
        for_format!(canvas.format(), simd, P => {
            // No offset is larger than a byte, which spares a check on each word.
            let words: [u8; 4] = std::array::from_fn(|word| (word * (piece * P::BYTES - 8) / P::BYTES) as u8);
            for segment in segments {
                let column = &columns[segment.column()];
                // The hidden pixels are no part of the row, but their pieces get no key.
                let start = picture.offset::<P>(column.span.start, segment.y()) - column.hidden * P::BYTES;
                let bytes = &picture.bytes[start..][..READ_BYTES];
                prefetch_entry(simd, table, segment.index() * pieces + ahead);
                let mut offset = 0u8;
                let mut new = 0;
                let keys = &mut table[segment.index() * pieces..][..pieces];
                for (key, is_whole) in keys.iter_mut().zip(&column.whole_pieces) {
                    let old = std::mem::replace(key, key_of::<P>(&bytes[offset.into()..], &words) & is_whole);
                    new |= u64::from(old != *key) * key_bit(*key);
                    offset = offset.wrapping_add((piece * P::BYTES) as u8);
                }
                new_keys[segment.y()] |= new;
            }
        });
    }

    /// The key of a piece, and the nearest earlier piece that has it too or else [`NOT_FOUND`].
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, segment: Segment, piece: usize) -> (u16, MatchSource) {
        let place = self.margin + segment.index() * self.pieces + piece;
        let key = self.table[place];
        let mut source = NOT_FOUND;
        for strip in self.strips.iter().rev() {
            let keys = &self.table[place - strip.back..][..STRIP];
            let low = u16x32::from_slice(simd, &keys[..32]).simd_eq(key);
            let high = u16x32::from_slice(simd, &keys[32..]).simd_eq(key);
            let equal = low.narrow(high).to_bitmask() & strip.reachable[segment.column() * self.pieces + piece];
            source =
                select_unpredictable(equal == 0, source, strip.first_source + equal.leading_zeros() as MatchSource);
        }
        (key, source)
    }
}

/// A word that is a set of keys has this bit for a key, and for many others.
#[inline(always)]
pub(super) fn key_bit(key: u16) -> u64 {
    1 << (key % 64)
}

/// Hashes the words of a piece that start at these offsets. For an index that is the first two.
#[inline(always)]
fn key_of<P: Pixel>(bytes: &[u8], words: &[u8; 4]) -> u16 {
    let mut sum = first_word(bytes);
    for &word in &words[1..=P::BYTES] {
        sum = sum.rotate_left(13).wrapping_add(first_word(&bytes[word.into()..]));
    }
    (mix(0, sum) >> 48) as u16 | 0x8000
}

#[inline(always)]
pub(super) fn first_word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("a word is there"))
}

/// Adds a word to a hash, whose high bits are the best.
#[inline(always)]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    /// 2^64 divided by the golden ratio.
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash.rotate_left(29) ^ word).wrapping_mul(FACTOR)
}
