//! Keeps a decal of each large figure that is drawn again and again, as all are while layers slide apart.

use super::Figure;
use crate::{
    geometry::Point,
    raster::{Decal, Surface},
};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The pixels of a figure that is worth a decal. A smaller one is as quick to draw as it is.
const AREAS: RangeInclusive<u64> = 64 * 64 + 1..=1 << 22;
/// Making a decal takes about as long as this many draws.
const DRAWS_TO_REPAY: u32 = 3;
/// The bytes of decals that one lane keeps. Past that it starts again, with the figures that are then in view.
const MAX_WEIGHT: usize = 32 << 20;

/// For surfaces of one format.
#[derive(Default)]
pub(crate) struct Decals {
    /// By the address of the figure, which outlives them.
    entries: FxHashMap<usize, Entry>,
    weight: usize,
    /// How many times it has started again. Each makes a figure wait longer, so that decals always repay themselves.
    restarts: u32,
}

#[derive(Default)]
struct Entry {
    draws: u32,
    decal: Option<Decal>,
}

impl Decals {
    /// Draws a figure on all of `target`, with its site at `corner`. Returns false if that is left to the caller.
    #[inline]
    pub fn draw(&mut self, figure: &Figure, corner: Point, target: &mut Surface) -> bool {
        AREAS.contains(&figure.reach.area()) && self.draw_large(figure, corner + figure.reach.origin(), target)
    }

    fn draw_large(&mut self, figure: &Figure, top_left: Point, target: &mut Surface) -> bool {
        if self.weight > MAX_WEIGHT {
            *self = Self { restarts: self.restarts + 1, ..Self::default() };
        }
        let entry = self.entries.entry(std::ptr::from_ref(figure).addr()).or_default();
        if entry.draws == DRAWS_TO_REPAY.saturating_pow(self.restarts + 1) {
            let placed = figure.place(Point::default() - figure.reach.origin(), u8::MAX, figure.reach.size().rect());
            entry.decal = placed.map(|placed| Decal::new(&placed, target.format()));
            self.weight += entry.decal.as_ref().map_or(0, Decal::weight);
        }
        entry.draws = entry.draws.saturating_add(1);
        let Some(decal) = &entry.decal else { return false };
        let view = target.size().rect();
        let far_corner = top_left + Point::new(figure.reach.width().into(), figure.reach.height().into());
        if view.clip(top_left, far_corner).is_some() {
            target.draw_decal(decal, [top_left.x as i32, top_left.y as i32], view);
        }
        true
    }
}
