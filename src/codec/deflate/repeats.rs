//! Finds where a piece of a row has come before, such as the same tile some way back.
//!
//! Each piece that lies whole in the view has a key, a hash of some of its bytes. A piece in which the fixed
//! neighbours leave a literal looks for the nearest earlier piece with its key, and that place becomes one more
//! neighbour of its segment. Keys only propose: the pixels are compared as any neighbour's are.
//!
//! Each search's result is kept. A segment goes stale when a search would now end elsewhere, or when the pixels at
//! the place that it found have changed.

use super::{
    codes::{FIRST_REPEAT, MatchSource},
    grid::{BATCH, SegmentGrid, Slide, ones, slide_table},
    neighbours::{Neighbour, Row},
};
use crate::raster::{Pixel, Surface, low_bits};
use fearless_simd::{Simd, prelude::*, u16x32, u64x8};

/// The keys that one comparison looks through.
const STRIP: usize = 64;
/// Keys before the first row and after the last, so that no strip leaves the table.
const MARGIN: usize = 2 * STRIP;
/// After the last segment's, so that they can be read a vector at a time.
const SPARE_FINDINGS: usize = 8;
/// The key of a piece that the view cuts short. No other piece has it.
const NO_KEY: u16 = 0;

/// What the searches of a segment found, with a byte for each piece: zero if it made none, or else a [`MatchSource`] or
/// [`NOT_FOUND`].
pub(super) type Findings = u64;
pub(super) const NOT_FOUND: MatchSource = 1;

/// Keys are told apart by this many of their bits in noting which have come or gone.
const NOTED_BITS: u32 = 11;

/// [`STRIP`] pieces running, counted back from the one that searches.
#[derive(Clone, Copy)]
struct Strip {
    up: usize,
    /// How many pieces to the left the last of them is.
    nearest: isize,
    /// The [`MatchSource`] of that one. Those further left follow.
    first_source: usize,
    /// A bit for each that a match can reach, from left to right.
    reachable: u64,
}

pub(super) struct Repeats {
    strips: Vec<Strip>,
    /// By [`MatchSource`].
    pub places: Box<[Option<Neighbour>; 256]>,
    keys: Vec<u16>,
    keys_in_row: usize,
    /// By segment.
    pub findings: Vec<Findings>,
    /// By [`MatchSource`], the columns that a segment in column 0 would copy from, as bits that wrap round: those in
    /// its own row, and those in the row above.
    source_columns: Box<[[u64; 2]; 256]>,
    /// For each [`slot_of`] a key, the last row in which one came or went. Rows are numbered on from stream to stream,
    /// and when the numbers wrap round, that only makes for a needless search.
    rekeyed_in: Box<[u16; 1 << NOTED_BITS]>,
    first_row_number: u16,
    /// So many rows from the top have lost keys that they looked at, which left the table as it slid.
    unsure_rows: usize,
}

impl Repeats {
    /// Pieces look in the rows that are these distances above: none at all, their own, or their own and another.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, rows_up: &[usize]) -> Self {
        let keys_in_row = grid.columns * grid.pieces;
        let mut places = Box::new([None; 256]);
        let mut source_columns = Box::new([[0; 2]; 256]);
        let mut strips = Vec::new();
        let starts = rows_up.iter().flat_map(|&up| match up {
            0 => vec![(up, 1), (up, 1 + STRIP as isize)],
            _ => vec![(up, -(STRIP as isize) / 2)],
        });
        for ((up, nearest), first_source) in starts.zip((FIRST_REPEAT..).step_by(STRIP)) {
            let mut reachable = 0;
            for further in 0..STRIP {
                let place = Neighbour::new((nearest + further as isize) as i32 * grid.piece as i32, up as i32);
                if place.distance(canvas).is_some() {
                    places[first_source + further] = Some(place);
                    let bit = |x: i32| 1 << x.div_euclid(grid.segment as i32).rem_euclid(64);
                    let columns = bit(-place.left) | bit(grid.segment as i32 - 1 - place.left);
                    source_columns[first_source + further][usize::from(up > 0)] = columns;
                    reachable |= 1 << (STRIP - 1 - further);
                }
            }
            strips.extend((reachable != 0).then_some(Strip { up, nearest, first_source, reachable }));
        }
        let rows = grid.view.height as usize;
        let keys = vec![NO_KEY; keys_in_row * rows + 2 * MARGIN];
        let findings = vec![0; grid.len() + SPARE_FINDINGS];
        let rekeyed_in = Box::new([0; _]);
        Self {
            strips,
            places,
            keys,
            keys_in_row,
            findings,
            source_columns,
            rekeyed_in,
            first_row_number: 0,
            unsure_rows: 0,
        }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.strips.is_empty()
    }

    pub fn slide(&mut self, grid: &SegmentGrid, slide: Slide) {
        if !self.is_on() {
            return;
        }
        let end = self.keys.len() - MARGIN;
        slide_table(&mut self.keys[MARGIN..end], slide.segments * grid.pieces as isize);
        slide_table(&mut self.findings[..grid.len()], slide.segments);
        if slide.columns != 0 {
            self.unsure_rows = grid.view.height as usize;
        } else if slide.rows > 0 {
            self.unsure_rows = self.rows_up();
        }
    }

    /// Call it once every row of a stream has been rekeyed and its [`outdated`](Self::outdated) segments coded.
    pub fn end_stream(&mut self, grid: &SegmentGrid) {
        self.first_row_number = self.row_number(grid.view.height as usize + self.rows_up());
        self.unsure_rows = 0;
    }

    #[inline(always)]
    fn row_number(&self, y: usize) -> u16 {
        self.first_row_number.wrapping_add(y as u16)
    }

    /// How far up the other row is in which pieces look, or zero.
    #[inline(always)]
    pub fn rows_up(&self) -> usize {
        self.strips.last().map_or(0, |strip| strip.up)
    }

    /// Takes in the pixels that a segment now has.
    #[inline(always)]
    pub fn rekey<P: Pixel>(&mut self, grid: &SegmentGrid, row: Row, column: usize) {
        let first = MARGIN + row.y * self.keys_in_row + column * grid.pieces;
        let start = column * grid.segment;
        let row_number = self.row_number(row.y);
        let rekeyed_in = &mut *self.rekeyed_in;
        for (piece, key) in self.keys[first..first + grid.pieces].iter_mut().enumerate() {
            let x = start + piece * grid.piece;
            let is_whole = x >= grid.hidden && x + grid.piece <= grid.hidden + row.width;
            let new = if is_whole { key_of::<P>(row.from::<P>(x - grid.hidden), grid.piece) } else { NO_KEY };
            let old = std::mem::replace(key, new);
            // A key that stays is noted in the first slot, which costs less than a branch and at worst a search.
            let is_changed = u16::from(old != new).wrapping_neg();
            rekeyed_in[slot_of(old & is_changed)] = row_number;
            rekeyed_in[slot_of(new & is_changed)] = row_number;
        }
    }

    /// The nearest earlier piece with the key of this one, which is counted from the start of row `y`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, y: usize, piece: usize) -> MatchSource {
        let key = u16x32::splat(simd, self.keys[MARGIN + y * self.keys_in_row + piece]);
        for strip in &self.strips {
            let end = piece as isize - strip.nearest + 1;
            if end <= 0 || y < strip.up {
                continue;
            }
            let end = end as usize;
            let keys = &self.keys[MARGIN + (y - strip.up) * self.keys_in_row + end - STRIP..][..STRIP];
            let low = u16x32::from_slice(simd, &keys[..32]).simd_eq(key);
            let high = u16x32::from_slice(simd, &keys[32..]).simd_eq(key);
            let in_row = u64::MAX << STRIP.saturating_sub(end) & u64::MAX >> end.saturating_sub(self.keys_in_row);
            let equal = low.narrow(high).to_bitmask() & in_row & strip.reachable;
            if equal != 0 {
                return (strip.first_source + equal.leading_zeros() as usize) as MatchSource;
            }
        }
        NOT_FOUND
    }

    /// What may have changed the findings in row `y`, if anything has.
    #[inline(always)]
    pub fn risk(&self, changed_columns: &[u64], y: usize) -> Option<Risk> {
        if !self.is_on() {
            return None;
        }
        let above = y.checked_sub(self.rows_up()).filter(|&above| above < y);
        let changed = [changed_columns[y], above.map_or(0, |above| changed_columns[above])];
        let is_unsure = y < self.unsure_rows;
        (is_unsure || changed != [0; 2]).then_some(Risk { y, changed, is_unsure })
    }

    /// Those of the `kept` segments, from column `first` on, whose findings no longer hold. The row and those above it
    /// have been rekeyed.
    #[inline(always)]
    pub fn outdated<S: Simd>(&self, simd: S, grid: &SegmentGrid, risk: Risk, first: usize, kept: u64) -> u64 {
        let Risk { y, changed, is_unsure } = risk;
        let findings = &self.findings[y * grid.columns..][first..grid.columns.min(first + BATCH)];
        // In its own row a segment looks only to the left.
        let is_own_row_only = changed[1] == 0 && !is_unsure && first == 0;
        let at_risk = if is_own_row_only { changed[0] | changed[0].wrapping_neg() } else { u64::MAX };
        let candidates = kept & at_risk & low_bits(findings.len());
        if candidates == 0 {
            return 0;
        }
        let mut searched = 0;
        let eights = self.findings[y * grid.columns + first..].as_chunks::<8>().0;
        for (index, eight) in eights[..findings.len().div_ceil(8)].iter().enumerate() {
            searched |= u64x8::from_slice(simd, eight).simd_ne(0).to_bitmask() << (8 * index);
        }
        let mut outdated = 0;
        for slot in ones(candidates & searched) {
            let first_piece = (first + slot) * grid.pieces;
            let keys = &self.keys[MARGIN + y * self.keys_in_row + first_piece..][..grid.pieces];
            let mut copied = [0; 2];
            let mut to_repeat = 0;
            for (piece, &key) in keys.iter().enumerate() {
                let source = (findings[slot] >> (8 * piece)) as MatchSource;
                let columns = self.source_columns[usize::from(source)];
                copied = [copied[0] | columns[0], copied[1] | columns[1]];
                // A search can only end elsewhere if a piece with its key has come or gone.
                let rows_since = self.row_number(y).wrapping_sub(self.rekeyed_in[slot_of(key)]);
                to_repeat |= (0xff * u64::from(is_unsure | (usize::from(rows_since) <= self.rows_up()))) << (8 * piece);
            }
            let overlap = |row: usize| copied[row].rotate_left(slot as u32) & changed[row];
            let mut is_outdated = overlap(0) | overlap(1) != 0;
            for (piece, source) in each_finding(findings[slot] & to_repeat) {
                is_outdated = is_outdated || self.search(simd, y, first_piece + piece) != source;
            }
            outdated |= u64::from(is_outdated) << slot;
        }
        outdated
    }
}

/// What has happened to the pixels that one row's pieces look at.
#[derive(Clone, Copy)]
pub(super) struct Risk {
    y: usize,
    /// The columns that changed, as bits that wrap round: in the row, and in the row above that it looks in.
    changed: [u64; 2],
    is_unsure: bool,
}

/// The bytes that are not zero, each with its piece.
#[inline(always)]
fn each_finding(mut findings: Findings) -> impl Iterator<Item = (usize, MatchSource)> {
    std::iter::from_fn(move || {
        let piece = (findings != 0).then_some(findings.trailing_zeros() as usize / 8)?;
        let source = (findings >> (8 * piece)) as MatchSource;
        findings &= !(0xff << (8 * piece));
        Some((piece, source))
    })
}

#[inline(always)]
fn slot_of(key: u16) -> usize {
    usize::from(key >> (u16::BITS - NOTED_BITS))
}

/// Hashes a few words that are spread evenly over a piece, which is at least a word long.
#[inline(always)]
fn key_of<P: Pixel>(bytes: &[u8], pixels: usize) -> u16 {
    // Taking the remainder changes nothing, but lets one check cover every word.
    let step = (pixels * P::BYTES - 8) / P::BYTES % 32;
    let bytes = &bytes[..32 * P::BYTES + 8];
    let mut sum = 0u64;
    for word in 0..=P::BYTES {
        sum = sum.rotate_left(13).wrapping_add(first_word(&bytes[word * step..]));
    }
    (mix(0, sum) >> 48) as u16 | 1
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
