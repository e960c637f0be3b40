//! The edges of a whole map's picture, as Tiled 1.12 finds them. Hidden layers count too, and objects never.

use super::projection::Projection;
use crate::{
    geometry::{Point, Rect, Size},
    import::map::Chunk,
};
use std::ops::Range;

/// The editor holds tiles in blocks of this size, whatever the size of the file's chunks.
const EDITOR_CHUNK: Size = Size::new(16, 16);

#[derive(Default)]
pub(super) struct MapBounds {
    /// Of an infinite map: the editor's blocks that hold any tile, in columns and rows.
    tiles: Option<Rect>,
    /// Along x and y, the stretches that image layers cover without repeating.
    images: [Vec<Range<i64>>; 2],
    /// The most that any tile layer is moved left and up, and right and down.
    margins: [[i64; 2]; 2],
}

impl MapBounds {
    pub fn add_tile_layer(&mut self, offset: [f64; 2]) {
        for (margins, sign) in self.margins.iter_mut().zip([-1.0, 1.0]) {
            *margins = [0, 1].map(|axis| margins[axis].max((sign * offset[axis]).ceil() as i64));
        }
    }

    pub fn add_chunks(&mut self, chunks: &[Chunk]) {
        let sites = chunks.iter().flat_map(Chunk::occupied).map(|([x, y], _)| Rect::from_xywh(x, y, 1, 1));
        let hull = sites.chain(self.tiles).reduce(Rect::hull);
        self.tiles = hull.map(|hull| hull.snapped_outward(EDITOR_CHUNK));
    }

    pub fn add_image_layer(&mut self, offset: [f64; 2], size: [u32; 2], repeat: [bool; 2]) {
        for axis in (0..2).filter(|&axis| !repeat[axis]) {
            let end = offset[axis] + f64::from(size[axis]);
            self.images[axis].push(offset[axis].floor() as i64..end.ceil() as i64);
        }
    }

    /// The top-left and the bottom-right.
    pub fn corners(&self, projection: &Projection) -> [Point; 2] {
        let tiles = match projection.is_infinite {
            true => self.tiles.unwrap_or(Rect::from_xywh(0, 0, 1, 1)),
            false => projection.lattice.extent.rect(),
        };
        let (corner, size) = projection.bounds(tiles);
        let [across, down] = [(0, corner.x, size.x), (1, corner.y, size.y)].map(|(axis, start, length)| {
            let images = self.images[axis].iter();
            images.fold(start..start + length, |all, image| all.start.min(image.start)..all.end.max(image.end))
        });
        let [before, after] = self.margins.map(|[x, y]| Point::new(x, y));
        [Point::new(across.start, down.start) - before, Point::new(across.end, down.end) + after]
    }
}
