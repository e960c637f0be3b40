//! The things that a segment can say, and the bits for each.
//!
//! A *token* is a literal byte, or else a match: a [`MatchSource`] and a length in pixels.

use super::{
    bits::{BitWriter, Bits},
    grid::{MAX_SEGMENT, SegmentGrid, ones},
    huffman,
    neighbours::{MAX_FIXED, Neighbour},
    symbols::{
        DISTANCE_SYMBOLS, END_OF_BLOCK, LITERAL_AND_LENGTH_SYMBOLS, SHORTEST_MATCH_BYTES, distance_code,
        distance_symbol, length_symbol, write_header,
    },
};
use crate::raster::Surface;

/// The number of a place that a match copies from.
pub(super) type MatchSource = u8;
const SOURCES: usize = 256;
const TOKENS: usize = SOURCES * MAX_SEGMENT;

/// Tokens below this are literals.
pub(super) const LITERALS: usize = 256;
/// Each source has a token for each length, so the lowest numbers would clash with the literals.
pub(super) const FIRST_FIXED: usize = LITERALS / MAX_SEGMENT;
pub(super) const FIRST_REPEAT: usize = FIRST_FIXED + MAX_FIXED;

/// With these limits any token fits one [`Bits`].
const LONGEST_LITERAL_CODE: u32 = 13;
const LONGEST_DISTANCE_CODE: u32 = 10;
/// More than any segment takes: 42 bits for each pixel, and a filter byte.
pub(super) const MAX_SEGMENT_BYTES: usize = 6 * MAX_SEGMENT;

/// In pixels.
pub(super) const fn shortest_match(pixel_bytes: usize) -> usize {
    SHORTEST_MATCH_BYTES.div_ceil(pixel_bytes)
}

#[inline(always)]
pub(super) fn match_token(source: MatchSource, pixels: usize) -> u16 {
    (usize::from(source) * MAX_SEGMENT + pixels - 1) as u16
}

/// How often each part of a token comes.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub literals: [u32; LITERALS],
    pub lengths: [u32; MAX_SEGMENT + 1],
    pub sources: [u32; SOURCES],
}

impl Tally {
    pub const EMPTY: Self = Self { literals: [0; _], lengths: [0; _], sources: [0; _] };

    /// A count for all that can come in a picture like `canvas`, rounded from pixel art and smooth art on tiles.
    pub fn usual(canvas: &Surface, grid: &SegmentGrid) -> Self {
        let mut tally = Self::EMPTY;
        match &canvas.format().palette {
            Some(palette) => tally.literals[..palette.len()].fill(5000 / palette.len() as u32),
            None => tally.literals.fill(40),
        }
        for pixels in shortest_match(canvas.format().pixel_bytes())..grid.segment {
            tally.lengths[pixels] = 1500 / (pixels as u32 + 1);
        }
        tally.lengths[grid.segment] = 1500;
        tally.sources[FIRST_FIXED..FIRST_REPEAT].fill(1200);
        tally.sources[FIRST_REPEAT..].fill(4);
        tally
    }

    /// How many literals and matches it has counted.
    pub fn symbols(&self) -> u32 {
        self.literals.iter().chain(&self.lengths).sum()
    }

    pub fn add(&mut self, other: &Self, weight: u32) {
        let mine = self.literals.iter_mut().chain(&mut self.lengths).chain(&mut self.sources);
        let theirs = other.literals.iter().chain(&other.lengths).chain(&other.sources);
        mine.zip(theirs).for_each(|(mine, theirs)| *mine += weight * theirs);
    }
}

pub(super) struct Codes {
    /// The [`Bits`] of each token. After those comes a place for each pixel of a row, which [`spell`](Self::spell)
    /// fills. As plain words, those that are never used take no memory.
    tokens: Box<[u64; 1 << u16::BITS]>,
    pub end_of_block: Bits,
    literal_code: Vec<Bits>,
    distance_code: Vec<Bits>,
}

impl Codes {
    /// For matches from any of `sources`, in a picture of the size and format of `canvas`.
    pub fn new(canvas: &Surface, sources: impl Iterator<Item = (Neighbour, MatchSource)>, tally: &Tally) -> Self {
        let pixel_bytes = canvas.format().pixel_bytes();
        let lengths = shortest_match(pixel_bytes)..=MAX_SEGMENT;
        let distances: Vec<_> =
            sources.filter_map(|(place, source)| Some((source, distance_symbol(place.distance(canvas)?)))).collect();

        let mut weights = tally.literals.to_vec();
        weights.resize(LITERAL_AND_LENGTH_SYMBOLS, 0);
        weights[END_OF_BLOCK] = 1;
        lengths.clone().for_each(|pixels| weights[length_symbol(pixels * pixel_bytes).0] += tally.lengths[pixels]);
        let literal_code = huffman::code(&weights, LONGEST_LITERAL_CODE);

        let mut weights = [0; DISTANCE_SYMBOLS];
        distances.iter().for_each(|&(source, (symbol, _))| weights[symbol] += tally.sources[usize::from(source)]);
        let distance_code = distance_code(weights, LONGEST_DISTANCE_CODE);

        let mut length_bits = [Bits::default(); MAX_SEGMENT];
        for pixels in lengths {
            let (symbol, extra) = length_symbol(pixels * pixel_bytes);
            length_bits[pixels - 1] = literal_code[symbol].then(extra);
        }
        let mut tokens = vec![0; 1 << u16::BITS];
        tokens[..LITERALS].iter_mut().zip(&literal_code).for_each(|(token, literal)| *token = literal.0);
        for (source, (symbol, extra)) in distances {
            let distance = distance_code[symbol].then(extra);
            let by_length = &mut tokens[usize::from(match_token(source, 1))..];
            by_length.iter_mut().zip(length_bits).for_each(|(token, length)| *token = length.then(distance).0);
        }
        let tokens = tokens.try_into().expect("there is a place for each token");
        Self { tokens, end_of_block: literal_code[END_OF_BLOCK], literal_code, distance_code }
    }

    #[inline(always)]
    pub fn by_token(&self) -> impl Fn(u16) -> Bits {
        let tokens = &*self.tokens;
        |token| Bits(tokens[usize::from(token)])
    }

    /// Gives a token to each RGB pixel that has a bit in `literals`, in the segment that starts at `x`. The token
    /// stands for its three bytes until another pixel at that place in a row is spelt.
    #[inline(always)]
    pub fn spell(&mut self, x: usize, literals: u64, pixels: &[[u8; 3]], tokens: &mut [u16]) {
        let (codes, spelt) = self.tokens.split_at_mut(TOKENS + x);
        let codes = &codes[..LITERALS];
        let spelt = &mut spelt[..MAX_SEGMENT];
        let pixels = &pixels[..MAX_SEGMENT];
        let tokens = &mut tokens[..MAX_SEGMENT];
        for pixel in ones(literals) {
            let code = |channel: usize| Bits(codes[usize::from(pixels[pixel][channel])]);
            spelt[pixel] = code(0).then(code(1)).then(code(2)).0;
            tokens[pixel] = (TOKENS + x + pixel) as u16;
        }
    }

    /// The byte that starts each row.
    pub fn no_filter(&self) -> Bits {
        Bits(self.tokens[0])
    }

    pub fn write_header(&self, writer: &mut BitWriter) {
        write_header(writer, &self.literal_code, &self.distance_code);
    }
}
