//! Where the tiles and objects of each orientation land in the picture.

use super::node::Node;
use crate::{
    Result,
    geometry::{Lattice, Pattern, Point, Rect, Size},
    import::map::{Chunk, TileField},
    input::{Cause, cause, limits},
};

const RENDER_ORDERS: [(&str, [bool; 2]); 4] = [
    ("right-down", [false, false]),
    ("right-up", [false, true]),
    ("left-down", [true, false]),
    ("left-up", [true, true]),
];

#[derive(Clone, Copy)]
enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
    Oblique,
}

const ORIENTATIONS: [(&str, Orientation); 5] = [
    ("orthogonal", Orientation::Orthogonal),
    ("isometric", Orientation::Isometric),
    ("staggered", Orientation::Staggered),
    ("hexagonal", Orientation::Hexagonal),
    ("oblique", Orientation::Oblique),
];

pub(super) struct Projection {
    /// Of the size that the map declares, which means little if it is infinite.
    pub lattice: Lattice,
    pub is_infinite: bool,
    /// The size of a tile, as the map declares it.
    pub tile: Size,
    /// Whether the flips of a global id include turns by sixths.
    pub is_hexagonal: bool,
    /// The height of the box that a tile stands in.
    baseline: u32,
    /// The length of a hexagon's straight sides.
    side: i64,
}

/// The tile size of a map or a tileset.
pub(super) fn tile_size(node: &Node) -> Result<Size> {
    Ok(Size::new(node.required("tilewidth", 1..=limits::SIDE)?, node.required("tileheight", 1..=limits::SIDE)?))
}

impl Projection {
    pub fn of(map: &Node) -> Result<Self> {
        let [columns, rows] = ["width", "height"].map(|key| map.required(key, 0..=limits::MAP_COORDINATE));
        let extent = Size::new(columns?, rows?);
        let tile = tile_size(map)?;
        let mut projection = Self {
            lattice: Lattice::orthogonal(extent, tile, [false; 2]),
            is_infinite: map.flag("infinite")? == Some(true),
            tile,
            is_hexagonal: false,
            baseline: tile.height,
            side: 0,
        };
        let pixels = |key| map.whole(key, -limits::SIDE..=limits::SIDE).map(Option::unwrap_or_default);
        let backwards = || map.choice("renderorder", &RENDER_ORDERS).map(Option::unwrap_or_default);
        match map.choice("orientation", &ORIENTATIONS)?.unwrap_or(Orientation::Orthogonal) {
            Orientation::Orthogonal => projection.lattice.pattern = Pattern::Square { backwards: backwards()? },
            Orientation::Isometric => projection.lattice.pattern = Pattern::Diamond,
            Orientation::Staggered => projection.stagger(map, 0)?,
            Orientation::Hexagonal => {
                projection.is_hexagonal = true;
                projection.stagger(map, pixels("hexsidelength")?)?;
            }
            Orientation::Oblique => projection.skew(map, [pixels("skewx")?, pixels("skewy")?], backwards()?)?,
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
        (self.lattice.pattern, self.lattice.pitch, self.baseline) = match along_x {
            true => (Pattern::StaggeredColumns { parity }, Size::new(step, breadth), breadth),
            false => (Pattern::StaggeredRows { parity }, Size::new(breadth, step), length),
        };
        let too_small = format_args!("tiles of {} with sides of {side} are too small to stagger", self.tile);
        map.ensure(self.lattice.pitch.area() > 0 && length > 0, "tilewidth", too_small)
    }

    fn skew(&mut self, map: &Node, skew: [i32; 2], backwards: [bool; 2]) -> Result<()> {
        self.lattice.pattern = match skew {
            [0, 0] => Pattern::Square { backwards },
            _ => Pattern::Skewed { skew, backwards },
        };
        let is_flat = i64::from(skew[0]) * i64::from(skew[1]) == self.tile.area() as i64;
        map.ensure(!is_flat, "skewx", "this skew lays all the tiles on one line")
    }

    /// A tile layer with these chunks.
    pub fn field(&self, chunks: Vec<Chunk>) -> TileField {
        let origin = match self.lattice.pattern {
            // Tiled starts tiles of an odd height a pixel lower.
            Pattern::Diamond => Point::new(self.apex() - i64::from(self.tile.width / 2), (self.tile.height % 2).into()),
            // A tile stands on the line between its row and the next, which is one skew further along.
            Pattern::Skewed { skew: [x, _], .. } => Point::new(x.into(), 0),
            _ => Point::default(),
        };
        let Self { is_infinite, baseline, .. } = *self;
        TileField { lattice: self.lattice.clone(), is_infinite, origin, baseline, chunks }
    }

    /// The distance at which the map repeats.
    pub fn period(&self) -> Result<Point, Cause> {
        let Lattice { extent, pitch, pattern, .. } = self.lattice;
        let length = |count: u32, step: u32| i64::from(count) * i64::from(step);
        match pattern {
            _ if self.is_infinite => Err(cause!("an infinite map has no size to repeat by")),
            Pattern::Diamond => Err(cause!("an isometric map is a diamond, which cannot repeat along x or y")),
            Pattern::Skewed { .. } => Err(cause!("an oblique map is slanted, and cannot repeat along x or y")),
            _ => Ok(Point::new(length(extent.width, pitch.width), length(extent.height, pitch.height))),
        }
    }

    /// How far right the top of an isometric map lies.
    fn apex(&self) -> i64 {
        i64::from(self.lattice.extent.height) * i64::from(self.tile.width) / 2
    }

    /// Where a position in the map's own pixels lies in the picture.
    pub fn locate(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [width, height] = [self.tile.width, self.tile.height].map(f64::from);
        match self.lattice.pattern {
            Pattern::Diamond => {
                // The axes run along the columns and rows, and both count a tile's height to a tile.
                let [column, row] = [x / height, y / height];
                [(column - row) * width / 2.0 + self.apex() as f64, (column + row) * height / 2.0]
            }
            Pattern::Skewed { skew, .. } => [x + f64::from(skew[0]) / height * y, y + f64::from(skew[1]) / width * x],
            _ => [x, y],
        }
    }

    /// The point of a tile object that sits at its position, unless its tileset says.
    pub fn alignment(&self) -> [f64; 2] {
        [if self.lattice.pattern == Pattern::Diamond { 0.5 } else { 0.0 }, 1.0]
    }

    /// The top-left and the size of the box around some columns and rows.
    pub fn bounds(&self, tiles: Rect) -> (Point, Point) {
        let [left, top, columns, rows] = <[i32; 4]>::from(tiles).map(i64::from);
        let [width, height] = [self.lattice.pitch.width, self.lattice.pitch.height].map(i64::from);
        let unshifted = Point::new(left * width, top * height);
        let size = Point::new(columns * width, rows * height);
        // A lone row or column has no spare half tile, so the box moves with it if it is a shifted one.
        let first = self.lattice.corner(Point::new(left, top));
        match self.lattice.pattern {
            Pattern::Square { .. } => (first, size),
            Pattern::StaggeredRows { .. } if rows <= 1 => (first, size + Point::new(0, height - self.side)),
            Pattern::StaggeredRows { .. } => (unshifted, size + Point::new(width / 2, height - self.side)),
            Pattern::StaggeredColumns { .. } if columns <= 1 => (first, size + Point::new(width - self.side, 0)),
            Pattern::StaggeredColumns { .. } => (unshifted, size + Point::new(width - self.side, height / 2)),
            Pattern::Diamond => (
                Point::new((left - top - rows) * width / 2 + self.apex(), (left + top) * height / 2),
                Point::new((columns + rows) * width / 2, (columns + rows) * height / 2),
            ),
            Pattern::Skewed { skew, .. } => {
                let [x, y] = [rows * i64::from(skew[0]), columns * i64::from(skew[1])];
                (first + Point::new(x.min(0), y.min(0)), size + Point::new(x.abs(), y.abs()))
            }
        }
    }
}
