//! The Adler-32 of a picture's rows, patched where they change.
//!
//! Both of its sums are linear. A block of bytes adds its own first sum to the first, and to the second its own
//! second sum plus its first sum once for each byte that follows it. Filter bytes are zero, and only take up room.

const MODULUS: u64 = 65_521;

pub(super) struct PatchedAdler {
    /// What each block adds to the two sums.
    shares: Vec<[u32; 2]>,
    sums: [u64; 2],
    length: usize,
}

impl PatchedAdler {
    /// The checksum of `length` zeros.
    pub fn new(length: usize, blocks: usize) -> Self {
        Self { shares: vec![[0; 2]; blocks], sums: [1, length as u64], length }
    }

    /// Notes that `block`, which starts at `offset`, now holds `bytes`.
    #[inline]
    pub fn patch(&mut self, block: usize, offset: usize, bytes: &[u8]) {
        let own = zlib_rs::adler32::adler32(0, bytes);
        let (first, following) = (own & 0xffff, (self.length - offset - bytes.len()) as u64 % MODULUS);
        let share = [first, (own >> 16) + first * following as u32];
        let old = std::mem::replace(&mut self.shares[block], share);
        self.sums = [0, 1].map(|sum| self.sums[sum] + u64::from(share[sum]) - u64::from(old[sum]));
    }

    pub fn value(&self) -> u32 {
        (self.sums[1] % MODULUS << 16 | self.sums[0] % MODULUS) as u32
    }
}
