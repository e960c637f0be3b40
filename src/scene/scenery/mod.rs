//! A layer of tiles, which serves as part of the backdrop or as sprites above it.

mod layout;
mod tiles;

pub(super) use layout::{BLOCK, Grid, Layout, Numbers, Scatter, Spot};
pub(super) use tiles::{EMPTY, Edit, Figure, Tiles};

use super::sprites::scroll;
use crate::{
    Result,
    engine::{Stamp, TileLayer},
    geometry::{Point, Rect, Site, Size},
    input::limits,
    pipeline::{Moment, Source},
    raster::{Placement, Surface},
};
use rustc_hash::FxHashMap;

/// Up to this many restless tiles, asking each whether it has changed is cheaper than a look through the view.
const FEW_RESTLESS: usize = 256;

pub(crate) struct Scenery {
    pub name: String,
    /// Its place among the scene's layers, if it is not in the backdrop.
    pub layer: u32,
    pub offset: Point,
    pub parallax: [f64; 2],
    pub layout: Layout,
    pub tiles: Tiles,
    /// The box around all tiles, from a site's corner.
    pub reach: Rect,
}

impl Scenery {
    pub fn new(name: String, offset: Point, parallax: [f64; 2], layout: Layout, tiles: Tiles) -> Self {
        Self { name, layer: 0, offset, parallax, layout, reach: tiles.furthest_reach(), tiles }
    }

    /// Visits each site that may touch `area`, with the number of its tile.
    fn visit(&self, scroll: Point, area: Rect, visit: impl FnMut(Site, u32)) {
        self.layout.visit(self.offset - scroll, self.reach, area, visit);
    }

    #[inline]
    fn place(&self, site: Site, tile: u32, frame: u32, area: Rect) -> Option<Placement<'_>> {
        self.tiles.figure(tile, frame)?.place(site.corner, area)
    }

    /// Roughly the most tiles that a view can show.
    pub fn crowd(&self, view: Size) -> u64 {
        self.layout.most_sites(self.reach, view)
    }

    pub fn mixes_colors(&self) -> bool {
        self.tiles.mixes_colors()
    }

    /// Fails if tiles are so small or overlap so far that one frame would take too long.
    pub fn check_density(&self, view: Size) -> Result<(), String> {
        let (in_view, depth) = (self.crowd(view), self.layout.overdraw(&self.tiles, view));
        if in_view > limits::TILES_IN_VIEW {
            Err(format!("the view would show {in_view} tiles of it, over the limit of {}", limits::TILES_IN_VIEW))
        } else if depth > limits::TILE_OVERDRAW {
            Err(format!("its tiles would overlap {depth} deep, over the limit of {}", limits::TILE_OVERDRAW))
        } else {
            Ok(())
        }
    }
}

impl<'art> Source<'art> for &'art Scenery {
    fn paint(&self, Moment { frame, camera, view, .. }: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        self.visit(scroll(camera, self.parallax), view, |site, tile| {
            let placed = self.place(site, tile, frame, view);
            stamps.extend(placed.map(|placed| Stamp::new(self.layout.id(site), self.layer, placed)));
        });
        Ok(())
    }

    fn name(&self, id: u64, name: &mut String) {
        name.push_str(&self.name);
        self.layout.name(id, name);
    }
}

/// Scenery as a layer of the backdrop, at some frame.
pub(crate) struct BackdropLayer<'art> {
    scenery: &'art Scenery,
    pub frame: u32,
    /// The frame on which changes were last taken.
    settled: u32,
}

impl<'art> BackdropLayer<'art> {
    pub fn new(scenery: &'art Scenery) -> Self {
        Self { scenery, frame: 0, settled: 0 }
    }
}

impl TileLayer for BackdropLayer<'_> {
    fn scroll(&self, camera: Point) -> Point {
        scroll(camera, self.scenery.parallax)
    }

    fn paint(&self, scroll: Point, area: Rect, target: &mut Surface) {
        self.scenery.visit(scroll, area, |site, tile| {
            if let Some(placed) = self.scenery.place(site, tile, self.frame, area) {
                target.draw(&placed, area);
            }
        });
    }

    fn bounds(&self, scroll: Point, view: Rect) -> Option<Rect> {
        self.scenery.layout.bounds(self.scenery.offset - scroll, self.scenery.reach, view)
    }

    fn take_changes(&mut self, scroll: Point, view: Rect, changes: &mut Vec<Rect>) {
        let (scenery, frames) = (self.scenery, [std::mem::replace(&mut self.settled, self.frame), self.frame]);
        let (tiles, mut verdicts) = (&scenery.tiles, FxHashMap::default());
        let mut differs = |tile: u32| *verdicts.entry(tile).or_insert_with(|| tiles.differs(tile, frames));
        if tiles.restless().len() <= FEW_RESTLESS && !tiles.restless().iter().any(|&tile| differs(tile)) {
            return;
        }
        let mut rects = Vec::new();
        scenery.visit(scroll, view, |site, tile| {
            if tiles.is_restless(tile) && differs(tile) {
                rects.extend(
                    frames.into_iter().filter_map(|frame| Some(scenery.place(site, tile, frame, view)?.bounds())),
                );
            }
        });
        rects.sort_unstable_by_key(|rect| (rect.top, rect.left, rect.right, rect.bottom));
        rects.dedup();
        changes.append(&mut rects);
    }
}
