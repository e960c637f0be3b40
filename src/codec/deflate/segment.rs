//! Codes one segment of a row.
//!
//! It takes the longest match at each step. Vectors find that match for all the segment's pixels at once, which
//! leaves a loop that only follows links and writes bits.

use super::{
    bits::BitWriter,
    codes::{Codes, FIRST_MATCH, LENGTHS, MAX_NEIGHBOURS, neighbour_count},
};
use crate::raster::{Surface, pixels_per_word, unequal_pixels, unequal_words};
use fearless_simd::{Simd, mask8x64, prelude::*, u8x64};
use std::hint::select_unpredictable;

/// More than any segment takes: 64 pixels of three 12-bit literals, and a filter byte.
pub(super) const MAX_SEGMENT_BYTES: usize = 320;
/// The neighbours that often match a whole segment, which ends the search.
const LIKELY: usize = 2;

pub(super) struct SegmentCoder {
    pub codes: Codes,
    /// How many bytes of the surface lie between a pixel and each neighbour.
    distances: [usize; MAX_NEIGHBOURS],
    columns: Vec<Column>,
}

/// What the segments of one column have in common.
struct Column {
    pixels: usize,
    /// For each neighbour, the pixels that cannot copy from it: those past the end, and those for which it would
    /// wrap round to another row, with a filter byte between.
    barred: [u64; MAX_NEIGHBOURS],
}

impl SegmentCoder {
    pub fn new(codes: Codes, canvas: &Surface) -> Self {
        let (width, depth) = (canvas.size().rect().right, canvas.format().depth());
        let column = |x: i32| {
            let pixels = (pixels_per_word(depth) as i32).min(width - x);
            let from = |pixel: i32| u64::MAX.checked_shl(pixel.max(0) as u32).unwrap_or(0);
            let barred = codes.neighbours.map(|near| {
                near.map_or(u64::MAX, |near| !from(near.left - x) | from(pixels.min(width - x + near.left)))
            });
            Column { pixels: pixels as usize, barred }
        };
        let columns = (0..width).step_by(pixels_per_word(depth)).map(column).collect();
        let distances = codes
            .neighbours
            .map(|near| near.map_or(0, |near| (near.up * width + near.left) as usize * depth));
        Self { codes, distances, columns }
    }

    /// Codes a segment of the row that starts at `row` in the surface's `bytes`.
    #[inline(always)]
    pub fn write<S: Simd, const DEPTH: usize>(
        &self,
        simd: S,
        writer: &mut BitWriter,
        bytes: &[u8],
        row: usize,
        column: usize,
    ) {
        let (tokens, start) = (&*self.codes.tokens, row + column * pixels_per_word(DEPTH) * DEPTH);
        let (Column { pixels: length, barred }, own) =
            (&self.columns[column], &bytes[start..start + 64 * DEPTH]);
        if column == 0 {
            let no_filter = 0;
            writer.write(tokens[no_filter]);
        }
        let mut words = [[0; 8]; DEPTH];
        for neighbour in 0..neighbour_count(DEPTH) {
            let unequal = match start.checked_sub(self.distances[neighbour]) {
                Some(there) => unequal_words::<S, DEPTH>(simd, own, &bytes[there..]),
                None => [u64::MAX; DEPTH],
            };
            if neighbour < LIKELY
                && barred[neighbour].trailing_zeros() as usize == pixels_per_word(DEPTH)
                && unequal == [0; DEPTH]
            {
                return writer.write(tokens[FIRST_MATCH + neighbour * LENGTHS + pixels_per_word(DEPTH)]);
            }
            for part in 0..DEPTH {
                words[part][neighbour] = unequal[part];
            }
        }

        let (stops, places) = (unequal_pixels(simd, &words), u8x64::from_slice(simd, &PLACES));
        let (mut ends, mut sources) = (run_ends(simd, stops[0] | barred[0]), u8x64::splat(simd, 0));
        for neighbour in 1..neighbour_count(DEPTH) {
            let theirs = run_ends(simd, stops[neighbour] | barred[neighbour]);
            sources = theirs.simd_gt(ends).select(u8x64::splat(simd, neighbour as u8), sources);
            ends = ends.max(theirs);
        }
        // A token's number is `FIRST_MATCH + source * LENGTHS + run`, or a literal's byte. These are its two halves.
        let runs = ends - places;
        let is_match = runs.simd_ge(3u8.div_ceil(DEPTH as u8));
        let pages =
            is_match.select(sources + (FIRST_MATCH / LENGTHS) as u8, u8x64::splat(simd, 0)).to_array();
        let entries = is_match.select(runs, u8x64::from_slice(simd, &own[..64])).to_array();
        let links = is_match.select(ends, places + 1).to_array();

        let mut at = 0;
        while at < (*length).min(64) {
            let mut bits =
                tokens[(usize::from(pages[at]) * LENGTHS + usize::from(entries[at])) % tokens.len()];
            if DEPTH == 3 {
                let [red, green, blue] = [0, 1, 2].map(|channel| tokens[usize::from(own[at * 3 + channel])]);
                bits = select_unpredictable(pages[at] > 0, bits, red.then(green).then(blue));
            }
            writer.write(bits);
            at = links[at].into();
        }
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
    let mut ends =
        mask8x64::from_bitmask(simd, stops).select(u8x64::from_slice(simd, &PLACES), u8x64::splat(simd, 64));
    ends = ends.min(ends.shift_elements_left::<1>(64));
    ends = ends.min(ends.shift_elements_left::<2>(64));
    ends = ends.min(ends.shift_elements_left::<4>(64));
    ends = ends.min(ends.shift_elements_left::<8>(64));
    ends = ends.min(ends.shift_elements_left::<16>(64));
    ends.min(ends.shift_elements_left::<32>(64))
}
