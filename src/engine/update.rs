use super::Stamp;
use crate::geometry::Rect;
use serde::{Deserialize, Serialize, Serializer};
use std::{ops::AddAssign, sync::Arc};

/// What one update did.
#[derive(Debug, Default)]
pub struct Update<'art> {
    /// Whether the whole view was repainted because it was new or had moved.
    pub refresh: bool,
    /// Whether the update missed its deadline. Its lists are then empty and the canvas is as it was.
    pub dropped: bool,
    /// The rects into which the backdrop was copied.
    pub erase: Vec<Rect>,
    /// The sprites that were drawn, in order.
    pub draw: Vec<Draw>,
    /// The rects that were copied from the offscreen buffer to the canvas.
    pub present: Vec<Rect>,
    /// Rects that between them hold every pixel that differs from the canvas before.
    pub changed: Vec<Rect>,
    /// The same for the canvas before as it would lie in the view now, where that is known to be something else.
    pub(crate) changed_in_plane: Option<Vec<Rect>>,
    /// The visible sprites, in drawing order.
    pub stamps: Arc<Vec<Stamp<'art>>>,
    /// The sums.
    pub counts: Counts,
}

impl Update<'_> {
    /// The rects that were written to the canvas: those presented, or with a single buffer those erased and drawn.
    pub fn screen_rects(&self) -> impl Iterator<Item = Rect> {
        let painted = self.erase.iter().copied().chain(self.draw.iter().map(|draw| draw.rect));
        // A buffered update that presents nothing has not touched the screen, whatever it painted.
        let is_unbuffered = self.present.is_empty() && self.counts.rects > 0;
        self.present.iter().copied().chain(is_unbuffered.then_some(painted).into_iter().flatten())
    }

    pub(crate) fn dropped() -> Self {
        Self { dropped: true, counts: Counts { dropped: 1, ..Counts::default() }, ..Self::default() }
    }
}

/// One blit of a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    /// An index into [`Update::stamps`].
    pub stamp: usize,
    /// The part of the view that was drawn.
    pub rect: Rect,
}

/// The work of one update, or of many added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// By kind of blit.
    pub pixels: Pixels,
    /// Rects written to the canvas.
    pub rects: u64,
    /// `screen`, plus the display's price for each rect written to the canvas.
    pub cost: u64,
    /// Updates that repainted the whole view.
    pub refreshes: u64,
    /// Updates that missed their deadline.
    pub dropped: u64,
}

impl Counts {
    /// Every count by the name that reports and budgets give it.
    pub fn named(&self) -> [(&'static str, u64); 11] {
        let Self { pixels, rects, cost, refreshes, dropped } = *self;
        let Pixels { erased, drawn, presented, blitted, screen, changed, flicker } = pixels;
        [
            ("erased", erased),
            ("drawn", drawn),
            ("presented", presented),
            ("blitted", blitted),
            ("screen", screen),
            ("changed", changed),
            ("flicker", flicker),
            ("cost", cost),
            ("rects", rects),
            ("refreshes", refreshes),
            ("dropped", dropped),
        ]
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.named())
    }
}

/// Pixel counts. Where rects overlap, each counts in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pixels {
    /// Copied from the backdrop.
    pub erased: u64,
    /// In the rects of the sprites drawn.
    pub drawn: u64,
    /// Copied to the canvas from the offscreen buffer.
    pub presented: u64,
    /// Those three together.
    pub blitted: u64,
    /// Written to the canvas.
    pub screen: u64,
    /// Differing from the frame before: the floor for `screen`.
    pub changed: u64,
    /// Showing neither their old nor their new colour at some point in the update.
    pub flicker: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, Self { pixels, rects, cost, refreshes, dropped }: Self) {
        self.pixels.erased += pixels.erased;
        self.pixels.drawn += pixels.drawn;
        self.pixels.presented += pixels.presented;
        self.pixels.blitted += pixels.blitted;
        self.pixels.screen += pixels.screen;
        self.pixels.changed += pixels.changed;
        self.pixels.flicker += pixels.flicker;
        self.rects += rects;
        self.cost += cost;
        self.refreshes += refreshes;
        self.dropped += dropped;
    }
}
