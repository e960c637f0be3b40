//! How a map's tile is scaled, flipped and turned, worked out into a [`Figure`] by Tiled's rules.

use crate::{
    geometry::{Point, Rect, Size, round, sin_cos},
    import::map::MapTile,
    input::{Cause, limits},
    raster::{Blend, Transform},
    scene::{
        scenery::Figure,
        sprites::{Sheet, check_scale},
    },
};
use std::sync::Arc;

/// Tiled steps through a tile's pixels in fixed point, with this as the smallest step.
const FINEST_STEP: f64 = 1.0 / 65536.0;

/// The box that a tile is to fill, around a pivot.
#[derive(Clone, Copy)]
pub(super) struct TileBox {
    /// From the site's corner.
    pub pivot: [f64; 2],
    pub size: [f64; 2],
    /// The point of the box that lies on the pivot, as a share of its size.
    pub alignment: [f64; 2],
    /// Degrees clockwise about the pivot.
    pub rotation: f64,
    pub tint: [u8; 3],
    pub opacity: u8,
    pub blend: Blend,
}

impl TileBox {
    /// Equal for boxes that are equal.
    pub fn key(&self) -> [u64; 6] {
        let [x, y] = self.pivot;
        let [width, height] = self.size;
        [x, y, width, height, self.rotation, self.opacity.into()].map(f64::to_bits)
    }

    /// Stands a cell of `sheet` in the box, as one step of `tile`.
    pub fn figure(&self, tile: &MapTile, sheet: &Arc<Sheet>, cell: u32) -> Result<Figure, Cause> {
        let natural = sides(sheet.cells[cell as usize].size());
        let mut scale = both(|axis| self.size[axis] / natural[axis]);
        if tile.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        scale.into_iter().try_for_each(check_scale).map_err(Cause::new)?;

        let mut centre = both(|axis| self.size[axis] * (0.5 - self.alignment[axis]) + tile.offset[axis] * scale[axis]);
        let &MapTile { mut turn, mut flip, .. } = tile;
        if tile.is_transposed {
            // A quarter turn and a flip, after which the box keeps its bottom left corner.
            (turn, flip) = (turn + 90.0, [flip[1], !flip[0]]);
            centre = centre.map(|part| part + (self.size[1] - self.size[0]) / 2.0);
        }
        let centre = turned(centre, self.rotation);
        let rotation = (self.rotation + turn).rem_euclid(360.0);
        let corner = |signs: [f64; 2]| {
            let arm = turned(both(|axis| signs[axis] * natural[axis] * scale[axis] / 2.0), rotation);
            both(|axis| self.pivot[axis] + centre[axis] + arm[axis])
        };

        let reach = box_around([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(corner))?;
        let top_left = corner([-1.0, -1.0]);
        let tie_break = turned(tie_break(flip, scale), rotation);
        // A tile on a half pixel moves right or down, unless it is mirrored that way.
        let (offset, _) = split(both(|axis| top_left[axis] + tie_break[axis].min(0.0)));
        let nudge = both(|axis| top_left[axis] + tie_break[axis] - [offset.x, offset.y][axis] as f64);
        let transform = Transform {
            anchor: None,
            rotation,
            scale,
            flip,
            tint: self.tint,
            opacity: self.opacity,
            blend: self.blend,
            ..Transform::IDENTITY
        };
        Ok(Figure { sheet: sheet.clone(), cell, offset, nudge, transform, reach })
    }
}

/// A tiny move along a tile's own axes, after which a pixel whose centre fell just between two of the tile's shows
/// the one that Tiled picks: the earlier in the image, unless rounded steps along a mirrored row have fallen short.
fn tie_break(flip: [bool; 2], scale: [f64; 2]) -> [f64; 2] {
    let steps_exactly = (1.0 / scale[0] / FINEST_STEP).fract() == 0.0;
    [flip[0] && steps_exactly, flip[1]].map(|backwards| if backwards { -FINEST_STEP } else { FINEST_STEP })
}

pub(super) fn both(along: impl FnMut(usize) -> f64) -> [f64; 2] {
    std::array::from_fn(along)
}

pub(super) fn sides(size: Size) -> [f64; 2] {
    [size.width, size.height].map(f64::from)
}

/// The nearest whole point, and the rest.
pub(super) fn split([x, y]: [f64; 2]) -> (Point, [f64; 2]) {
    let whole = Point::new(round(x), round(y));
    (whole, [x - whole.x as f64, y - whole.y as f64])
}

/// Refuses a point that is too far out for the rects around it.
pub(super) fn check_near(point: [f64; 2]) -> Result<(), Cause> {
    let limit = limits::MAP_COORDINATE;
    let is_near = point.iter().all(|part| part.abs() <= limit as f64);
    Cause::unless(is_near, format_args!("a tile lies over the limit of {limit} pixels away"))
}

fn turned([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (sin, cos) = sin_cos(degrees);
    [x * cos - y * sin, x * sin + y * cos]
}

fn box_around(corners: [[f64; 2]; 4]) -> Result<Rect, Cause> {
    corners.into_iter().try_for_each(check_near)?;
    let [left, top] = both(|axis| corners.iter().fold(f64::MAX, |least, corner| least.min(corner[axis])).floor());
    let [right, bottom] = both(|axis| corners.iter().fold(f64::MIN, |most, corner| most.max(corner[axis])).ceil());
    Ok(Rect { left: left as i32, top: top as i32, right: right as i32, bottom: bottom as i32 })
}
