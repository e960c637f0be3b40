//! Where the tiles and objects of each orientation land in the picture.

use super::{node::Node, tileset::tile_size};
use crate::{
    Result,
    geometry::{Lattice, Pattern, Point, Rect, Size},
    input::limits,
};

const RENDER_ORDERS: [(&str, [bool; 2]); 4] = [
    ("right-down", [false, false]),
    ("right-up", [false, true]),
    ("left-down", [true, false]),
    ("left-up", [true, true]),
];

pub(crate) struct Projection {
    /// Of the size that the map declares, which means little if it is infinite.
    pub lattice: Lattice,
    /// The size of a tile, as the map declares it.
    pub tile: Size,
    /// The box that a tile stands in, on its bottom left corner.
    pub cell: Size,
    /// Whether the flips of a global id include turns by sixths.
    pub is_hexagonal: bool,
    /// The length of a hexagon's straight sides.
    side: i64,
}

impl Projection {
    pub(super) fn of(map: &Node) -> Result<Self> {
        let [columns, rows] = ["width", "height"].map(|key| map.required(key, 0..=limits::MAP_COORDINATE));
        let (extent, tile) = (Size::new(columns?, rows?), tile_size(map)?);
        let lattice = Lattice::orthogonal(extent, tile, [false; 2]);
        let mut projection = Self { lattice, tile, cell: tile, is_hexagonal: false, side: 0 };
        match map.text("orientation").unwrap_or("orthogonal") {
            "orthogonal" => {
                let backwards = map.choice("renderorder", &RENDER_ORDERS)?.unwrap_or_default();
                projection.lattice.pattern = Pattern::Square { backwards };
            }
            "isometric" => projection.lattice.pattern = Pattern::Diamond,
            "staggered" => projection.stagger(map, 0)?,
            "hexagonal" => {
                projection.is_hexagonal = true;
                projection.stagger(map, map.whole("hexsidelength", -limits::SIDE..=limits::SIDE)?.unwrap_or(0))?;
            }
            other => {
                let drawn = "only orthogonal, isometric, staggered and hexagonal ones";
                return Err(map.error("orientation", format_args!("{other:?} maps cannot be drawn, {drawn}")));
            }
        }
        Ok(projection)
    }

    /// Interlocks the rows or the columns, for tiles whose straight sides are `side` long.
    fn stagger(&mut self, map: &Node, side: i32) -> Result<()> {
        let parity = map.choice("staggerindex", &[("odd", 1), ("even", 0)])?.unwrap_or(1);
        let along_x = map.choice("staggeraxis", &[("x", true), ("y", false)])? == Some(true);
        let (length, breadth) = match along_x {
            true => (self.tile.width, self.tile.height & !1),
            false => (self.tile.height, self.tile.width & !1),
        };
        // Along the staggered axis a hexagon is a slope, its side and another slope, each in whole pixels.
        let slope = (length as i32 - side) / 2;
        let [step, length] = [slope + side, 2 * slope + side].map(|pixels| pixels.max(0) as u32);
        self.side = side.into();
        (self.lattice.pattern, self.lattice.pitch, self.cell) = match along_x {
            true => (Pattern::StaggeredColumns { parity }, Size::new(step, breadth), Size::new(length, breadth)),
            false => (Pattern::StaggeredRows { parity }, Size::new(breadth, step), Size::new(breadth, length)),
        };
        let too_small = format_args!("tiles of {} with sides of {side} are too small to stagger", self.tile);
        map.ensure(self.lattice.pitch.area() > 0 && self.cell.area() > 0, "tilewidth", too_small)
    }

    /// The corner of the lattice's first site.
    pub fn origin(&self) -> Point {
        match self.lattice.pattern {
            // Tiled starts tiles of an odd height a pixel lower.
            Pattern::Diamond => Point::new(self.apex() - i64::from(self.tile.width / 2), (self.tile.height % 2).into()),
            _ => Point::default(),
        }
    }

    /// How far right the top of an isometric map lies.
    fn apex(&self) -> i64 {
        i64::from(self.lattice.extent.height) * i64::from(self.tile.width) / 2
    }

    /// Where an object's position lies in the picture.
    pub fn locate(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.lattice.pattern != Pattern::Diamond {
            return [x, y];
        }
        // Both axes count a tile's height to a tile.
        let [width, height] = [self.tile.width, self.tile.height].map(f64::from);
        let [column, row] = [x / height, y / height];
        [(column - row) * width / 2.0 + self.apex() as f64, (column + row) * height / 2.0]
    }

    /// The point of a tile object that sits at its position, unless its tileset says.
    pub fn alignment(&self) -> [f64; 2] {
        [if self.lattice.pattern == Pattern::Diamond { 0.5 } else { 0.0 }, 1.0]
    }

    /// The top-left and the size of the box around some columns and rows.
    pub(super) fn bounds(&self, tiles: Rect) -> (Point, Point) {
        let [left, top, columns, rows] = <[i32; 4]>::from(tiles).map(i64::from);
        let Lattice { pitch, pattern, .. } = self.lattice;
        let [width, height] = [pitch.width, pitch.height].map(i64::from);
        let spare = match pattern {
            Pattern::Square { .. } => Point::default(),
            Pattern::StaggeredRows { .. } => Point::new(if rows > 1 { width / 2 } else { 0 }, height - self.side),
            Pattern::StaggeredColumns { .. } => Point::new(width - self.side, if columns > 1 { height / 2 } else { 0 }),
            Pattern::Diamond => {
                let corner = Point::new((left - top - rows) * width / 2 + self.apex(), (left + top) * height / 2);
                return (corner, Point::new((columns + rows) * width / 2, (columns + rows) * height / 2));
            }
        };
        // A lone row or column has no spare half tile, so the box moves with it if it is a shifted one.
        let corner = match pattern {
            Pattern::StaggeredRows { .. } if rows == 1 => self.lattice.corner(Point::new(left, top)),
            Pattern::StaggeredColumns { .. } if columns == 1 => self.lattice.corner(Point::new(left, top)),
            _ => Point::new(left * width, top * height),
        };
        (corner, Point::new(columns * width, rows * height) + spare)
    }
}
