//! Codes the segments of a row, in two passes.
//!
//! Each token is the longest match at its place. The first pass finds that match for every pixel of a segment at
//! once, in vectors. The second only steps from token to token and writes bits, through any number of segments in
//! one loop. Apart, neither waits for the other after a mispredicted branch.

use super::{
    bits::BitWriter,
    codes::{Codes, FIRST_MATCH, LENGTHS, SHORTEST_MATCH, Tally},
    neighbours::{CLOSE_NEIGHBOURS, MAX_NEIGHBOURS, Neighbours},
};
use crate::raster::{Surface, pixels_per_word, unequal_pixels, unequal_words};
use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u16x32};
use std::{hint::select_unpredictable, ops::Range};

/// The most segments that may be parsed before they are written: a word of a mask.
pub(super) const BATCH: usize = 64;
/// More than any segment takes: 64 pixels of three 12-bit literals, and a filter byte.
pub(super) const MAX_SEGMENT_BYTES: usize = 320;

pub(super) struct Parser {
    /// How many neighbours there are, counting any gaps.
    neighbours: usize,
    /// How many bytes of the surface lie between a pixel and each neighbour.
    distances: [usize; MAX_NEIGHBOURS],
    columns: Vec<Column>,
    /// With 64 places for each segment of a batch: the token that would start there, and the way to the next.
    tokens: Box<[u16; BATCH * 64]>,
    steps: Box<[u8; BATCH * 64]>,
}

/// What the segments of one column have in common.
struct Column {
    pixels: usize,
    /// For each neighbour, the pixels that cannot copy from it: those past the end, and those for which it would
    /// wrap round to another row, with a filter byte between.
    barred: [u64; MAX_NEIGHBOURS],
}

impl Parser {
    pub fn new(neighbours: &Neighbours, canvas: &Surface) -> Self {
        let (width, depth) = (canvas.size().rect().right, canvas.format().depth());
        let column = |x: i32| {
            let pixels = (pixels_per_word(depth) as i32).min(width - x);
            let from = |pixel: i32| u64::MAX.checked_shl(pixel.max(0) as u32).unwrap_or(0);
            let barred = neighbours.map(|near| {
                near.map_or(u64::MAX, |near| !from(near.left - x) | from(pixels.min(width - x + near.left)))
            });
            Column { pixels: pixels as usize, barred }
        };
        let columns = (0..width).step_by(pixels_per_word(depth)).map(column).collect();
        let distances = neighbours.map(|near| near.map_or(0, |near| (near.up * width + near.left) as usize * depth));
        let neighbours = neighbours.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        Self { neighbours, distances, columns, tokens: Box::new([0; _]), steps: Box::new([0; _]) }
    }

    /// Segments in a row.
    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// Parses the `chosen` segments of the batch from column `first`, in the row at `row` in a surface's `bytes`.
    #[inline(always)]
    pub fn parse_each<S: Simd, const DEPTH: usize>(
        &mut self,
        simd: S,
        bytes: &[u8],
        row: usize,
        first: usize,
        mut chosen: u64,
    ) {
        while chosen != 0 {
            self.parse::<S, DEPTH>(simd, bytes, row, first + chosen.trailing_zeros() as usize);
            chosen &= chosen - 1;
        }
    }

    #[inline(always)]
    fn parse<S: Simd, const DEPTH: usize>(&mut self, simd: S, bytes: &[u8], row: usize, column: usize) {
        let (full, slot) = (pixels_per_word(DEPTH), column % BATCH * 64);
        let (start, &Column { pixels, ref barred }) = (row + column * full * DEPTH, &self.columns[column]);
        let (own, mut words) = (&bytes[start..start + 64 * DEPTH], [[0; 8]; DEPTH]);
        let mut whole = None;
        for neighbour in (0..CLOSE_NEIGHBOURS).rev() {
            let unequal = self.compare(simd, bytes, start, neighbour, &mut words);
            whole = select_unpredictable(unequal | barred[neighbour] << (64 - full) == 0, Some(neighbour), whole);
        }
        if let Some(neighbour) = whole {
            (self.tokens[slot], self.steps[slot]) = ((FIRST_MATCH + neighbour * LENGTHS + full) as u16, 64);
            return;
        }
        let neighbours =
            if DEPTH == 1 { CLOSE_NEIGHBOURS } else { self.neighbours.clamp(MAX_NEIGHBOURS - 1, MAX_NEIGHBOURS) };
        for neighbour in CLOSE_NEIGHBOURS..neighbours {
            self.compare(simd, bytes, start, neighbour, &mut words);
        }

        let (stops, splat) = (unequal_pixels(simd, &words), |byte: usize| u8x64::splat(simd, byte as u8));
        let (mut ends, mut pages) = (run_ends(simd, stops[0] | barred[0]), splat(FIRST_MATCH / LENGTHS));
        for neighbour in 1..neighbours {
            let theirs = run_ends(simd, stops[neighbour] | barred[neighbour]);
            pages = theirs.simd_gt(ends).select(splat(FIRST_MATCH / LENGTHS + neighbour), pages);
            ends = ends.max(theirs);
        }
        let places = u8x64::from_slice(simd, &PLACES);
        let is_match = (ends - places).simd_ge(splat(SHORTEST_MATCH.div_ceil(DEPTH)));
        let next = is_match.select(ends, places + 1);
        (next.simd_ge(splat(pixels)).select(splat(64), next) - places).store_slice(&mut self.steps[slot..slot + 64]);

        let pages = is_match.select(pages, splat(0)).widen();
        let entries = is_match.select(ends - places, u8x64::from_slice(simd, &own[..64])).widen();
        let token = |page: u16x32<S>, entry| page * LENGTHS as u16 + entry;
        token(pages.0, entries.0).store_slice(&mut self.tokens[slot..slot + 32]);
        token(pages.1, entries.1).store_slice(&mut self.tokens[slot + 32..slot + 64]);
    }

    /// Notes in `words` where the segment at `start` differs from a neighbour. Returns zero if it does nowhere.
    #[inline(always)]
    fn compare<S: Simd, const DEPTH: usize>(
        &self,
        simd: S,
        bytes: &[u8],
        start: usize,
        neighbour: usize,
        words: &mut [[u64; 8]; DEPTH],
    ) -> u64 {
        let unequal = match start.checked_sub(self.distances[neighbour]) {
            Some(there) => unequal_words::<S, DEPTH>(simd, &bytes[start..], &bytes[there..]),
            None => [u64::MAX; DEPTH],
        };
        words.iter_mut().zip(unequal).for_each(|(lanes, word)| lanes[neighbour] = word);
        unequal.iter().fold(0, |any, word| any | word)
    }

    /// Visits each token of the parsed segments in `slots`, with its place and the bytes of an RGB pixel there.
    #[inline(always)]
    fn walk(&self, bytes: &[u8], depth: usize, slots: Range<usize>, mut visit: impl FnMut(usize, usize, [usize; 3])) {
        let (tokens, steps, mut at) = (&*self.tokens, &*self.steps, slots.start * 64);
        while at < slots.end.min(BATCH) * 64 {
            let pixel = if depth == 3 { &bytes[(at - at / 64) * 3..][..3] } else { &[0; 3] };
            visit(tokens[at].into(), at, [pixel[0].into(), pixel[1].into(), pixel[2].into()]);
            at += usize::from(steps[at]);
        }
    }

    /// Writes the segments in `slots` of a batch whose pixels start `bytes`. Notes where each one's bits end.
    #[inline(always)]
    pub fn write<const DEPTH: usize>(
        &self,
        codes: &Codes,
        writer: &mut BitWriter,
        bytes: &[u8],
        slots: Range<usize>,
        ends: &mut [usize; BATCH],
    ) {
        let codes = &*codes.tokens;
        self.walk(
            bytes,
            DEPTH,
            slots,
            #[inline(always)]
            |token, at, [red, green, blue]| {
                let mut bits = codes[token % codes.len()];
                if DEPTH == 3 {
                    // A literal is three codes. Which kind comes next cannot be predicted, so both are made.
                    bits = select_unpredictable(
                        token < FIRST_MATCH,
                        codes[red].then(codes[green]).then(codes[blue]),
                        bits,
                    );
                }
                writer.write(bits);
                ends[at / 64] = writer.position;
            },
        );
    }

    /// Counts what [`write`](Self::write) would write.
    pub fn count(&self, bytes: &[u8], depth: usize, slots: Range<usize>, tally: &mut Tally) {
        self.walk(bytes, depth, slots, |token, _, channels| match depth {
            3 if token < FIRST_MATCH => channels.into_iter().for_each(|byte| tally[byte] += 1),
            _ => tally[token] += 1,
        });
    }
}

const PLACES: [u8; 64] = {
    let (mut places, mut place) = ([0; 64], 0);
    while place < 64 {
        places[place] = place as u8;
        place += 1;
    }
    places
};

/// For each pixel, the place of the first of `stops` at or after it, or 64.
#[inline(always)]
fn run_ends<S: Simd>(simd: S, stops: u64) -> u8x64<S> {
    let mut ends = mask8x64::from_bitmask(simd, stops).select(u8x64::from_slice(simd, &PLACES), u8x64::splat(simd, 64));
    ends = ends.min(ends.shift_elements_left::<1>(64));
    ends = ends.min(ends.shift_elements_left::<2>(64));
    ends = ends.min(ends.shift_elements_left::<4>(64));
    ends = ends.min(ends.shift_elements_left::<8>(64));
    ends = ends.min(ends.shift_elements_left::<16>(64));
    ends.min(ends.shift_elements_left::<32>(64))
}
