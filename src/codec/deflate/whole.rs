//! A zlib stream of one whole RGB picture, for files that are kept.
//!
//! It is zlib's own search, through chains of earlier places with the same hash, but by the pixel where zlib goes by
//! the byte. With a third as many places to try, it comes near zlib's best level in the time of a middling one.

use super::{
    bits::{BitWriter, Bits, OVERSHOOT},
    huffman,
    keys::{first_word, mix},
    symbols::{
        DISTANCE_SYMBOLS, END_OF_BLOCK, LITERAL_AND_LENGTH_SYMBOLS, LONGEST_MATCH_BYTES, WINDOW, distance_code,
        distance_symbol, length_symbol, write_header,
    },
};
use crate::system::memory;
use image::RgbImage;

const PIXEL: usize = 3;
const HASH_BITS: u32 = 15;
/// The most places that are tried for one match. Twice as many would save about a hundredth of the bytes.
const CHAIN: usize = 16;
/// Roughly the bits that spelling out a byte takes, against which a match's extra bits are weighed.
const BITS_PER_BYTE: usize = 3;
/// After a match shorter than this, the next pixel is tried too, and wins if its match is better by a literal.
const GOOD_MATCH_BYTES: usize = 8 * PIXEL;
const LONGEST_CODE: u32 = 15;

#[derive(Clone, Copy)]
enum PixelToken {
    Literal(u8),
    Match { bytes: u16, distance: u16 },
}

#[derive(Clone, Copy, Default)]
struct Match {
    bytes: usize,
    distance: usize,
    /// The bits that it saves, roughly.
    worth: usize,
}

pub(in crate::codec) fn compress(image: &RgbImage) -> Vec<u8> {
    let row_bytes = image.width() as usize * PIXEL + 1;
    let length = row_bytes * image.height() as usize;
    // The rows, a token for each byte at worst, and the stream.
    memory::expect(length * (2 + size_of::<PixelToken>()));
    let mut rows = Vec::with_capacity(length + OVERSHOOT);
    for row in image.chunks_exact(row_bytes - 1) {
        rows.push(0);
        rows.extend_from_slice(row);
    }
    let checksum = zlib_rs::adler32::adler32(1, &rows);
    rows.resize(length + OVERSHOOT, 0);

    let mut finder = Finder::new(&rows, row_bytes);
    let mut tokens = Vec::new();
    for start in (0..length).step_by(row_bytes) {
        tokens.push(PixelToken::Literal(0));
        finder.parse_row(start + 1, start + row_bytes, &mut tokens);
    }
    let mut stream = write(&tokens);
    stream.extend(checksum.to_be_bytes());
    stream
}

struct Finder<'a> {
    rows: &'a [u8],
    row_bytes: usize,
    /// By hash, the last place at which a pixel was seen, and the last for a pair of pixels. Zero is none.
    last_pixel: Vec<u32>,
    last_pair: Vec<u32>,
    /// For each place in the window, the one before it with the same hash of a pair.
    earlier: Vec<u32>,
}

impl<'a> Finder<'a> {
    fn new(rows: &'a [u8], row_bytes: usize) -> Self {
        let table = vec![0; 1 << HASH_BITS];
        Self { rows, row_bytes, last_pixel: table.clone(), last_pair: table, earlier: vec![0; WINDOW] }
    }

    fn parse_row(&mut self, mut at: usize, end: usize, tokens: &mut Vec<PixelToken>) {
        let mut ahead = None;
        while at < end {
            let best = ahead.take().unwrap_or_else(|| self.best_match(at, end));
            self.remember(at);
            if (1..GOOD_MATCH_BYTES).contains(&best.bytes) && at + PIXEL < end {
                ahead = Some(self.best_match(at + PIXEL, end));
                ahead.take_if(|next| next.worth <= best.worth + 4 * PIXEL * BITS_PER_BYTE);
            }
            if best.bytes == 0 || ahead.is_some() {
                tokens.extend(self.rows[at..at + PIXEL].iter().map(|&byte| PixelToken::Literal(byte)));
                at += PIXEL;
                continue;
            }
            tokens.push(PixelToken::Match { bytes: best.bytes as u16, distance: best.distance as u16 });
            // The inside of a run of one colour would only crowd the chains.
            let from = if best.distance == PIXEL { best.bytes.saturating_sub(2 * PIXEL).max(PIXEL) } else { PIXEL };
            (from..best.bytes).step_by(PIXEL).for_each(|inside| self.remember_unless_in_a_run(at + inside));
            at += best.bytes;
        }
    }

    fn hashes(&self, at: usize) -> [usize; 2] {
        let word = first_word(&self.rows[at..]);
        [1, 2].map(|pixels| (mix(0, word << (64 - 8 * PIXEL * pixels)) >> (64 - HASH_BITS)) as usize)
    }

    fn remember(&mut self, at: usize) {
        let [pixel, pair] = self.hashes(at);
        self.last_pixel[pixel] = at as u32;
        self.earlier[at % WINDOW] = std::mem::replace(&mut self.last_pair[pair], at as u32);
    }

    fn remember_unless_in_a_run(&mut self, at: usize) {
        if first_word(&self.rows[at..]) != first_word(&self.rows[at - PIXEL..]) {
            self.remember(at);
        }
    }

    fn best_match(&self, at: usize, end: usize) -> Match {
        let most = (end - at).min(LONGEST_MATCH_BYTES);
        let [pixel, pair] = self.hashes(at);
        let mut best = Match::default();
        for distance in [PIXEL, at - self.last_pixel[pixel] as usize, self.row_bytes] {
            if distance < at && distance <= WINDOW {
                self.improve(&mut best, at, distance, most);
            }
        }
        let mut there = self.last_pair[pair] as usize;
        for _ in 0..CHAIN {
            if there == 0 || at - there > WINDOW || best.bytes == most {
                break;
            }
            self.improve(&mut best, at, at - there, most);
            there = self.earlier[there % WINDOW] as usize;
        }
        best
    }

    #[inline(always)]
    fn improve(&self, best: &mut Match, at: usize, distance: usize, most: usize) {
        let differences =
            |bytes: usize| first_word(&self.rows[at + bytes..]) ^ first_word(&self.rows[at + bytes - distance..]);
        // Most places fail on the last pixel of the best match so far.
        if differences(best.bytes.saturating_sub(PIXEL)) as u32 & 0xff_ffff != 0 {
            return;
        }
        let mut bytes = 0;
        while bytes < most && differences(bytes) == 0 {
            bytes += 8;
        }
        let bytes = (bytes + differences(bytes).trailing_zeros() as usize / 8).min(most) / PIXEL * PIXEL;
        let worth = (bytes * BITS_PER_BYTE + 8).saturating_sub(distance.ilog2() as usize);
        if bytes > 0 && worth > best.worth {
            *best = Match { bytes, distance, worth };
        }
    }
}

/// The stream, but for its checksum.
fn write(tokens: &[PixelToken]) -> Vec<u8> {
    let mut weights = [0; LITERAL_AND_LENGTH_SYMBOLS];
    let mut distance_weights = [0; DISTANCE_SYMBOLS];
    weights[END_OF_BLOCK] = 1;
    for &token in tokens {
        match token {
            PixelToken::Literal(byte) => weights[usize::from(byte)] += 1,
            PixelToken::Match { bytes, distance } => {
                weights[length_symbol(bytes.into()).0] += 1;
                distance_weights[distance_symbol(distance.into()).0] += 1;
            }
        }
    }
    let literals = huffman::code(&weights, LONGEST_CODE);
    let distances = distance_code(distance_weights, LONGEST_CODE);
    let bits_of = |token| match token {
        PixelToken::Literal(byte) => literals[usize::from(byte)],
        PixelToken::Match { bytes, distance } => {
            let length = length_symbol(bytes.into());
            let distance = distance_symbol(distance.into());
            literals[length.0].then(length.1).then(distances[distance.0]).then(distance.1)
        }
    };

    let bits: usize = tokens.iter().map(|&token| Bits::count(bits_of(token)) as usize).sum();
    let mut stream = vec![0; huffman::HEADER_BYTES + bits / 8 + OVERSHOOT];
    let mut writer = BitWriter::resume(&mut stream, 0);
    write_header(&mut writer, &literals, &distances);
    tokens.iter().for_each(|&token| writer.write(bits_of(token)));
    writer.write(literals[END_OF_BLOCK]);
    let end = writer.position.div_ceil(8);
    stream.truncate(end);
    stream
}
