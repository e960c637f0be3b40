//! The Adler-32 of a picture's rows, patched where they change.
//!
//! Both of its sums are linear. A block of bytes adds its own first sum to the first, and to the second its own
//! second sum plus its first sum once for each byte that follows it. Filter bytes are zero, and only take up room.

use simd_adler32::Adler32;

const MODULUS: u64 = 65_521;
/// Roughly the least that shares a checksum. Less would spend more on calls than it saves in bytes.
const BLOCK_BYTES: usize = 512;

pub(super) struct PatchedAdler {
    /// Starts from sums of zero.
    blank: Adler32,
    /// A power of two.
    block_segments: usize,
    block_bytes: usize,
    blocks_in_row: usize,
    /// What each block adds to the two sums.
    shares: Vec<[u32; 2]>,
    sums: [u64; 2],
    length: usize,
}

impl PatchedAdler {
    /// The checksum of rows of zeros.
    pub fn new(row_bytes: usize, rows: usize, segment_bytes: usize) -> Self {
        let block_segments = BLOCK_BYTES.div_ceil(segment_bytes).next_power_of_two();
        let (block_bytes, length) = (block_segments * segment_bytes, (row_bytes + 1) * rows);
        let blocks_in_row = row_bytes.div_ceil(block_bytes);
        let (blank, shares) = (Adler32::from_checksum(0), vec![[0; 2]; blocks_in_row * rows]);
        Self { blank, block_segments, block_bytes, blocks_in_row, shares, sums: [1, length as u64], length }
    }

    /// Takes in the `stale` segments of row `y`, counted from the one at `column`, which starts a block.
    pub fn patch(&mut self, y: usize, row: &[u8], column: usize, mut stale: u64) {
        while stale != 0 {
            let skipped = stale.trailing_zeros() as usize & !(self.block_segments - 1);
            stale &= u64::MAX << skipped << self.block_segments;
            let block = (column + skipped) >> self.block_segments.ilog2();
            let end = row.len().min((block + 1) * self.block_bytes);
            let mut own = self.blank.clone();
            own.write(&row[block * self.block_bytes..end]);

            let following = (self.length - (y * (row.len() + 1) + 1 + end)) as u64 % MODULUS;
            let (first, second) = (own.finish() & 0xffff, own.finish() >> 16);
            let share = [first, second + first * following as u32];
            let old = std::mem::replace(&mut self.shares[y * self.blocks_in_row + block], share);
            self.sums = [0, 1].map(|sum| self.sums[sum] + u64::from(share[sum]) - u64::from(old[sum]));
        }
    }

    pub fn value(&self) -> u32 {
        let [first, second] = self.sums.map(|sum| (sum % MODULUS) as u32);
        second << 16 | first
    }
}
