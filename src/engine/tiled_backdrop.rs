//! A backdrop of tile layers, composed once into a cache the size of the view.
//!
//! The cache wraps round in both directions and moves with most of the layers, so a pan composes only the strips that
//! come into view. A layer that slides against the others spoils the places where it has tiles. If those are much of
//! the view, the cache is set aside and the layers are composed straight onto the target.

use super::Backdrop;
use crate::{
    geometry::{Point, Rect, RectIndex, Size, merge_overlapping},
    raster::{Rgb, Surface},
};
use std::fmt;

/// Past this many changed tiles in one update, one rect around them stands in. A 4K view holds an eighth as many tiles
/// of 8 pixels.
const MAX_CHANGES: usize = 1 << 20;

/// Composing in small rects is dearer by the pixel, so the cache is kept only while sliding layers spoil no more than
/// one part in this many of it.
const SLIDING_SHARE: u64 = 5;

/// One layer of a [`TiledBackdrop`].
pub trait TileLayer {
    /// The point of the layer at the view's top-left. Anything but `camera` gives parallax.
    fn scroll(&self, camera: Point) -> Point {
        camera
    }

    /// Draws into `area` of `target`, whose top-left shows the point `scroll` of the layer.
    fn paint(&self, scroll: Point, area: Rect, target: &mut Surface);

    /// The part of `view` outside which it paints nothing. Saying so spares it the changes of far-off layers.
    fn bounds(&self, _scroll: Point, view: Rect) -> Option<Rect> {
        Some(view)
    }

    /// Adds rects around all that it paints in `area`, now or when changes were last taken. Tight ones spare the other
    /// layers when it slides against them.
    fn footprint(&self, _scroll: Point, area: Rect, rects: &mut Vec<Rect>) {
        rects.push(area);
    }

    /// Adds the rects of `view` whose tiles have changed since the last call.
    fn take_changes(&mut self, scroll: Point, view: Rect, changes: &mut Vec<Rect>);
}

/// A [`Backdrop`] made of a colour and layers of tiles.
pub struct TiledBackdrop<L> {
    background: Rgb,
    layers: Vec<L>,
    camera: Point,
    view: Rect,
    /// Each layer's scroll, as the cache shows it.
    scrolls: Vec<Point>,
    cache: Option<Surface>,
    /// Where the view's top-left lies in the cache.
    seam: [i32; 2],
    /// The rects of the view that the cache has yet to compose.
    stale: Vec<Rect>,
    /// Whether the last move left nothing in the cache worth keeping.
    spoiled: bool,
}

impl<L: TileLayer> TiledBackdrop<L> {
    /// A backdrop with `layers` over `background`, bottom first.
    pub fn new(background: Rgb, layers: Vec<L>) -> Self {
        let (camera, view) = Default::default();
        let scrolls = vec![camera; layers.len()];
        Self { background, layers, camera, view, scrolls, cache: None, seam: [0; 2], stale: Vec::new(), spoiled: true }
    }

    /// The layers, to change their tiles.
    pub fn layers_mut(&mut self) -> &mut [L] {
        &mut self.layers
    }

    fn follow(&mut self, camera: Point, size: Size) {
        let scrolls: Vec<Point> = self.layers.iter().map(|layer| layer.scroll(camera)).collect();
        let moves: Vec<Point> = scrolls.iter().zip(&self.scrolls).map(|(&new, &old)| new - old).collect();
        let moved = commonest(&moves);
        let view = size.rect();
        let is_same_view = self.view == view;
        (self.camera, self.view, self.scrolls) = (camera, view, scrolls);
        let extent = Point::new(size.width.into(), size.height.into());
        let kept = view.clip(Point::default() - moved, extent - moved).filter(|_| is_same_view);
        let kept_and_slid = kept.and_then(|kept| Some((kept, self.slid_over(&moves, moved)?)));
        self.spoiled = kept_and_slid.is_none();
        let Some((kept, slid)) = kept_and_slid else { return self.stale = vec![view] };

        let [x, y] = [moved.x as i32, moved.y as i32];
        self.seam = [(self.seam[0] + x).rem_euclid(view.right), (self.seam[1] + y).rem_euclid(view.bottom)];
        let still_stale = self.stale.iter().map(|rect| rect.translated(-x, -y));
        let stale = still_stale.chain(view.without(kept)).chain(slid);
        self.stale = stale.filter_map(|rect| rect.intersection(view)).collect();
    }

    /// Where the layers that have not `moved` with the cache were and now are, unless that is much of the view.
    fn slid_over(&self, moves: &[Point], moved: Point) -> Option<Vec<Rect>> {
        let area = |rects: &[Rect]| rects.iter().map(|rect| rect.area()).sum::<u64>();
        let most = self.view.area() / SLIDING_SHARE;
        let mut rects = Vec::new();
        for ((layer, &scroll), &own_move) in self.layers.iter().zip(&self.scrolls).zip(moves) {
            for scroll in [scroll, scroll - own_move + moved].into_iter().filter(|_| own_move != moved) {
                layer.footprint(scroll, self.view, &mut rects);
                // Most pixels are in there twice, once for each place.
                if area(&rects) > 2 * most {
                    return None;
                }
            }
        }
        if !rects.is_empty() {
            rects = merge_overlapping(self.view.size(), &rects);
        }
        (area(&rects) <= most).then_some(rects)
    }

    /// Composes `area` of `target` from the layers at these rising indices. The view lies there moved by `shift`.
    fn compose(&self, area: Rect, shift: [i32; 2], layers: impl Iterator<Item = usize>, target: &mut Surface) {
        target.fill(area, self.background);
        for index in layers {
            self.layers[index].paint(self.scrolls[index] - Point::new(shift[0].into(), shift[1].into()), area, target);
        }
    }

    /// Cuts `rect` of the view at the seams. Gives each piece as it lies in the cache, and how far it was moved.
    fn pieces(&self, rect: Rect) -> impl Iterator<Item = (Rect, [i32; 2])> + use<L> {
        let (view, [x, y]) = (self.view, self.seam);
        let shifts = [[x, y], [x - view.right, y], [x, y - view.bottom], [x - view.right, y - view.bottom]];
        shifts.into_iter().filter_map(move |[x, y]| Some((rect.translated(x, y).intersection(view)?, [x, y])))
    }

    fn update_cache(&mut self, like: &Surface) {
        let fitting = self.cache.take().filter(|cache| cache.size() == like.size());
        let mut cache = fitting.unwrap_or_else(|| Surface::with_format(like.size(), like.format().clone()));
        let bounds = |(index, layer): (usize, &L)| {
            Some((index, layer.bounds(self.scrolls[index], self.view)?.intersection(self.view)?))
        };
        let in_view: Vec<(usize, Rect)> = self.layers.iter().enumerate().filter_map(bounds).collect();
        let index = RectIndex::of(self.view.size(), in_view.iter().map(|&(_, bounds)| bounds));
        let mut layers = Vec::new();
        for rect in std::mem::take(&mut self.stale).into_iter().filter_map(|rect| rect.intersection(self.view)) {
            layers.clear();
            index.overlapping(rect, |key, _| layers.push(in_view[key].0));
            layers.sort_unstable();
            self.pieces(rect).for_each(|(piece, shift)| self.compose(piece, shift, layers.iter().copied(), &mut cache));
        }
        self.cache = Some(cache);
    }
}

impl<L> fmt::Debug for TiledBackdrop<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TiledBackdrop");
        fields.field("background", &self.background).field("layers", &self.layers.len()).finish_non_exhaustive()
    }
}

/// The move that more than half of the layers make, if there is one, and else one of them (Boyer and Moore's vote).
fn commonest(moves: &[Point]) -> Point {
    let mut leader = Point::default();
    let mut lead = 0;
    for &candidate in moves {
        if lead == 0 {
            leader = candidate;
        }
        lead += if candidate == leader { 1 } else { -1 };
    }
    leader
}

impl<L: TileLayer> Backdrop for TiledBackdrop<L> {
    fn take_changes(&mut self, camera: Point, view: Size) -> Vec<Rect> {
        self.follow(camera, view);
        let mut changes = Vec::new();
        for (layer, &scroll) in self.layers.iter_mut().zip(&self.scrolls) {
            layer.take_changes(scroll, self.view, &mut changes);
            if changes.len() > MAX_CHANGES {
                changes = changes.into_iter().reduce(Rect::hull).into_iter().collect();
            }
        }
        self.stale.extend(&changes);
        if self.stale.iter().map(|rect| rect.area()).sum::<u64>() > view.area() {
            self.stale = vec![self.view];
        }
        changes
    }

    fn copy_out(&mut self, camera: Point, rect: Rect, target: &mut Surface) {
        if (camera, target.size().rect()) != (self.camera, self.view) {
            self.follow(camera, target.size());
        }
        if self.spoiled && rect == self.view {
            return self.compose(rect, [0; 2], 0..self.layers.len(), target);
        }
        if !self.stale.is_empty() {
            self.update_cache(target);
        }
        let Some(cache) = &self.cache else { return };
        for (piece, [x, y]) in self.pieces(rect) {
            target.copy_from(cache, [piece.left, piece.top], piece.translated(-x, -y));
        }
    }
}
