//! Enlarging by a whole number.

use super::Surface;
use crate::geometry::Rect;

impl Surface {
    /// Copies `rect` of `small`, which has the same format and is `factor` times smaller, to its place here.
    pub(crate) fn copy_enlarged(&mut self, small: &Self, rect: Rect, factor: u32) {
        let length = small.row_bytes(rect) * factor as usize;
        let stride = self.stride();
        let repeat_pixels = if self.format().palette.is_some() { repeat_pixels::<1> } else { repeat_pixels::<3> };
        for y in rect.top..rect.bottom {
            let start = self.offset(rect.left * factor as i32, y * factor as i32);
            repeat_pixels(small.span(rect, y), &mut self.bytes[start..start + length], factor as usize);
            for row in 1..factor as usize {
                self.bytes.copy_within(start..start + length, start + row * stride);
            }
        }
    }
}

fn repeat_pixels<const DEPTH: usize>(row: &[u8], wide_row: &mut [u8], factor: usize) {
    let pixels = row.as_chunks::<DEPTH>().0;
    let wide_pixels = wide_row.as_chunks_mut::<DEPTH>().0;
    // With its length known, a short run is a store or two and not a call.
    match factor {
        2 => wide_pixels.as_chunks_mut::<2>().0.iter_mut().zip(pixels).for_each(|(run, &pixel)| run.fill(pixel)),
        3 => wide_pixels.as_chunks_mut::<3>().0.iter_mut().zip(pixels).for_each(|(run, &pixel)| run.fill(pixel)),
        4 => wide_pixels.as_chunks_mut::<4>().0.iter_mut().zip(pixels).for_each(|(run, &pixel)| run.fill(pixel)),
        _ => wide_pixels.chunks_exact_mut(factor).zip(pixels).for_each(|(run, &pixel)| run.fill(pixel)),
    }
}
