//! SetNames what stands on the pixels that differ.

use crate::{geometry::Rect, raster::PixelMask};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// Rects with names, ranked by how many pixels of a mask they hold.
pub(super) struct Culprits<'a> {
    mask: &'a PixelMask,
    /// Around the pixels of the mask.
    bounds: Rect,
    /// Each with those pixels and its own area.
    found: Vec<(u64, u64, String)>,
}

impl<'a> Culprits<'a> {
    pub fn new(mask: &'a PixelMask, bounds: Rect) -> Self {
        Self { mask, bounds, found: Vec::new() }
    }

    /// Rects are offered from the bottom up.
    pub fn offer(&mut self, rect: Rect, name: impl FnOnce() -> String) {
        let pixels = rect.intersection(self.bounds).map_or(0, |common| self.mask.count_in(common));
        if pixels > 0 {
            self.found.push((pixels, rect.area(), name()));
        }
    }

    /// Of two that hold as many pixels, the smaller comes first, and then the one on top.
    pub fn foremost(mut self, most: usize) -> Vec<String> {
        self.found.reverse();
        self.found.sort_by_key(|&(pixels, area, _)| (Reverse(pixels), area));
        // The repeats of a tile share its name, and so do the letters of a text.
        let mut seen = FxHashSet::default();
        self.found.into_iter().map(|(.., name)| name).filter(|name| seen.insert(name.clone())).take(most).collect()
    }
}
