//! Asks for the rows of a rect before they are needed. They lie too far apart for the processor to foresee.

use fearless_simd::Simd;
use std::ops::RangeInclusive;

/// Far enough for memory to answer in time.
pub(crate) const ROWS_AHEAD: usize = 6;
const CACHE_LINE: usize = 64;
/// The processor overlaps the waits for shorter rows by itself, and follows a longer one once it has started.
const LENGTHS: RangeInclusive<usize> = 2 * CACHE_LINE..=16 * CACHE_LINE;

/// Starts to bring `length` of `bytes`, from `start` on, into the cache.
#[inline(always)]
pub(crate) fn prefetch<S: Simd>(simd: S, bytes: &[u8], start: usize, length: usize) {
    if LENGTHS.contains(&length) {
        // The count is the same for each row of a rect, so the loop's end is predicted.
        for line in 0..length.div_ceil(CACHE_LINE) + 1 {
            prefetch_entry(simd, bytes, start + line * CACHE_LINE);
        }
    }
}

/// The same for one entry of a table, or a place beyond its end. It does nothing where there is no instruction for it.
#[inline(always)]
pub(crate) fn prefetch_entry<S: Simd, T>(simd: S, table: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(token: Sse2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T0>(address.cast());
            }
        );
        line(sse2, table.as_ptr().wrapping_add(index).cast());
    }
    _ = (simd, table, index);
}
