//! Keeps a decal of each large figure that is drawn again and again, as all are while layers slide apart.

use super::Figure;
use crate::{
    geometry::{Point, Rect},
    raster::{Decal, Surface},
};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The pixels of a figure that is worth a decal. A smaller one is as quick to draw as it is.
const AREAS: RangeInclusive<u64> = 64 * 64 + 1..=1 << 22;
/// Making a decal takes about as long as this many draws of the whole figure.
const DRAWS_TO_REPAY: u64 = 3;
/// The bytes of decals that one lane keeps. Past that it starts again, with the figures that are then in view.
const MAX_WEIGHT: usize = 32 << 20;

/// For surfaces of one format.
#[derive(Default)]
pub(crate) struct Decals {
    /// By the address of the figure, which outlives them.
    entries: FxHashMap<usize, KeptFigure>,
    weight: usize,
    /// How many times it has started again. Each makes a figure wait longer, so that decals always repay themselves.
    restarts: u32,
}

#[derive(Default)]
struct KeptFigure {
    pixels_drawn: u64,
    decal: Option<Decal>,
}

impl Decals {
    /// Draws the part of a figure that lies in `area`, with its site at `corner`. Returns false if that is left to the
    /// caller.
    #[inline]
    pub fn draw(&mut self, figure: &Figure, corner: Point, area: Rect, target: &mut Surface) -> bool {
        AREAS.contains(&figure.reach.area()) && self.draw_large(figure, corner + figure.reach.origin(), area, target)
    }

    /// Rects around the parts of a figure that are not flat, from the top-left of its reach, if those are known.
    pub fn outline(&self, figure: &Figure) -> Option<&[Rect]> {
        let entry = AREAS.contains(&figure.reach.area()).then(|| self.entries.get(&address(figure)))??;
        Some(&entry.decal.as_ref()?.outline)
    }

    fn draw_large(&mut self, figure: &Figure, top_left: Point, area: Rect, target: &mut Surface) -> bool {
        let far_corner = top_left + Point::new(figure.reach.width().into(), figure.reach.height().into());
        let Some(clip) = area.clip(top_left, far_corner) else { return true };
        if self.weight > MAX_WEIGHT {
            *self = Self { restarts: self.restarts + 1, ..Self::default() };
        }
        let entry = self.entries.entry(address(figure)).or_default();
        if entry.decal.is_none() {
            entry.pixels_drawn += clip.area();
            if entry.pixels_drawn / figure.reach.area() >= DRAWS_TO_REPAY.saturating_pow(self.restarts + 1) {
                let corner = Point::default() - figure.reach.origin();
                let placed = figure.place(corner, u8::MAX, figure.reach.size().rect());
                entry.decal = placed.map(|placed| Decal::new(&placed, target.format()));
                self.weight += entry.decal.as_ref().map_or(0, Decal::weight);
            }
        }
        let Some(decal) = &entry.decal else { return false };
        target.draw_decal(decal, [top_left.x as i32, top_left.y as i32], clip);
        true
    }
}

fn address(figure: &Figure) -> usize {
    std::ptr::from_ref(figure).addr()
}
