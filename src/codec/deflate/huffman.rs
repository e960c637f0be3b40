//! Huffman codes and the header of a block that uses them (RFC 1951, 3.2.2 and 3.2.7).

use super::bits::{BitWriter, Bits};
use std::{cmp::Reverse, collections::BinaryHeap};

/// More than the headers of a stream and its block take.
pub(super) const HEADER_BYTES: usize = 512;

/// The order in which a header lists the lengths of the code that its other lengths are written in.
const LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A code for each symbol that has a weight, of which there are two or more. No code is over `max_bits` long.
pub(super) fn code(weights: &[u32], max_bits: u32) -> Vec<Bits> {
    // Raising the rarest symbols' weights flattens the tree until it fits.
    let mut lengths = (0..32).map(|floor| code_lengths(weights, 1 << floor));
    let lengths = lengths.find(|lengths| lengths.iter().all(|&length| length <= max_bits)).unwrap_or_default();
    let mut symbols: Vec<usize> = (0..weights.len()).filter(|&symbol| lengths[symbol] > 0).collect();
    symbols.sort_by_key(|&symbol| lengths[symbol]);
    // Canonical codes count up from the top of a word, and are sent highest bit first.
    let mut codes = vec![Bits::default(); weights.len()];
    let mut next = 0u64;
    for symbol in symbols {
        codes[symbol] = Bits::new(next.reverse_bits(), lengths[symbol]);
        next = next.wrapping_add(1 << (64 - lengths[symbol]));
    }
    codes
}

fn code_lengths(weights: &[u32], least_weight: u32) -> Vec<u32> {
    let weighed = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0);
    let mut trees: BinaryHeap<_> =
        weighed.map(|(node, &weight)| Reverse((u64::from(weight.max(least_weight)), node))).collect();
    let mut parents = vec![None; weights.len()];
    while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
        (parents[a.1], parents[b.1]) = (Some(parents.len()), Some(parents.len()));
        trees.push(Reverse((a.0 + b.0, parents.len())));
        parents.push(None);
    }
    (0..weights.len()).map(|leaf| std::iter::successors(parents[leaf], |&node| parents[node]).count() as u32).collect()
}

/// Starts the last block of a stream.
pub(super) fn write_block_header(writer: &mut BitWriter, literals: &[Bits], distances: &[Bits]) {
    let lengths = literals.iter().chain(distances).map(|code| code.count() as usize);
    let mut weights = [0; LENGTH_ORDER.len()];
    lengths.clone().for_each(|length| weights[length] += 1);
    let length_code = code(&weights, 7);

    let is_last = (1, 1);
    let is_dynamic = (2, 2);
    let counts = [(literals.len() - 257, 5), (distances.len() - 1, 5), (LENGTH_ORDER.len() - 4, 4)];
    let length_lengths = LENGTH_ORDER.map(|symbol| (length_code[symbol].count() as usize, 3));
    for (value, count) in [is_last, is_dynamic].into_iter().chain(counts).chain(length_lengths) {
        writer.write(Bits::new(value as u64, count));
    }
    lengths.for_each(|length| writer.write(length_code[length]));
}
