//! Finds the pixels in which surfaces of one size and format differ.

use super::{PixelMask, Surface};
use crate::geometry::Rect;
use fearless_simd::{Simd, dispatch, prelude::*, u8x16, u8x32, u8x64, u64x8};
use std::ops::{BitAnd, BitOr, Shr};

/// A bit for each of the first 64 bytes, set where `a` and `b` differ.
#[inline(always)]
fn unequal_bytes<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    u8x64::from_slice(simd, &a[..64]).simd_ne(u8x64::from_slice(simd, &b[..64])).to_bitmask()
}

/// How many pixels of `depth` bytes [`unequal_pixels`] compares.
pub(crate) const fn pixels_per_word(depth: usize) -> usize {
    64 / depth * depth
}

/// The differences between the pixels at the start of `a` and `b`, for [`unequal_pixels`]. It reads `64 * DEPTH` bytes.
#[inline(always)]
pub(crate) fn unequal_words<S: Simd, const DEPTH: usize>(simd: S, a: &[u8], b: &[u8]) -> [u64; DEPTH] {
    let (a, b, mut words) = (&a[..64 * DEPTH], &b[..64 * DEPTH], [0; DEPTH]);
    for (part, word) in words.iter_mut().enumerate() {
        let at = part * pixels_per_word(DEPTH);
        *word = unequal_bytes(simd, &a[at..], &b[at..]) & low_bits(pixels_per_word(DEPTH));
    }
    words
}

/// For up to eight results of [`unequal_words`], one in each lane: a bit for each pixel, set where they differ.
#[inline(always)]
pub(crate) fn unequal_pixels<S: Simd, const DEPTH: usize>(simd: S, words: &[[u64; 8]; DEPTH]) -> [u64; 8] {
    if DEPTH == 1 {
        return words[0];
    }
    let mut pixels = u64x8::splat(simd, 0);
    for (part, bytes) in words.iter().enumerate() {
        pixels |= packed(whole_pixels(u64x8::from_slice(simd, bytes), DEPTH), DEPTH) << (part * (64 / DEPTH)) as u32;
    }
    pixels.to_array()
}

/// One word of bits, or a vector of them.
trait Word: Copy + BitOr<Output = Self> + BitAnd<u64, Output = Self> + Shr<u32, Output = Self> {}

impl<W: Copy + BitOr<Output = W> + BitAnd<u64, Output = W> + Shr<u32, Output = W>> Word for W {}

/// The first bit of each of 21 triples.
const PIXEL_STARTS: u64 = 0x1249_2492_4924_9249;

/// Turns a bit for each byte into one at the first byte of each pixel.
#[inline(always)]
fn whole_pixels<W: Word>(bytes: W, depth: usize) -> W {
    if depth == 1 { bytes } else { (bytes | bytes >> 1 | bytes >> 2) & PIXEL_STARTS }
}

/// Closes the gaps that [`whole_pixels`] leaves, halving their number at each step.
#[inline(always)]
fn packed<W: Word>(mut pixels: W, depth: usize) -> W {
    if depth == 3 {
        pixels = (pixels | pixels >> 2) & 0x10c3_0c30_c30c_30c3;
        pixels = (pixels | pixels >> 4) & 0x100f_00f0_0f00_f00f;
        pixels = (pixels | pixels >> 8) & 0x001f_0000_ff00_00ff;
        pixels = (pixels | pixels >> 16) & 0x001f_0000_0000_ffff;
        pixels = (pixels | pixels >> 32) & 0x1f_ffff;
    }
    pixels
}

#[inline(always)]
fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The most steps across a rect in which changes are located from side to side, too.
const NARROW: usize = 16;

impl Surface {
    /// Copies `rect` from `source`. Returns how many pixels that changed and, if any, a rect around them.
    pub(crate) fn update_from(&mut self, source: &Self, rect: Rect) -> Option<(u64, Rect)> {
        dispatch!(self.format().simd, simd => match (self.format().depth(), self.row_bytes(rect)) {
            // Each arm knows more about the length of a row than the next, and so has a tighter loop.
            (1, length @ ..=16) => self.update_rows::<_, u8x16<_>, 1>(simd, source, rect, length),
            (1, length @ ..=32) => self.update_rows::<_, u8x32<_>, 1>(simd, source, rect, length),
            (1, length) => self.update_rows::<_, u8x64<_>, 1>(simd, source, rect, length),
            (_, length) => self.update_rows::<_, u8x64<_>, 3>(simd, source, rect, length),
        })
    }

    #[inline(always)]
    fn update_rows<S: Simd, V: SimdBase<S, Element = u8>, const DEPTH: usize>(
        &mut self,
        simd: S,
        source: &Self,
        rect: Rect,
        length: usize,
    ) -> Option<(u64, Rect)> {
        let (stride, step) = (self.stride(), V::LEN / DEPTH * DEPTH);
        let last = length.saturating_sub(1) / step * step;
        let last_bytes = V::Mask::from_bitmask(simd, low_bits(length - last));
        let (mut count, mut top, mut bottom) = (0, i32::MAX, 0);
        // For each step along a row, the bytes that differ in any row.
        let mut columns = [0; NARROW];
        let mut start = self.offset(rect.left, rect.top);
        let (target, source) = (&mut self.bytes[..], &source.bytes[..]);
        for y in rect.top..rect.bottom {
            let row = start..start + last + V::LEN;
            let (to, from) = (&mut target[row.clone()], &source[row]);
            start += stride;
            // Much of a large sprite's rect is often as it was, and need not be written or counted.
            if last > 0 && to[..length] == from[..length] {
                continue;
            }
            let (mut at, mut column, mut in_row) = (0, 0, 0);
            let mut old = V::from_slice(simd, &to[..V::LEN]);
            while at < last {
                let new = V::from_slice(simd, &from[at..at + V::LEN]);
                let pixels = whole_pixels(old.simd_ne(new).to_bitmask(), DEPTH);
                in_row += pixels.count_ones();
                columns[column % NARROW] |= pixels;
                // RGB steps overlap by a byte, which must be read before it is written.
                old = V::from_slice(simd, &to[at + step..at + step + V::LEN]);
                new.store_slice(&mut to[at..at + V::LEN]);
                (at, column) = (at + step, column + 1);
            }
            let new = last_bytes.select(V::from_slice(simd, &from[last..]), old);
            let pixels = whole_pixels(old.simd_ne(new).to_bitmask(), DEPTH);
            in_row += pixels.count_ones();
            columns[column % NARROW] |= pixels;
            new.store_slice(&mut to[last..]);

            count += u64::from(in_row);
            top = top.min(if in_row > 0 { y } else { i32::MAX });
            bottom = if in_row > 0 { y + 1 } else { bottom };
        }
        if last >= NARROW * step {
            return (count > 0).then_some((count, Rect { top, bottom, ..rect }));
        }
        let columns = &columns[..=last / step];
        let (first, last) =
            (columns.iter().position(|&bytes| bytes != 0)?, columns.iter().rposition(|&bytes| bytes != 0)?);
        let x = |column: usize, byte: u32| rect.left + ((column * step + byte as usize) / DEPTH) as i32;
        let (left, right) = (x(first, columns[first].trailing_zeros()), x(last, columns[last].ilog2()) + 1);
        Some((count, Rect { left, top, right, bottom }))
    }

    /// Marks the pixels of `rect` that differ from every one of `others`. Returns how many were not yet marked.
    pub(crate) fn mark_differences<const N: usize>(&self, others: [&Self; N], rect: Rect, mask: &mut PixelMask) -> u64 {
        let (length, depth) = (self.row_bytes(rect), self.format().depth());
        let (pixels_per_step, step) = (64 / depth, pixels_per_word(depth));
        let mut marked = 0;
        dispatch!(self.format().simd, simd => for y in rect.top..rect.bottom {
            let (start, mut x, mut at) = (self.offset(rect.left, y), rect.left as usize, 0);
            while at < length {
                let mut pixels = low_bits(step.min(length - at));
                for other in others {
                    let bytes = unequal_bytes(simd, &self.bytes[start + at..], &other.bytes[start + at..]);
                    pixels &= whole_pixels(bytes, depth);
                }
                if pixels != 0 {
                    marked += u64::from(mask.insert(x, y, packed(pixels, depth)));
                }
                x += pixels_per_step;
                at += step;
            }
        });
        marked
    }
}
