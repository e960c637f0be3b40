//! A layer of tiles, which serves as part of the backdrop or as sprites above it.

use super::{pose::scroll, sheet::Sheet};
use crate::{
    Result,
    engine::{Stamp, TileLayer},
    geometry::{Lattice, Point, Rect, Site, Size},
    pipeline::{Moment, Source},
    raster::{Cell, Placement, Surface, Transform},
};
use std::{fmt::Write, sync::Arc};

/// What may stand at a site.
pub(super) enum Tile {
    Empty,
    Still(Arc<Sheet>, u32),
    Animated(Arc<Sheet>, u32),
    /// Other tiles, by number, each from its frame on. The first is from frame 0.
    Edited(Vec<(u32, u32)>),
}

pub(super) struct Scenery {
    pub name: String,
    /// Its place among the scene's layers, if it is not in the backdrop.
    pub layer: u32,
    pub offset: Point,
    pub parallax: [f64; 2],
    pub opacity: u8,
    pub lattice: Lattice,
    /// Row by row, the number of each site's tile.
    pub grid: Vec<u32>,
    pub tiles: Vec<Tile>,
    /// The box around all tiles, from a site's corner.
    pub reach: Rect,
    /// The numbers of the tiles that are animated or edited.
    pub restless: Vec<u32>,
}

impl Scenery {
    fn cell(&self, tile: u32, frame: u32) -> Option<&Cell> {
        match &self.tiles[tile as usize] {
            Tile::Empty => None,
            Tile::Still(sheet, cell) => Some(&sheet.cells[*cell as usize]),
            Tile::Animated(sheet, animation) => Some(sheet.animated(*animation, frame)),
            Tile::Edited(edits) => {
                self.cell(edits[edits.partition_point(|&(from, _)| from <= frame) - 1].1, frame)
            }
        }
    }

    /// Visits each site that may touch `area`, with the number of its tile.
    fn visit(&self, scroll: Point, area: Rect, mut visit: impl FnMut(Site, u32)) {
        self.lattice.visit(self.offset - scroll, self.reach, area, |site| {
            let [column, row] = site.wrapped.map(|index| index as usize);
            visit(site, self.grid[row * self.lattice.extent.width as usize + column]);
        });
    }

    fn place(&self, site: Site, tile: u32, frame: u32, area: Rect) -> Option<Placement<'_>> {
        let transform = Transform { opacity: self.opacity, ..Transform::IDENTITY };
        Placement::new(self.cell(tile, frame)?, site.corner, &transform, area)
    }

    /// Roughly the most tiles that a view can show.
    pub fn crowd(&self, view: Size) -> u64 {
        self.lattice.most_sites(self.reach, view)
    }

    pub fn mixes_colors(&self) -> bool {
        !matches!(self.opacity, 0 | 255)
    }
}

impl<'art> Source<'art> for &'art Scenery {
    fn paint(&self, Moment { frame, camera, view }: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        self.visit(scroll(camera, self.parallax), view, |site, tile| {
            let placed = self.place(site, tile, frame, view);
            stamps.extend(placed.map(|placed| Stamp::new(self.lattice.id(site), self.layer, placed)));
        });
        Ok(())
    }

    fn name(&self, id: u64, name: &mut String) {
        let [column, row] = self.lattice.wrapped(id);
        write!(name, "{}[{column},{row}]", self.name).expect("a string takes any text");
    }
}

/// Scenery as a layer of the backdrop, at some frame.
pub(super) struct BackdropLayer<'art> {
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

    fn take_changes(&mut self, scroll: Point, view: Rect, changes: &mut Vec<Rect>) {
        let (scenery, frames) =
            (self.scenery, [std::mem::replace(&mut self.settled, self.frame), self.frame]);
        let differs = |&tile: &u32| match frames.map(|frame| scenery.cell(tile, frame)) {
            [Some(old), Some(new)] => !old.looks_like(new),
            [old, new] => old.is_some() != new.is_some(),
        };
        let changed: Vec<u32> = scenery.restless.iter().copied().filter(differs).collect();
        if changed.is_empty() {
            return;
        }
        let mut rects = Vec::new();
        scenery.visit(scroll, view, |site, tile| {
            if changed.binary_search(&tile).is_ok() {
                rects.extend(
                    frames
                        .into_iter()
                        .filter_map(|frame| Some(scenery.place(site, tile, frame, view)?.bounds())),
                );
            }
        });
        rects.sort_unstable_by_key(|rect| (rect.top, rect.left, rect.right, rect.bottom));
        rects.dedup();
        changes.append(&mut rects);
    }
}
