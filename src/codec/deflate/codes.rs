//! Where a segment may copy from, and the bits for each thing that it can say.
//!
//! The Huffman code comes from the picture's shape and never from its pixels, so that bits stay valid from frame to
//! frame. The weights are rounded from counts over pixel art and smooth art, both with tiled backdrops.

use super::{
    bits::{BitWriter, Bits},
    huffman,
};
use crate::raster::{Surface, pixels_per_word};

/// How far back a match may reach, in bytes.
const WINDOW: usize = 32_768;
const SHORTEST_MATCH: usize = 3;
const END_OF_BLOCK: usize = 256;
pub(super) const MAX_NEIGHBOURS: usize = 6;

/// A place to copy from, counted back from the pixel being written.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub left: i32,
    pub up: i32,
    weight: u32,
}

/// How many neighbours are worth trying. A palette makes literals cheap, and so needs fewer.
pub(super) const fn neighbour_count(depth: usize) -> usize {
    if depth == 1 { 3 } else { MAX_NEIGHBOURS }
}

/// Where the matches from the first neighbour start among the tokens.
pub(super) const FIRST_MATCH: usize = 256;
/// Room among the tokens for one neighbour's lengths.
pub(super) const LENGTHS: usize = 128;

pub(super) struct Codes {
    /// The row above comes first, then the tile to the left. One that is out of the window is `None`.
    pub neighbours: [Option<Neighbour>; MAX_NEIGHBOURS],
    /// The literals, then the matches by neighbour and by length in pixels.
    pub tokens: Box<[Bits; FIRST_MATCH + MAX_NEIGHBOURS * LENGTHS]>,
    pub end_of_block: Bits,
    literal_code: Vec<Bits>,
    distance_code: Vec<Bits>,
}

impl Codes {
    pub fn new(canvas: &Surface, tile_width: Option<u32>) -> Self {
        let (depth, row_bytes) = (canvas.format().depth(), canvas.stride() + 1);
        let tile = tile_width.filter(|&width| width > 2).unwrap_or(16) as i32;
        let distance = |neighbour: &Neighbour| {
            (neighbour.up as usize * row_bytes).wrapping_add_signed(neighbour.left as isize * depth as isize)
        };
        let all = [(0, 1, 8), (tile, 0, 4), (1, 0, 4), (1, 1, 1), (-1, 1, 1), (2, 0, 1)];
        let mut neighbours = all.map(|(left, up, weight)| {
            Some(Neighbour { left, up, weight }).filter(|near| distance(near) <= WINDOW)
        });
        neighbours[neighbour_count(depth)..].fill(None);

        let segment = pixels_per_word(depth);
        let lengths = SHORTEST_MATCH.div_ceil(depth)..=segment;
        let colors = canvas.format().palette.as_ref().map_or(256, |palette| palette.colors().count());
        let mut weights = vec![0; 286];
        weights[..colors].fill(if depth == 1 { 12_000 / colors as u32 } else { 100 });
        weights[END_OF_BLOCK] = 1;
        for pixels in lengths.clone() {
            weights[length_symbol(pixels * depth).0] +=
                if pixels == segment { 4000 } else { 5000 / (pixels as u32 + 1) };
        }
        let mut distance_weights = vec![0; 30];
        neighbours
            .iter()
            .flatten()
            .for_each(|near| distance_weights[distance_symbol(distance(near)).0] += near.weight);
        let (literal_code, distance_code) =
            (huffman::code(&weights, 12), huffman::code(&distance_weights, 7));

        let mut tokens = Box::new([Bits::default(); _]);
        let (literals, matches) = tokens.split_at_mut(FIRST_MATCH);
        literals.copy_from_slice(&literal_code[..FIRST_MATCH]);
        for (by_length, near) in
            matches.chunks_mut(LENGTHS).zip(neighbours).filter_map(|(row, near)| Some((row, near?)))
        {
            let (symbol, extra) = distance_symbol(distance(&near));
            let distance = distance_code[symbol].then(extra);
            for pixels in lengths.clone() {
                let (symbol, extra) = length_symbol(pixels * depth);
                by_length[pixels] = literal_code[symbol].then(extra).then(distance);
            }
        }
        Self { neighbours, tokens, end_of_block: literal_code[END_OF_BLOCK], literal_code, distance_code }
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
    (
        ((extra as usize) << precision) + (value >> extra),
        Bits::new(value as u64 & !(u64::MAX << extra), extra),
    )
}
