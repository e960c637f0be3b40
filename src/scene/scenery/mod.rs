//! Layers of tiles: which tile stands where.
//!
//! A piece of [`Scenery`] has a [`Layout`], which gives each site the number of a tile, and [`Tiles`], which say what
//! each number shows on a frame. In the backdrop it is composed into a cache (`backdrop`). Above the backdrop, each
//! tile in view is a stamp like a sprite's.

mod backdrop;
mod decals;
mod layout;
mod shown;
mod tiles;

pub(super) use backdrop::BackdropLayer;
pub(super) use layout::{BLOCK, Layout, Numbers, Scatter, SiteGrid, Spot};
pub(super) use tiles::{EMPTY, Edit, Figure, Tiles};

use super::{
    Track,
    sprites::{opacity_byte, scroll},
};
use crate::{
    Result,
    engine::Stamp,
    geometry::{Point, Rect, Site, Size, round},
    input::{Cause, limits},
    pipeline::{Moment, Source},
    raster::Placement,
};
use std::sync::Arc;

pub(crate) struct Scenery {
    pub name: String,
    /// Its place among the scene's layers, if it is not in the backdrop.
    pub layer: u32,
    pub offset: Point,
    pub parallax: [f64; 2],
    pub motion: Arc<Motion>,
    pub layout: Layout,
    pub tiles: Tiles,
    /// The box around all tiles, from a site's corner.
    pub reach: Rect,
}

/// The tracks of scenery that drifts or fades. The layers of a map share them.
#[derive(Default)]
pub(crate) struct Motion {
    /// Added to its offset.
    pub offset: Option<[Track<f64>; 2]>,
    /// Multiplies the opacity of its tiles.
    pub opacity: Option<Track<f64>>,
}

/// Scenery on one frame.
#[derive(Clone, Copy)]
struct Showing<'art> {
    scenery: &'art Scenery,
    frame: u32,
    offset: Point,
    opacity: u8,
}

impl Scenery {
    pub fn new(name: String, offset: Point, parallax: [f64; 2], layout: Layout, tiles: Tiles) -> Self {
        let reach = tiles.furthest_reach();
        Self { name, layer: 0, offset, parallax, motion: Arc::default(), layout, tiles, reach }
    }

    fn on(&self, frame: u32) -> Showing<'_> {
        let Motion { offset, opacity } = &*self.motion;
        let drift = offset.as_ref().map(|[x, y]| Point::new(round(x.mixed(frame, 0)), round(y.mixed(frame, 0))));
        let opacity = opacity.as_ref().map_or(u8::MAX, |track| opacity_byte(track.mixed(frame, 0)));
        Showing { scenery: self, frame, offset: self.offset + drift.unwrap_or_default(), opacity }
    }

    /// Roughly the most tiles that a view can show.
    pub fn crowd(&self, view: Size) -> u64 {
        self.layout.most_sites(self.reach, view)
    }

    /// Fails if tiles are so small or overlap so far that one frame would take too long.
    pub fn check_density(&self, view: Size) -> Result<(), Cause> {
        let in_view = self.crowd(view);
        Cause::unless(
            in_view <= limits::TILES_IN_VIEW,
            format_args!("the view would show {in_view} tiles of it, over the limit of {}", limits::TILES_IN_VIEW),
        )?;
        let depth = self.layout.overdraw(&self.tiles, view);
        Cause::unless(
            depth <= limits::TILE_OVERDRAW,
            format_args!("its tiles would overlap {depth} deep, over the limit of {}", limits::TILE_OVERDRAW),
        )
    }
}

impl<'art> Showing<'art> {
    /// Visits each site that may touch `area`, with the number of its tile.
    #[inline]
    fn visit(&self, scroll: Point, area: Rect, visit: impl FnMut(Site, u32)) {
        self.scenery.layout.visit(self.offset - scroll, self.scenery.reach, area, visit);
    }

    #[inline]
    fn place(&self, site: Site, tile: u32, area: Rect) -> Option<Placement<'art>> {
        self.scenery.tiles.figure(tile, self.frame)?.place(site.corner, self.opacity, area)
    }
}

impl<'art> Source<'art> for &'art Scenery {
    fn paint(&self, Moment { frame, camera, view, .. }: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let showing = self.on(frame);
        showing.visit(scroll(camera, self.parallax), view, |site, tile| {
            let placed = showing.place(site, tile, view);
            stamps.extend(placed.map(|placed| Stamp::new(self.layout.id(site), self.layer, placed)));
        });
        Ok(())
    }

    fn name(&self, id: u64, name: &mut String) {
        name.push_str(&self.name);
        self.layout.name(id, name);
    }
}
