use crate::{
    engine::{Buffering, DisplayModel, Flusher, Stamp},
    geometry::{Rect, RectIndex, Size},
    raster::{PixelMask, Surface},
};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// A sprite that has lost its place in the order and overlaps more than this many others counts as changed without a
/// look at each of them, so that a pile takes linear time.
const MAX_NEIGHBOURS: usize = 256;

/// The step from what a surface shows to what it should show, under one camera.
#[derive(Debug)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The sprites that it shows, in drawing order.
    pub before: &'a [Stamp<'a>],
    /// The sprites that it should show, in drawing order.
    pub after: &'a [Stamp<'a>],
    /// Rects that are out of date whatever the sprites do, such as backdrop tiles that changed.
    pub backdrop: Vec<Rect>,
    /// The size of the view.
    pub view: Size,
    /// How the engine is buffered.
    pub buffering: Buffering,
    /// What the canvas charges.
    pub display: &'a DisplayModel,
}

impl Change<'_> {
    /// Where anything changed, aligned for the display: the new and then the old bounds of each sprite that
    /// differs in any way, in drawing order; then those of sprites that are gone; then those that have only risen
    /// over a sprite that covered them; then the backdrop's rects.
    pub fn dirty_rects(&self) -> Vec<Rect> {
        let mut dirty = Vec::new();
        self.visit_differences(|new, old| dirty.extend(new.into_iter().chain(old).map(Stamp::bounds)));
        dirty.extend(&self.backdrop);
        self.display.fit(&mut dirty, self.view);
        dirty
    }

    /// Visits the new and the old stamp of each sprite that is in [`dirty_rects`](Self::dirty_rects), in that order.
    pub(crate) fn visit_differences(&self, mut visit: impl FnMut(Option<&Stamp>, Option<&Stamp>)) {
        let by_key = LazyCell::new(|| self.before.iter().map(Stamp::key).zip(0..).collect::<FxHashMap<_, usize>>());
        let mut is_gone = vec![true; self.before.len()];
        let mut unchanged = Vec::new();
        let mut expected = 0;
        for new in self.after {
            // Most updates keep their order, and never need the map.
            let in_step = self.before.get(expected).is_some_and(|old| old.key() == new.key());
            let found = if in_step { Some(expected) } else { by_key.get(&new.key()).copied() };
            // A second stamp with the same id is new, whatever it looks like.
            let Some(index) = found.filter(|&index| is_gone[index]) else {
                visit(Some(new), None);
                continue;
            };
            is_gone[index] = false;
            expected = index + 1;
            if self.before[index] == *new {
                unchanged.push(index);
            } else {
                visit(Some(new), Some(&self.before[index]));
            }
        }
        self.before.iter().zip(is_gone).filter(|(_, is_gone)| *is_gone).for_each(|(old, _)| visit(None, Some(old)));
        self.visit_risen(&unchanged, &mut |risen| visit(Some(risen), None));
    }

    /// Stamps that tie are drawn in the order given, so two may trade places while neither changes. `unchanged`
    /// holds the old place of each stamp that is as it was, in the new order.
    fn visit_risen(&self, unchanged: &[usize], visit: &mut dyn FnMut(&Stamp)) {
        if unchanged.is_sorted() {
            return;
        }
        let index = RectIndex::of(self.view, unchanged.iter().map(|&old_place| self.before[old_place].bounds()));
        let mut highest_so_far = 0;
        for (place, &old_place) in unchanged.iter().enumerate() {
            highest_so_far = old_place.max(highest_so_far);
            let bounds = self.before[old_place].bounds();
            let mut neighbours = 0;
            let has_risen_over = |other: usize, _| {
                neighbours += 1;
                (other < place && unchanged[other] > old_place) || neighbours > MAX_NEIGHBOURS
            };
            if old_place < highest_so_far && index.any_overlapping(bounds, has_risen_over) {
                visit(&self.before[old_place]);
            }
        }
    }

    /// For two changes of one update.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self.before, other.before) && self.backdrop == other.backdrop
    }
}

/// A new frame that is painted but not yet presented.
#[derive(Debug)]
#[non_exhaustive]
pub struct Repaint<'a> {
    /// The canvas.
    pub old: &'a Surface,
    /// The offscreen buffer.
    pub new: &'a Surface,
    /// The rects that would be presented. Outside them the two are alike.
    pub damage: &'a [Rect],
    /// What the canvas charges.
    pub display: &'a DisplayModel,
    /// The step between the two, unless the view moved.
    pub change: Option<Change<'a>>,
    pub(crate) flusher: Flusher<'a>,
}

impl Repaint<'_> {
    pub(crate) fn changed_pixels(&self) -> PixelMask {
        let mut changed = PixelMask::new(self.new.size());
        for &rect in self.damage {
            self.new.mark_differences([self.old], rect, &mut changed);
        }
        changed
    }
}
