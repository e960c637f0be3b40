//! The things that a segment can say, and the bits for each.

use super::{
    bits::{BitWriter, Bits},
    huffman,
    neighbours::{CLOSE_NEIGHBOURS, MAX_NEIGHBOURS, Neighbours},
};
use crate::raster::{Surface, pixels_per_word};
use std::ops::RangeInclusive;

/// In bytes.
pub(super) const SHORTEST_MATCH: usize = 3;
const END_OF_BLOCK: usize = 256;

/// A token below this is a literal byte. From here on come the matches, by neighbour and then by length in pixels.
pub(super) const FIRST_MATCH: usize = 256;
/// Room among the tokens for one neighbour's lengths.
pub(super) const LENGTHS: usize = 128;
const TOKENS: usize = FIRST_MATCH + MAX_NEIGHBOURS * LENGTHS;

/// How often each token comes.
pub(super) type Tally = [u32; TOKENS];

fn match_lengths(depth: usize) -> RangeInclusive<usize> {
    SHORTEST_MATCH.div_ceil(depth)..=pixels_per_word(depth)
}

/// A count for every token that can come in a picture like `canvas`, rounded from pixel art and smooth art on tiles.
pub(super) fn usual_tally(canvas: &Surface) -> Box<Tally> {
    let (mut tally, depth) = (Box::new([0; TOKENS]), canvas.format().depth());
    let colors = canvas.format().palette.as_ref().map_or(256, |palette| palette.colors().count());
    tally[..colors].fill(if depth == 1 { 5000 / colors as u32 } else { 40 });
    for (neighbour, by_length) in tally[FIRST_MATCH..].chunks_mut(LENGTHS).enumerate() {
        let share = if neighbour < CLOSE_NEIGHBOURS { 3 } else { 1 };
        match_lengths(depth).for_each(|pixels| by_length[pixels] = share * 150 / (pixels as u32 + 1));
        by_length[pixels_per_word(depth)] = share * 150;
    }
    tally
}

pub(super) struct Codes {
    pub tokens: Box<[Bits; TOKENS]>,
    pub end_of_block: Bits,
    literal_code: Vec<Bits>,
    distance_code: Vec<Bits>,
}

impl Codes {
    pub fn new(neighbours: &Neighbours, depth: usize, tally: &Tally) -> Self {
        let used =
            || (FIRST_MATCH..).step_by(LENGTHS).zip(neighbours).filter_map(|(first, near)| Some((first, (*near)?)));
        let matches = || {
            used().flat_map(|(first, near)| {
                match_lengths(depth)
                    .map(move |pixels| (first + pixels, length_symbol(pixels * depth), distance_symbol(near.distance)))
            })
        };
        let (mut weights, mut distance_weights) = (tally[..FIRST_MATCH].to_vec(), vec![0; 30]);
        weights.resize(286, 0);
        weights[END_OF_BLOCK] = 1;
        for (token, length, distance) in matches() {
            weights[length.0] += tally[token];
            distance_weights[distance.0] += tally[token];
        }
        // A code needs two symbols, even if the only neighbour within reach is the pixel to the left.
        if distance_weights.iter().filter(|&&weight| weight > 0).count() < 2 {
            distance_weights[29] = 1;
        }
        let (literal_code, distance_code) = (huffman::code(&weights, 12), huffman::code(&distance_weights, 7));

        let mut tokens = Box::new([Bits::default(); TOKENS]);
        tokens[..FIRST_MATCH].copy_from_slice(&literal_code[..FIRST_MATCH]);
        for (token, length, distance) in matches() {
            tokens[token] = literal_code[length.0].then(length.1).then(distance_code[distance.0]).then(distance.1);
        }
        Self { tokens, end_of_block: literal_code[END_OF_BLOCK], literal_code, distance_code }
    }

    /// The byte that starts each row.
    pub fn no_filter(&self) -> Bits {
        self.tokens[0]
    }

    pub fn write_header(&self, writer: &mut BitWriter) {
        let (deflate_with_full_window, fastest_and_check_bits) = (0x78, 0x01);
        writer.write(Bits::new(deflate_with_full_window, 8).then(Bits::new(fastest_and_check_bits, 8)));
        huffman::write_block_header(writer, &self.literal_code, &self.distance_code);
    }
}

/// For a length below 258.
fn length_symbol(bytes: usize) -> (usize, Bits) {
    let (symbol, extra) = split(bytes - SHORTEST_MATCH, 2);
    (END_OF_BLOCK + 1 + symbol, extra)
}

fn distance_symbol(bytes: usize) -> (usize, Bits) {
    split(bytes - 1, 1)
}

/// A symbol names the highest bit of `value` and the `precision` bits after it; the rest are sent as they are.
fn split(value: usize, precision: u32) -> (usize, Bits) {
    let extra = value.max(1).ilog2().saturating_sub(precision);
    (((extra as usize) << precision) + (value >> extra), Bits::new(value as u64 & !(u64::MAX << extra), extra))
}
