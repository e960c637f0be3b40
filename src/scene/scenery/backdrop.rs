//! Scenery as a layer of the engine's backdrop, which must be told what changed from one frame to the next.

use super::{Scenery, Showing, decals::Decals};
use crate::{
    engine::TileLayer,
    geometry::{Point, Rect, total_area},
    lock,
    raster::Surface,
    scene::sprites::scroll,
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// Up to this many tiles that change, asking each whether it has is cheaper than a look through the view.
const FEW_CHANGING: usize = 256;

pub(crate) struct BackdropLayer<'art> {
    now: Showing<'art>,
    /// As it was when changes were last taken.
    before: Showing<'art>,
    /// Shared by the layers of one backdrop, and so never contended.
    decals: Arc<Mutex<Decals>>,
}

impl<'art> BackdropLayer<'art> {
    /// The layers of one lane's backdrop.
    pub fn all(backdrop: &'art [Scenery]) -> Vec<Self> {
        let decals = Arc::default();
        let layer =
            |scenery: &'art Scenery| Self { now: scenery.on(0), before: scenery.on(0), decals: Arc::clone(&decals) };
        backdrop.iter().map(layer).collect()
    }

    pub fn seek(&mut self, frame: u32) {
        self.now = self.now.scenery.on(frame);
    }
}

impl TileLayer for BackdropLayer<'_> {
    fn scroll(&self, camera: Point) -> Point {
        scroll(camera, self.now.scenery.parallax)
    }

    fn paint(&self, scroll: Point, area: Rect, target: &mut Surface) {
        let mut decals = lock(&self.decals);
        self.now.visit(scroll, area, |site, tile| {
            let Some(figure) = self.now.scenery.tiles.figure(tile, self.now.frame) else { return };
            let is_drawn = self.now.opacity == u8::MAX && decals.draw(figure, site.corner, area, target);
            if !is_drawn && let Some(placed) = figure.place(site.corner, self.now.opacity, area) {
                target.draw(&placed, area);
            }
        });
    }

    fn sweep(&self, scroll: Point, slide: [i32; 2], view: Rect, rects: &mut Vec<Rect>) {
        let decals = lock(&self.decals);
        let [x, y] = slide;
        let swept = |rect: Rect, by: i32| rect.hull(rect.translated(by * x, by * y));
        // Whatever else has changed since is among the changes that are taken.
        self.before.visit(scroll, swept(view, 1), |site, tile| {
            let Some(figure) = self.before.scenery.tiles.figure(tile, self.before.frame) else { return };
            let top_left = site.corner + figure.reach.origin();
            for &part in decals.outline(figure).unwrap_or(&[figure.reach.size().rect()]) {
                let part = swept(part, -1);
                rects.extend(view.clip(top_left + part.origin(), top_left + part.far_corner()));
            }
        });
    }

    fn bounds(&self, scroll: Point, view: Rect) -> Option<Rect> {
        self.now.scenery.layout.bounds(self.now.offset - scroll, self.now.scenery.reach, view)
    }

    fn take_changes(&mut self, scroll: Point, view: Rect, changes: &mut Vec<Rect>) {
        let before = std::mem::replace(&mut self.before, self.now);
        let has_moved_or_faded = (before.offset, before.opacity) != (self.now.offset, self.now.opacity);
        let find = if has_moved_or_faded { all_tiles } else { changed_tiles };
        let mut rects = find([before, self.now], scroll, view);
        rects.sort_unstable_by_key(|rect| (rect.top, rect.left, rect.right, rect.bottom));
        rects.dedup();
        changes.append(&mut rects);
    }
}

/// The bounds of every tile on both frames, or the one rect around them if that is no more pixels.
fn all_tiles(frames: [Showing; 2], scroll: Point, view: Rect) -> Vec<Rect> {
    let mut rects = Vec::new();
    for showing in frames {
        showing.visit(scroll, view, |site, tile| {
            rects.extend(showing.place(site, tile, view).map(|placed| placed.bounds()));
        });
    }
    match rects.iter().copied().reduce(Rect::hull) {
        Some(hull) if hull.area() <= total_area(&rects) => vec![hull],
        _ => rects,
    }
}

/// The bounds on both frames of each tile that an animation or an edit has changed.
fn changed_tiles(frames: [Showing; 2], scroll: Point, view: Rect) -> Vec<Rect> {
    let tiles = &frames[0].scenery.tiles;
    let numbers = frames.map(|showing| showing.frame);
    let mut verdicts = FxHashMap::default();
    let mut differs = |tile: u32| *verdicts.entry(tile).or_insert_with(|| tiles.differs(tile, numbers));
    let mut rects = Vec::new();
    if tiles.changing().len() > FEW_CHANGING || tiles.changing().iter().any(|&tile| differs(tile)) {
        frames[1].visit(scroll, view, |site, tile| {
            if tiles.is_changing(tile) && differs(tile) {
                rects.extend(frames.iter().filter_map(|showing| Some(showing.place(site, tile, view)?.bounds())));
            }
        });
    }
    rects
}
