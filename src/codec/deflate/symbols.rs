//! Deflate's alphabets and limits (RFC 1951, 3.2.5), and the start of a zlib stream.

use super::{
    bits::{BitWriter, Bits},
    huffman,
};

/// How far back a match may reach, in bytes.
pub(super) const WINDOW: usize = 32_768;
pub(super) const SHORTEST_MATCH_BYTES: usize = 3;
pub(super) const LONGEST_MATCH_BYTES: usize = 258;
pub(super) const END_OF_BLOCK: usize = 256;
pub(super) const LITERAL_AND_LENGTH_SYMBOLS: usize = 286;
pub(super) const DISTANCE_SYMBOLS: usize = 30;

/// The symbol for a length, and the bits that follow it.
pub(super) fn length_symbol(bytes: usize) -> (usize, Bits) {
    if bytes == LONGEST_MATCH_BYTES {
        return (LITERAL_AND_LENGTH_SYMBOLS - 1, Bits::default());
    }
    let (symbol, extra) = split(bytes - SHORTEST_MATCH_BYTES, 2);
    (END_OF_BLOCK + 1 + symbol, extra)
}

/// The symbol for a distance, and the bits that follow it.
pub(super) fn distance_symbol(bytes: usize) -> (usize, Bits) {
    split(bytes - 1, 1)
}

/// A symbol names the highest bit of `value` and the `precision` bits after it; the rest are sent as they are.
fn split(value: usize, precision: u32) -> (usize, Bits) {
    let extra = value.max(1).ilog2().saturating_sub(precision);
    (((extra as usize) << precision) + (value >> extra), Bits::new(value as u64 & !(u64::MAX << extra), extra))
}

pub(super) fn distance_code(mut weights: [u32; DISTANCE_SYMBOLS], max_bits: u32) -> Vec<Bits> {
    // A code needs two symbols, even in a picture too small to have two distances.
    if weights.iter().filter(|&&weight| weight > 0).count() < 2 {
        weights[..2].iter_mut().for_each(|weight| *weight += 1);
    }
    huffman::code(&weights, max_bits)
}

/// Starts a stream of one block.
pub(super) fn write_header(writer: &mut BitWriter, literals: &[Bits], distances: &[Bits]) {
    let deflate_with_full_window = Bits::new(0x78, 8);
    let fastest_and_check_bits = Bits::new(0x01, 8);
    writer.write(deflate_with_full_window.then(fastest_and_check_bits));
    huffman::write_block_header(writer, literals, distances);
}
