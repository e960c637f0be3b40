//! The things that a segment can say, and the bits for each.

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

/// The number of a place that a match copies from. The fixed neighbours come first, and then the repeats.
pub(super) type MatchSource = u8;
pub(super) const FIRST_REPEAT: usize = MAX_FIXED;
pub(super) const SOURCES: usize = 256;
const LITERALS: usize = 256;

/// A place in a table whose rows have an entry for each length. The literals take the first rows, each by its index or,
/// for RGB, by its place in the segment. Then comes a row for each [`MatchSource`].
#[derive(Clone, Copy)]
pub(super) struct Token(pub u16);

impl Token {
    pub const ROW_BITS: u32 = MAX_SEGMENT.ilog2();

    #[inline(always)]
    pub const fn row_of(source: MatchSource) -> u8 {
        source + (LITERALS / MAX_SEGMENT) as u8
    }

    #[inline(always)]
    pub fn of_match(source: MatchSource, pixels: usize) -> Self {
        Self((usize::from(Self::row_of(source)) * MAX_SEGMENT + pixels - 1) as u16)
    }
}

/// With these limits any token fits one [`Bits`].
const LONGEST_LITERAL_CODE: u32 = 13;
const LONGEST_DISTANCE_CODE: u32 = 10;
/// More than any segment takes: 42 bits for each pixel, and a filter byte.
pub(super) const MAX_SEGMENT_BYTES: usize = 6 * MAX_SEGMENT;

/// In pixels.
pub(super) const fn shortest_match(pixel_bytes: usize) -> usize {
    SHORTEST_MATCH_BYTES.div_ceil(pixel_bytes)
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
        tally.sources[..FIRST_REPEAT].fill(1200);
        tally.sources[FIRST_REPEAT..].fill(4);
        tally
    }

    /// Counts a token of a segment that has these `pixels`, of this many bytes each.
    pub fn count(&mut self, token: Token, pixels: &[u8], pixel_bytes: usize) {
        match usize::from(token.0) {
            entry @ LITERALS.. => {
                self.sources[(entry - LITERALS) / MAX_SEGMENT] += 1;
                self.lengths[entry % MAX_SEGMENT + 1] += 1;
            }
            index if pixel_bytes == 1 => self.literals[index] += 1,
            place => pixels[3 * place..][..3].iter().for_each(|&byte| self.literals[usize::from(byte)] += 1),
        }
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
    /// The [`Bits`] of each token. As plain words, those that are never used take no memory.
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

        let mut tokens = vec![0; 1 << u16::BITS];
        tokens.iter_mut().zip(&literal_code[..LITERALS]).for_each(|(token, literal)| *token = literal.0);
        for pixels in lengths {
            let (symbol, extra) = length_symbol(pixels * pixel_bytes);
            let length = literal_code[symbol].then(extra);
            for &(source, (symbol, extra)) in &distances {
                tokens[usize::from(Token::of_match(source, pixels).0)] =
                    length.then(distance_code[symbol]).then(extra).0;
            }
        }
        let tokens = tokens.try_into().expect("there is a place for each token");
        Self { tokens, end_of_block: literal_code[END_OF_BLOCK], literal_code, distance_code }
    }

    #[inline(always)]
    pub fn of(&self, token: Token) -> Bits {
        Bits(self.tokens[usize::from(token.0)])
    }

    /// Has the literal tokens stand for those RGB `pixels` of a segment that have a bit in `literals`.
    #[inline(always)]
    pub fn spell(&mut self, literals: u64, pixels: &[u8]) {
        let pixels = &pixels.as_chunks::<3>().0[..MAX_SEGMENT];
        let codes = &self.literal_code[..LITERALS];
        for place in ones(literals) {
            let code = |channel: usize| codes[usize::from(pixels[place][channel])];
            self.tokens[place] = code(0).then(code(1)).then(code(2)).0;
        }
    }

    /// The byte that starts each row.
    pub fn no_filter(&self) -> Bits {
        self.literal_code[0]
    }

    pub fn write_header(&self, writer: &mut BitWriter) {
        write_header(writer, &self.literal_code, &self.distance_code);
    }
}
