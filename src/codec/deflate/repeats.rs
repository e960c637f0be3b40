//! Finds where a piece of a row has come before, such as the same tile some way back.
//!
//! Each piece that lies whole in the view has a key, a hash of some of its bytes. A piece in which the fixed
//! neighbours leave a literal looks for the nearest earlier piece with its key, and that place becomes one more neighbour of its
//! segment. Keys only propose: the pixels are compared as any neighbour's are.
//!
//! Each search's result is kept. A segment goes stale when a search would now end elsewhere, or when the pixels at
//! the place that it found have changed.

use super::{
    codes::{FIRST_REPEAT, Source},
    grid::{SegmentGrid, Slide, low_bits, ones, slide_table},
    neighbours::{Neighbour, Row},
};
use crate::raster::{Pixel, PixelMask, Surface};
use fearless_simd::{Simd, prelude::*, u16x32};

/// The keys that one comparison looks through.
const STRIP: usize = 64;
/// Keys before the first row and after the last, so that no strip leaves the table.
const MARGIN: usize = 2 * STRIP;
/// The key of a piece that the view cuts short. No other piece has it.
const NO_KEY: u16 = 0;

/// What the searches of a segment found, with a byte for each piece: zero if it made none, or else a [`Source`] or
/// [`NOT_FOUND`].
pub(super) type Findings = u64;
pub(super) const NOT_FOUND: Source = 1;
/// The bits that only a piece that was found has.
const FOUND: Findings = !(NOT_FOUND as u64 * 0x0101_0101_0101_0101);

/// [`STRIP`] pieces running, counted back from the one that searches.
#[derive(Clone, Copy)]
struct Strip {
    up: usize,
    /// How many pieces to the left the last of them is.
    nearest: isize,
    /// The [`Source`] of that one. Those further left follow.
    first_source: usize,
    /// A bit for each that a match can reach, from left to right.
    reachable: u64,
}

pub(super) struct Repeats {
    strips: Vec<Strip>,
    /// By [`Source`].
    pub places: Box<[Option<Neighbour>; 256]>,
    keys: Vec<u16>,
    keys_in_row: usize,
    /// By segment.
    pub findings: Vec<Findings>,
    /// For each row, the [`bit_of`] each key that has come or gone since the last stream.
    rekeyed: Vec<u64>,
}

impl Repeats {
    /// Pieces look in the rows that are these distances above: none at all, their own, or their own and another.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, rows_up: &[usize]) -> Self {
        let keys_in_row = grid.columns * grid.pieces;
        let mut places = Box::new([None; 256]);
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
                    reachable |= 1 << (STRIP - 1 - further);
                }
            }
            strips.extend((reachable != 0).then_some(Strip { up, nearest, first_source, reachable }));
        }
        let rows = grid.view.height as usize;
        let keys = vec![NO_KEY; keys_in_row * rows + 2 * MARGIN];
        Self { strips, places, keys, keys_in_row, findings: vec![0; grid.len()], rekeyed: vec![0; rows] }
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
        slide_table(&mut self.findings, slide.segments);
        // Keys have left the table that a search may have ended at.
        if slide.columns != 0 || slide.rows != 0 && self.rows_up() > 0 {
            self.rekeyed.fill(u64::MAX);
        }
    }

    fn rows_up(&self) -> usize {
        self.strips.last().map_or(0, |strip| strip.up)
    }

    /// Takes in the pixels that a segment now has.
    #[inline(always)]
    pub fn rekey<P: Pixel>(&mut self, grid: &SegmentGrid, row: Row, column: usize) {
        let first = MARGIN + row.y * self.keys_in_row + column * grid.pieces;
        let start = column * grid.segment;
        let mut rekeyed = 0;
        for (piece, key) in self.keys[first..first + grid.pieces].iter_mut().enumerate() {
            let x = start + piece * grid.piece;
            let is_whole = x >= grid.hidden && x + grid.piece <= grid.hidden + row.width;
            let new = if is_whole { key_of::<P>(row.from::<P>(x - grid.hidden), grid.piece) } else { NO_KEY };
            let old = std::mem::replace(key, new);
            rekeyed |= if old == new { 0 } else { bit_of(old) | bit_of(new) };
        }
        self.rekeyed[row.y] |= rekeyed;
    }

    /// The nearest earlier piece with the key of this one, which is counted from the start of row `y`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, y: usize, piece: usize) -> Source {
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
                return (strip.first_source + equal.leading_zeros() as usize) as Source;
            }
        }
        NOT_FOUND
    }

    /// Adds to `stale` the segments whose findings no longer hold, once those that `changed` have been rekeyed.
    #[inline(always)]
    pub fn mark_stale<S: Simd>(&mut self, simd: S, grid: &SegmentGrid, changed: &PixelMask, stale: &mut PixelMask) {
        let rows_up = self.rows_up();
        for (y, findings) in self.findings.chunks_exact(grid.columns).enumerate() {
            let above = y.saturating_sub(rows_up);
            let rekeyed = self.rekeyed[y] | self.rekeyed[above];
            if rekeyed == 0 && changed.is_row_empty(y) && changed.is_row_empty(above) {
                continue;
            }
            let at_risk = if rekeyed == 0 { FOUND } else { u64::MAX };
            for (word, findings) in findings.chunks(64).enumerate() {
                let kept = !stale.row(y)[word] & low_bits(findings.len());
                if kept == 0 {
                    continue;
                }
                let doubtful = findings.iter().rfold(0, |bits, found| bits << 1 | u64::from(found & at_risk != 0));
                for slot in ones(doubtful & kept) {
                    let column = word * 64 + slot;
                    if !self.holds(simd, grid, changed, rekeyed, [column, y]) {
                        stale.insert(column, y as i32, 1);
                    }
                }
            }
        }
        self.rekeyed.fill(0);
    }

    #[inline(always)]
    fn holds<S: Simd>(
        &self,
        simd: S,
        grid: &SegmentGrid,
        changed: &PixelMask,
        rekeyed: u64,
        [column, y]: [usize; 2],
    ) -> bool {
        let findings = self.findings[y * grid.columns + column];
        let keys = &self.keys[MARGIN + y * self.keys_in_row + column * grid.pieces..][..grid.pieces];
        // A search can only end elsewhere if a piece with its key has come or gone.
        let to_repeat = keys.iter().rfold(0, |bytes, &key| bytes << 8 | (0xff * u64::from(rekeyed & bit_of(key) != 0)));
        for (piece, source) in each_finding(findings & to_repeat) {
            if self.search(simd, y, column * grid.pieces + piece) != source {
                return false;
            }
        }
        each_finding(findings & FOUND).all(|(piece, _)| {
            let source = (findings >> (8 * piece)) as Source;
            let Some(Neighbour { left, up }) = self.places[usize::from(source)] else { return true };
            let has_changed = |x: i32| {
                let column = (x.max(0) as u32 / grid.segment as u32) as usize;
                changed.contains(column.min(grid.columns - 1), y - up as usize)
            };
            let start = (column * grid.segment) as i32 - left;
            !(has_changed(start) | has_changed(start + grid.segment as i32 - 1))
        })
    }
}

/// The bytes that are not zero, each with its piece.
#[inline(always)]
fn each_finding(mut findings: Findings) -> impl Iterator<Item = (usize, Source)> {
    std::iter::from_fn(move || {
        let piece = (findings != 0).then_some(findings.trailing_zeros() as usize / 8)?;
        let source = (findings >> (8 * piece)) as Source;
        findings &= !(0xff << (8 * piece));
        Some((piece, source))
    })
}

/// One of 64 bits. A word of them is a set of keys that may seem to hold more than it does, and never fewer.
#[inline(always)]
fn bit_of(key: u16) -> u64 {
    1 << (key >> 10)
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
