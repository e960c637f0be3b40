//! Compares whole surfaces between which the view may have moved, and finds what did not simply move with it.

use super::{Pixel, Surface, compare::count_unequal, for_format};
use crate::geometry::{Point, Rect};
use fearless_simd::{Simd, prelude::*, u8x64};

/// The rows that are compared together. More would make fewer rects, with more pixels in them that have not changed.
const BAND: usize = 4;

/// What a new picture changed.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// How many pixels differ from those that were at the same place in the view,
    pub pixels: u64,
    /// and rects around them.
    pub in_view: Vec<Rect>,
    /// Rects around the pixels that are new to the view, or differ from those that were at the same place in the
    /// plane. Without them, `in_view` serves for that too.
    pub in_plane: Option<Vec<Rect>>,
}

impl Changes {
    /// Those of a view that has moved.
    pub fn of_pan(pixels: u64, view: Rect, in_plane: Vec<Rect>) -> Self {
        Self { pixels, in_view: if pixels > 0 { vec![view] } else { Vec::new() }, in_plane: Some(in_plane) }
    }
}

impl Surface {
    /// What differs from `old`, since when the view has `moved` in the plane.
    ///
    /// Both comparisons are made band by band, so that each surface is read from memory once.
    pub(crate) fn changes_from(&self, old: &Self, moved: Point) -> Changes {
        let view = self.size().rect();
        let kept = view.kept_after(moved).unwrap_or_default();
        let mut in_plane: Vec<Rect> = view.without(kept).collect();
        let mut pixels = 0;
        for_format!(self.format(), simd, P => for top in (0..view.bottom).step_by(BAND) {
            let band = Rect { top, bottom: view.bottom.min(top + BAND as i32), ..view };
            let [ours, theirs] = [self.bytes_from(0, top), old.bytes_from(0, top)];
            pixels += count_unequal::<_, P>(simd, ours, theirs, band.area() as usize);
            if let Some(rect) = band.intersection(kept) {
                self.find_differences::<_, P>(simd, rect, old, [moved.x as i32, moved.y as i32], &mut in_plane);
            }
        });
        if moved == Point::default() {
            return Changes { pixels, in_view: in_plane, in_plane: None };
        }
        Changes::of_pan(pixels, view, in_plane)
    }

    /// Adds rects around the pixels of `band` that differ from those of `old` this far further on.
    #[inline(always)]
    fn find_differences<S: Simd, P: Pixel>(
        &self,
        simd: S,
        band: Rect,
        old: &Self,
        [x, y]: [i32; 2],
        found: &mut Vec<Rect>,
    ) {
        let length = self.row_bytes(band);
        let steps = length.div_ceil(64);
        // A band that is short of rows has its last one again.
        let rows: [_; BAND] = std::array::from_fn(|row| {
            let row = (band.top + row as i32).min(band.bottom - 1);
            let ours = self.bytes_from(band.left, row).as_chunks::<64>().0;
            let theirs = old.bytes_from(band.left + x, row + y).as_chunks::<64>().0;
            (&ours[..steps], &theirs[..steps])
        });
        let mut last_step_found = None;
        for step in 0..steps {
            let mut differences = u8x64::splat(simd, 0);
            for (ours, theirs) in rows {
                differences |= u8x64::from_slice(simd, &ours[step]) ^ u8x64::from_slice(simd, &theirs[step]);
            }
            let same = differences.simd_eq(0);
            if same.all_true() {
                continue;
            }
            let bytes = !same.to_bitmask() & u64::MAX >> (64 * step + 64).saturating_sub(length);
            let Some(last) = bytes.checked_ilog2() else { continue };
            let pixel = |byte: u32| band.left + ((64 * step + byte as usize) / P::BYTES) as i32;
            match found.last_mut() {
                Some(rect) if last_step_found.is_some_and(|last| last + 1 == step) => rect.right = pixel(last) + 1,
                _ => found.push(Rect { left: pixel(bytes.trailing_zeros()), right: pixel(last) + 1, ..band }),
            }
            last_step_found = Some(step);
        }
    }
}
