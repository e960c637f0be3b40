//! Finds the pixels in which surfaces of one size and format differ.

use super::{Index, Pixel, PixelMask, ROWS_AHEAD, Surface, for_format, lanes, prefetch};
use crate::geometry::Rect;
use fearless_simd::{Simd, prelude::*, u8x16, u8x32, u8x64};

/// A bit for each of the first 64 bytes, set where `a` and `b` differ.
#[inline(always)]
fn unequal_bytes<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    u8x64::from_slice(simd, &a[..64]).simd_ne(u8x64::from_slice(simd, &b[..64])).to_bitmask()
}

/// A bit for each of the first 64 pixels, set where `a` and `b` differ.
#[inline(always)]
pub(crate) fn unequal_pixels<S: Simd, P: Pixel>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    if P::IS_INDEX {
        return unequal_bytes(simd, a, b);
    }
    let (a, b) = (&a[..192], &b[..192]);
    unequal_32_triples(simd, a, b) | unequal_32_triples(simd, &a[96..], &b[96..]) << 32
}

/// Each half of a vector deals with 16 pixels, which are three blocks of 16 bytes.
#[inline(always)]
fn unequal_32_triples<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    let first = blocks(simd, a, 0) ^ blocks(simd, b, 0);
    let second = blocks(simd, a, 16) ^ blocks(simd, b, 16);
    let third = blocks(simd, a, 32) ^ blocks(simd, b, 32);
    let differences = channel::<S, 0>(simd, first, second, third)
        | channel::<S, 1>(simd, first, second, third)
        | channel::<S, 2>(simd, first, second, third);
    u64::from(!(differences.simd_eq(0).to_bitmask() as u32))
}

#[inline(always)]
fn blocks<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x32<S> {
    u8x16::from_slice(simd, &bytes[at..at + 16]).combine(u8x16::from_slice(simd, &bytes[at + 48..at + 64]))
}

/// One channel of each pixel, in order. Its bytes fall on other places in each of the three blocks, so they fit in one.
#[inline(always)]
fn channel<S: Simd, const CHANNEL: usize>(simd: S, first: u8x32<S>, second: u8x32<S>, third: u8x32<S>) -> u8x32<S> {
    let in_first = u8x32::from_slice(simd, lanes!(32, |place| (place % 16 % 3) as u8)).simd_eq(CHANNEL as u8);
    let in_second = u8x32::from_slice(simd, lanes!(32, |place| ((place % 16 + 1) % 3) as u8)).simd_eq(CHANNEL as u8);
    let gathered = in_first.select(first, in_second.select(second, third));
    gathered.swizzle_dyn_within_blocks(u8x32::from_slice(simd, lanes!(32, |pixel| ((3 * pixel + CHANNEL) % 16) as u8)))
}

/// How many of the first `pixels` differ between `a` and `b`, which both run on for 64 pixels more.
#[inline(always)]
pub(super) fn count_unequal<S: Simd, P: Pixel>(simd: S, a: &[u8], b: &[u8], pixels: usize) -> u64 {
    let mut count = 0;
    for done in (0..pixels).step_by(64) {
        count += count_in_step::<S, P>(simd, &a[done * P::BYTES..], &b[done * P::BYTES..], 64.min(pixels - done));
    }
    count
}

/// The same for 1 to 64 pixels.
#[inline(always)]
pub(super) fn count_in_step<S: Simd, P: Pixel>(simd: S, a: &[u8], b: &[u8], pixels: usize) -> u64 {
    let unequal = if P::IS_INDEX {
        unequal_bytes(simd, a, b) & low_bits(pixels)
    } else {
        unequal_triples(simd, a, b) & FIRST_TRIPLES[pixels]
    };
    unequal.count_ones().into()
}

/// For each count of pixels, the bits that [`unequal_triples`] gives the first so many.
static FIRST_TRIPLES: [u64; 65] = {
    let mut masks = [0; 65];
    let mut count = 1;
    while count <= 64 {
        masks[count] = masks[count - 1] | 1 << (3 * (count - 1) % 64);
        count += 1;
    }
    masks
};

/// Like [`unequal_pixels`] for RGB, but quicker and out of order: pixel `n` has bit `3 * n % 64`.
#[inline(always)]
fn unequal_triples<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    /// Every third bit, from the lowest on.
    const THIRDS: u64 = 0x9249_2492_4924_9249;
    let a = &a[..192];
    let b = &b[..192];
    let first = unequal_bytes(simd, a, b);
    let second = unequal_bytes(simd, &a[64..], &b[64..]);
    let third = unequal_bytes(simd, &a[128..], &b[128..]);
    // A channel's bytes fall on other bits in each of the three words, so they fit in one.
    let red = first & THIRDS | second & THIRDS << 2 | third & THIRDS << 1;
    let green = first & THIRDS << 1 | second & THIRDS | third & THIRDS << 2;
    let blue = first & THIRDS << 2 | second & THIRDS << 1 | third & THIRDS;
    red | green.rotate_right(1) | blue.rotate_right(2)
}

/// The first bit of each of 21 triples.
const PIXEL_STARTS: u64 = 0x1249_2492_4924_9249;

/// Turns a bit for each byte into one at the first byte of each pixel.
#[inline(always)]
fn whole_pixels<P: Pixel>(bytes: u64) -> u64 {
    if P::IS_INDEX { bytes } else { (bytes | bytes >> 1 | bytes >> 2) & PIXEL_STARTS }
}

/// A word whose lowest `count` bits are set, for a count from 1 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The most steps across a rect in which changes are located from side to side, too.
const NARROW: usize = 16;

impl Surface {
    /// Copies `rect` from `source`. Returns how many pixels that changed and, if any, a rect around them.
    pub(crate) fn update_from(&mut self, source: &Self, rect: Rect) -> Option<(u64, Rect)> {
        for_format!(self.format(), simd, P => match self.row_bytes(rect) {
            // Each arm knows more about the length of a row than the next, and so has a tighter loop.
            length @ ..=16 if P::IS_INDEX => self.update_rows::<_, u8x16<_>, Index>(simd, source, rect, length),
            length @ ..=32 if P::IS_INDEX => self.update_rows::<_, u8x32<_>, Index>(simd, source, rect, length),
            length => self.update_rows::<_, u8x64<_>, P>(simd, source, rect, length),
        })
    }

    #[inline(always)]
    fn update_rows<S: Simd, V: SimdBase<S, Element = u8>, P: Pixel>(
        &mut self,
        simd: S,
        source: &Self,
        rect: Rect,
        length: usize,
    ) -> Option<(u64, Rect)> {
        let stride = self.stride();
        let step = V::LEN / P::BYTES * P::BYTES;
        let last = length.saturating_sub(1) / step * step;
        let last_bytes = V::Mask::from_bitmask(simd, low_bits(length - last));
        let mut count = 0;
        let mut top = i32::MAX;
        let mut bottom = 0;
        // For each step along a row, the bytes that differ in any row.
        let mut columns = [0; NARROW];
        let mut start = 0;
        let target = self.bytes_from_mut(rect.left, rect.top);
        let source = source.bytes_from(rect.left, rect.top);
        for y in rect.top..rect.bottom {
            prefetch(simd, target, start + ROWS_AHEAD * stride, length);
            prefetch(simd, source, start + ROWS_AHEAD * stride, length);
            let row = start..start + last + V::LEN;
            let to = &mut target[row.clone()];
            let from = &source[row];
            start += stride;
            // Much of a large sprite's rect is often as it was, and need not be written or counted.
            if last > 0 && to[..length] == from[..length] {
                continue;
            }
            let mut at = 0;
            let mut column = 0;
            let mut in_row = 0;
            let mut old = V::from_slice(simd, &to[..V::LEN]);
            while at < last {
                let new = V::from_slice(simd, &from[at..at + V::LEN]);
                let pixels = whole_pixels::<P>(old.simd_ne(new).to_bitmask());
                in_row += pixels.count_ones();
                columns[column % NARROW] |= pixels;
                // RGB steps overlap by a byte, which must be read before it is written.
                old = V::from_slice(simd, &to[at + step..at + step + V::LEN]);
                new.store_slice(&mut to[at..at + V::LEN]);
                (at, column) = (at + step, column + 1);
            }
            let new = last_bytes.select(V::from_slice(simd, &from[last..]), old);
            let pixels = whole_pixels::<P>(old.simd_ne(new).to_bitmask());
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
        let first = columns.iter().position(|&bytes| bytes != 0)?;
        let last = columns.iter().rposition(|&bytes| bytes != 0)?;
        let x = |column: usize, byte: u32| rect.left + ((column * step + byte as usize) / P::BYTES) as i32;
        let left = x(first, columns[first].trailing_zeros());
        let right = x(last, columns[last].ilog2()) + 1;
        Some((count, Rect { left, top, right, bottom }))
    }

    /// Marks the pixels of `rect` that differ from every one of `others`. Returns how many were not yet marked.
    pub(crate) fn mark_differences<const N: usize>(&self, others: [&Self; N], rect: Rect, mask: &mut PixelMask) -> u64 {
        let mut marked = 0;
        for_format!(self.format(), simd, P => for y in rect.top..rect.bottom {
            for x in (rect.left..rect.right).step_by(64) {
                let mut pixels = low_bits((rect.right - x).min(64) as usize);
                for other in others {
                    pixels &= unequal_pixels::<_, P>(simd, self.bytes_from(x, y), other.bytes_from(x, y));
                }
                if pixels != 0 {
                    marked += u64::from(mask.insert(x as usize, y, pixels));
                }
            }
        });
        marked
    }
}
