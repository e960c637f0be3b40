//! Finds the pixels in which surfaces of one size and format differ.

use super::{Index, Pixel, PixelMask, ROWS_AHEAD, Surface, for_format, lanes, leading_ones, prefetch};
use crate::geometry::Rect;
use fearless_simd::{Simd, prelude::*, u8x16, u8x32, u8x64};

/// A bit for each of the first 64 bytes, set where `a` and `b` differ.
#[inline(always)]
fn unequal_bytes<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
    u8x64::from_slice(simd, &a[..64]).simd_ne(u8x64::from_slice(simd, &b[..64])).to_bitmask()
}

/// For each of the first 64 pixels of `ours`, a bit for each of up to eight `others` that has the same colour there.
///
/// Bytes are compared as they lie, and the three of a pixel are brought together only once, for all the others.
#[inline(always)]
pub(crate) fn equal_pixels<'a, S: Simd, P: Pixel>(
    simd: S,
    ours: &[u8],
    others: impl DoubleEndedIterator<Item = &'a [u8]>,
) -> u8x64<S> {
    let part = |bytes: &[u8], part: usize| u8x64::from_slice(simd, &bytes[64 * (part % P::BYTES)..][..64]);
    let ours = [part(ours, 0), part(ours, 1), part(ours, 2)];
    let mut equal = [u8x64::splat(simd, 0); 3];
    for other in others.rev() {
        let other = &other[..64 * P::BYTES];
        for (index, equal) in equal[..P::BYTES].iter_mut().enumerate() {
            let is_equal = ours[index].simd_eq(part(other, index));
            // A true lane is minus one.
            *equal = *equal + *equal - is_equal.to_vector().bitcast::<u8x64<S>>();
        }
    }
    if P::IS_INDEX {
        return equal[0];
    }
    let (first, second, third) = (equal[0].split(), equal[1].split(), equal[2].split());
    in_all_channels(simd, first.0, first.1, second.0).combine(in_all_channels(simd, second.1, third.0, third.1))
}

/// The bits that all three bytes of a pixel have, for 32 pixels. Each half of a vector deals with 16 of them, which are
/// three blocks of 16 bytes.
#[inline(always)]
fn in_all_channels<S: Simd>(simd: S, first: u8x32<S>, second: u8x32<S>, third: u8x32<S>) -> u8x32<S> {
    let (first, second, third) = (first.split(), second.split(), third.split());
    let (first, second, third) = (first.0.combine(second.1), first.1.combine(third.0), second.0.combine(third.1));
    channel::<S, 0>(simd, first, second, third)
        & channel::<S, 1>(simd, first, second, third)
        & channel::<S, 2>(simd, first, second, third)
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

/// A bit for each of 64 RGB pixels that differs, found quickly but out of order: pixel `n` has bit `3 * n % 64`.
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

/// The first bit of each of 32 triples.
const PIXEL_STARTS: u128 = 0x2492_4924_9249_2492_4924_9249;

/// Copies one step's pixels, or those that the `masks` choose. Returns a bit at the first byte of each that differed.
#[inline(always)]
fn update_step<S: Simd, V: SimdBase<S, Element = u8>, P: Pixel>(
    simd: S,
    to: &mut [u8],
    from: &[u8],
    masks: Option<&[V::Mask; 3]>,
) -> u128 {
    let mut bytes = 0;
    for part in 0..P::BYTES {
        let at = part * V::LEN..(part + 1) * V::LEN;
        let (old, new) = (V::from_slice(simd, &to[at.clone()]), V::from_slice(simd, &from[at.clone()]));
        let new = if let Some(masks) = masks { masks[part].select(new, old) } else { new };
        bytes |= u128::from(old.simd_ne(new).to_bitmask()) << at.start;
        new.store_slice(&mut to[at]);
    }
    if P::IS_INDEX { bytes } else { (bytes | bytes >> 1 | bytes >> 2) & PIXEL_STARTS }
}

/// A word whose lowest `count` bits are set, for a count from 1 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The most steps across a rect in which changes are located from side to side, too.
const NARROW: usize = 16;
/// Past this many, a row is first compared whole.
const WIDE: usize = 6;

impl Surface {
    /// Copies `rect` from `source`. Returns how many pixels that changed and, if any, a rect around them.
    pub(crate) fn update_from(&mut self, source: &Self, rect: Rect) -> Option<(u64, Rect)> {
        for_format!(self.format(), simd, P => match self.row_bytes(rect) {
            // Each arm knows more about the length of a row than the next, and so has a tighter loop.
            length @ ..=16 if P::IS_INDEX => self.update_rows::<_, u8x16<_>, Index>(simd, source, rect, length),
            length if length <= 32 * P::BYTES => self.update_rows::<_, u8x32<_>, P>(simd, source, rect, length),
            length => self.update_rows::<_, u8x32<_>, P>(simd, source, rect, length),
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
        let step = V::LEN * P::BYTES;
        let last = length.saturating_sub(1) / step * step;
        let in_last = |part: usize| (length - last).saturating_sub(part * V::LEN);
        let mask = |part| V::from_slice(simd, leading_ones(in_last(part), V::LEN)).simd_ne(V::splat(simd, 0));
        let last_masks = [mask(0), mask(1), mask(2)];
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
            let row = start..start + last + step;
            let to = &mut target[row.clone()];
            let from = &source[row];
            start += stride;
            // Much of a wide rect is often as it was, and need not be written or counted.
            if last >= WIDE * step && to[..length] == from[..length] {
                continue;
            }
            let mut in_row = 0;
            for (column, (to, from)) in to[..last].chunks_exact_mut(step).zip(from.chunks_exact(step)).enumerate() {
                let pixels = update_step::<S, V, P>(simd, to, from, None);
                in_row += pixels.count_ones();
                columns[column % NARROW] |= pixels;
            }
            let pixels = update_step::<S, V, P>(simd, &mut to[last..], &from[last..], Some(&last_masks));
            in_row += pixels.count_ones();
            columns[last / step % NARROW] |= pixels;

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
                let theirs = others.iter().map(|other| other.bytes_from(x, y));
                let equal = equal_pixels::<_, P>(simd, self.bytes_from(x, y), theirs);
                let pixels = equal.simd_eq(0).to_bitmask() & low_bits((rect.right - x).min(64) as usize);
                if pixels != 0 {
                    marked += u64::from(mask.insert(x as usize, y, pixels));
                }
            }
        });
        marked
    }
}
