//! What a display driver can do with a copy of the screen.

use super::{Change, Merge, Refiner, Repaint, Strategy};
use crate::{geometry::Rect, raster::PixelMask};

/// Repaints as [`Merge`] does, then shrinks each rect to the box of the pixels that changed in it, or drops it.
///
/// With no offscreen buffer there is nothing to compare, and it is the same as `Merge`.
#[derive(Debug)]
pub struct Trim;

impl Strategy for Trim {
    fn name(&self) -> &str {
        "trim"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        Merge.damage(change)
    }

    fn refiner(&self) -> Option<&dyn Refiner> {
        Some(self)
    }
}

impl Refiner for Trim {
    fn refine(&self, repaint: &Repaint) -> Vec<Rect> {
        trimmed(repaint.damage, &repaint.changed_pixels())
    }
}

/// The box of the `changed` pixels in each of `flushes` that has any.
pub(crate) fn trimmed(flushes: &[Rect], changed: &PixelMask) -> Vec<Rect> {
    flushes.iter().filter_map(|&flush| changed.hull_in(flush)).collect()
}
