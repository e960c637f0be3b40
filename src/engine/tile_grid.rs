use super::TileLayer;
use crate::{
    geometry::{Lattice, Point, Rect, Site, Size},
    raster::{Cell, Placement, Surface, Transform},
};
use rustc_hash::FxHashSet;

/// The simplest [`TileLayer`]: rows and columns of cells, each cut to the pitch of the grid.
#[derive(Debug)]
pub struct TileGrid<'art> {
    lattice: Lattice,
    tiles: Vec<Option<&'art Cell>>,
    changed: FxHashSet<[u32; 2]>,
}

impl<'art> TileGrid<'art> {
    /// An empty grid of `extent` columns and rows, `pitch` pixels apart, that may repeat along x and along y.
    ///
    /// # Panics
    /// If the pitch is zero.
    pub fn new(extent: Size, pitch: Size, repeat: [bool; 2]) -> Self {
        assert!(pitch.area() > 0, "a tile needs a size");
        let tiles = vec![None; extent.area() as usize];
        Self { lattice: Lattice::orthogonal(extent, pitch, repeat), tiles, changed: FxHashSet::default() }
    }

    /// Puts `tile` at a column and row, in every repeat. The next update repaints it.
    ///
    /// # Panics
    /// If the place is outside the grid.
    pub fn set(&mut self, at: [u32; 2], tile: Option<&'art Cell>) {
        assert!(at[0] < self.lattice.extent.width, "column {} is outside the grid", at[0]);
        let index = self.index(at);
        self.tiles[index] = tile;
        self.changed.insert(at);
    }

    fn index(&self, [column, row]: [u32; 2]) -> usize {
        row as usize * self.lattice.extent.width as usize + column as usize
    }

    /// Visits the sites in `area`, each with the part of the area that it takes up.
    fn visit(&self, scroll: Point, area: Rect, mut visit: impl FnMut(Site, Rect)) {
        let pitch = self.lattice.pitch;
        self.lattice.visit(Point::default() - scroll, pitch.rect(), area, |site| {
            let far_corner = site.corner + Point::new(pitch.width.into(), pitch.height.into());
            area.clip(site.corner, far_corner).into_iter().for_each(|rect| visit(site, rect));
        });
    }
}

impl TileLayer for TileGrid<'_> {
    fn paint(&self, scroll: Point, area: Rect, target: &mut Surface) {
        self.visit(scroll, area, |site, rect| {
            let tile = self.tiles[self.index(site.wrapped)];
            if let Some(placed) = tile.and_then(|cell| Placement::new(cell, site.corner, &Transform::IDENTITY, rect)) {
                target.draw(&placed, rect);
            }
        });
    }

    fn bounds(&self, scroll: Point, view: Rect) -> Option<Rect> {
        self.lattice.bounds(Point::default() - scroll, self.lattice.pitch.rect(), view)
    }

    fn take_changes(&mut self, scroll: Point, view: Rect, changes: &mut Vec<Rect>) {
        let changed = std::mem::take(&mut self.changed);
        if !changed.is_empty() {
            self.visit(scroll, view, |site, rect| changes.extend(changed.contains(&site.wrapped).then_some(rect)));
        }
    }
}
