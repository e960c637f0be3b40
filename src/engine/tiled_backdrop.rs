//! A backdrop of tile layers, composed once into a cache the size of the view.
//!
//! The cache scrolls with the camera, or else with most of the layers, so a pan composes only the strips that come into
//! view. A layer that slides against it spoils the places that its edges and details sweep over. If those are much of
//! the view, the cache is set aside and the layers are composed straight onto the target.

use super::Backdrop;
use crate::{
    geometry::{Point, Rect, RectIndex, Size, merge_in_bands, total_area},
    raster::{Rgb, Surface},
};
use std::fmt;

/// Past this many changed tiles in one update, one rect around them stands in. A 4K view holds an eighth as many tiles
/// of 8 pixels.
const MAX_CHANGES: usize = 1 << 20;

/// Composing in small rects is dearer by the pixel, so the cache is kept only while sliding layers spoil no more than
/// one part in this many of it.
const SLIDING_SHARE: u64 = 3;
/// What they spoil is composed in rects of up to this many rows, which take in gaps of up to this many columns. Each
/// rect costs as much as some thousands of pixels.
const SLID_BAND_ROWS: i32 = 32;
const SLID_GAP: i32 = 24;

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

    /// Adds rects around the pixels of `view` that it would paint differently if `scroll` were `slide` further on, with
    /// its tiles as they were when changes were last taken. Tight ones spare the other layers when it slides against
    /// them.
    fn sweep(&self, _scroll: Point, _slide: [i32; 2], view: Rect, rects: &mut Vec<Rect>) {
        rects.push(view);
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
    /// The rects of the view that the cache has yet to compose.
    stale: Vec<Rect>,
    /// Whether the last move left nothing in the cache worth keeping.
    spoiled: bool,
    /// Whether more updates are sure to follow the first, which may then as well fill the cache.
    pub(crate) will_be_reused: bool,
    /// If the cache last moved with the camera, where layers slid against it.
    slid: Option<Vec<Rect>>,
}

impl<L: TileLayer> TiledBackdrop<L> {
    /// A backdrop with `layers` over `background`, bottom first.
    pub fn new(background: Rgb, layers: Vec<L>) -> Self {
        let (camera, view) = Default::default();
        let scrolls = vec![camera; layers.len()];
        Self {
            background,
            layers,
            camera,
            view,
            scrolls,
            cache: None,
            stale: Vec::new(),
            spoiled: true,
            will_be_reused: false,
            slid: None,
        }
    }

    /// The layers, to change their tiles.
    pub fn layers_mut(&mut self) -> &mut [L] {
        &mut self.layers
    }

    fn follow(&mut self, camera: Point, size: Size) {
        let scrolls: Vec<Point> = self.layers.iter().map(|layer| layer.scroll(camera)).collect();
        let moves: Vec<Point> = scrolls.iter().zip(&self.scrolls).map(|(&new, &old)| new - old).collect();
        let with_camera = camera - self.camera;
        let with_most = Some(commonest(&moves)).filter(|&moved| moved != with_camera);
        let view = size.rect();
        let is_same_view = self.view == view;
        (self.camera, self.view, self.scrolls, self.slid) = (camera, view, scrolls, None);
        let attempt = |moved| Some((moved, view.kept_after(moved)?, self.slid_over(&moves, moved)?));
        let chosen = [with_camera].into_iter().chain(with_most).filter(|_| is_same_view).find_map(attempt);
        self.spoiled = chosen.is_none();
        let Some((moved, kept, slid)) = chosen else { return self.stale = vec![view] };

        let [x, y] = [moved.x as i32, moved.y as i32];
        if let Some(cache) = self.cache.as_mut().filter(|cache| cache.size() == size) {
            cache.scroll([x, y]);
        }
        if self.stale != [view] {
            let still_stale = self.stale.iter().filter_map(|rect| rect.translated(-x, -y).intersection(view));
            self.stale = still_stale.chain(view.without(kept)).chain(slid.iter().copied()).collect();
        }
        self.slid = (moved == with_camera).then_some(slid);
    }

    /// What the layers that have not `moved` with the cache change in it, unless that is much of the view.
    fn slid_over(&self, moves: &[Point], moved: Point) -> Option<Vec<Rect>> {
        let most = self.view.area() / SLIDING_SHARE;
        let mut rects = Vec::new();
        for ((layer, &scroll), &own_move) in self.layers.iter().zip(&self.scrolls).zip(moves) {
            if own_move == moved {
                continue;
            }
            let slide = moved - own_move;
            if self.view.kept_after(slide).is_some() {
                layer.sweep(scroll, [slide.x as i32, slide.y as i32], self.view, &mut rects);
            } else {
                rects.extend([scroll, scroll + slide].into_iter().filter_map(|at| layer.bounds(at, self.view)));
            }
            // They overlap, so their union may still be small enough.
            if total_area(&rects) > 2 * most {
                return None;
            }
        }
        rects.retain_mut(|rect| rect.intersection(self.view).map(|inside| *rect = inside).is_some());
        Some(merge_in_bands(&rects, SLID_BAND_ROWS, SLID_GAP)).filter(|rects| total_area(rects) <= most)
    }

    /// Composes `area` of `target` from the layers at these rising indices.
    fn compose(&self, area: Rect, layers: impl Iterator<Item = usize>, target: &mut Surface) {
        target.fill(area, self.background);
        for index in layers {
            self.layers[index].paint(self.scrolls[index], area, target);
        }
    }

    fn update_cache(&mut self, like: &Surface) {
        let fitting = self.cache.take().filter(|cache| cache.size() == like.size());
        let mut cache = fitting.unwrap_or_else(|| Surface::scrollable(like.size(), like.format().clone()));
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
            self.compose(rect, layers.iter().copied(), &mut cache);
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
        self.spoiled &= !(self.will_be_reused && self.cache.is_none());
        let mut changes = Vec::new();
        for (layer, &scroll) in self.layers.iter_mut().zip(&self.scrolls) {
            layer.take_changes(scroll, self.view, &mut changes);
            if changes.len() > MAX_CHANGES {
                changes = changes.into_iter().reduce(Rect::hull).into_iter().collect();
            }
        }
        self.stale.extend(&changes);
        if total_area(&self.stale) > view.area() {
            self.stale = vec![self.view];
        }
        changes
    }

    fn copy_out(&mut self, camera: Point, rect: Rect, target: &mut Surface) {
        if (camera, target.size().rect()) != (self.camera, self.view) {
            self.follow(camera, target.size());
        }
        if self.spoiled && rect == self.view {
            return self.compose(rect, 0..self.layers.len(), target);
        }
        if !self.stale.is_empty() {
            self.update_cache(target);
        }
        if let (Some(cache), Some(rect)) = (&self.cache, rect.intersection(self.view)) {
            target.copy_from(cache, [rect.left, rect.top], rect);
        }
    }

    fn slid(&self) -> Option<&[Rect]> {
        self.slid.as_deref()
    }
}
