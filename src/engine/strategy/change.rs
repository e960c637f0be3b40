use crate::{
    engine::{Buffering, DisplayModel, Stamp},
    geometry::{Rect, Size},
    raster::Surface,
};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// The step from what a surface shows to what it should show, under one camera.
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
    /// differs in any way, in drawing order; then those of sprites that are gone; then the backdrop's rects.
    pub fn dirty_rects(&self) -> Vec<Rect> {
        let by_key = LazyCell::new(|| self.before.iter().map(Stamp::key).zip(0..).collect::<FxHashMap<_, usize>>());
        let mut gone = vec![true; self.before.len()];
        let (mut dirty, mut expected) = (Vec::new(), 0);
        for new in self.after {
            // Most updates keep their order, and never need the map.
            let in_step = self.before.get(expected).is_some_and(|old| old.key() == new.key());
            let found = if in_step { Some(expected) } else { by_key.get(&new.key()).copied() };
            let old = found.map(|index| {
                (gone[index], expected) = (false, index + 1);
                &self.before[index]
            });
            if old != Some(new) {
                dirty.push(new.bounds());
                dirty.extend(old.map(Stamp::bounds));
            }
        }
        dirty.extend(self.before.iter().zip(gone).filter(|(_, gone)| *gone).map(|(old, _)| old.bounds()));
        dirty.extend(&self.backdrop);
        self.display.fit(&mut dirty, self.view);
        dirty
    }

    /// For two changes of one update.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self.before, other.before) && self.backdrop == other.backdrop
    }
}

/// A new frame that is painted but not yet presented.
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
}
