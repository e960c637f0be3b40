//! A map as any editor's file gives it: layers of numbered tiles, with every image read and every id looked up.

use super::image::ImagePart;
use crate::{
    geometry::{Lattice, Point, Rect, Size},
    input::Cause,
    raster::{Blend, Rgb},
};

/// The number of the tile that shows nothing.
pub(crate) const NO_TILE: u32 = 0;

/// What a scene wants of a map. Only the files that this much shows are read.
#[derive(Clone, Copy, Default)]
pub(crate) struct MapRequest<'a> {
    /// The names of the layers and groups to draw, rather than all that are visible.
    pub only: Option<&'a [String]>,
    /// The ids of more tiles to look up, as the map's own data would give them.
    pub extra_tiles: &'a [u32],
    /// Whether tiles will be edited, so that even an empty tile layer is wanted.
    pub has_edits: bool,
    /// Whether the map will repeat.
    pub repeats: bool,
    /// The last moment that is shown, in milliseconds. Later steps of animations are left out.
    pub until: u64,
    /// Whether [`Map::bounds`] will be used. Hidden layers then have to be measured.
    pub is_whole: bool,
}

pub(crate) struct Map {
    /// As it looks over black.
    pub background: Rgb,
    /// The top-left and the bottom-right of the picture that its editor exports.
    pub bounds: [Point; 2],
    /// The distance at which it repeats, or why it cannot.
    pub period: Result<Point, Cause>,
    /// The camera at which layers of any parallax line up.
    pub parallax_origin: [f64; 2],
    /// Those to be drawn, bottom first.
    pub layers: Vec<MapLayer>,
    /// Of every layer and group, drawn or not.
    pub names: Vec<String>,
    /// By number. [`NO_TILE`] and the editor's own marks are `None`.
    pub tiles: Vec<Option<MapTile>>,
    /// The number of each of [`MapRequest::extra_tiles`].
    pub extra_tiles: Vec<Result<u32, Cause>>,
}

pub(crate) struct MapLayer {
    pub name: String,
    pub appearance: Appearance,
    /// Bottom first.
    pub parts: Vec<LayerPart>,
}

/// How a layer is drawn, with all the groups around it taken into account.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    /// Red, green and blue, from 0 to 1.
    pub tint: [f64; 3],
    /// Includes the alpha of the tint.
    pub opacity: f64,
    pub blend: Blend,
}

impl Appearance {
    pub const PLAIN: Self =
        Self { offset: [0.0; 2], parallax: [1.0; 2], tint: [1.0; 3], opacity: 1.0, blend: Blend::Normal };
}

pub(crate) enum LayerPart {
    Tiles(TileField),
    /// In drawing order.
    Objects(Vec<MapObject>),
    Image {
        image: ImagePart,
        repeat: [bool; 2],
    },
}

/// Tiles that stand on the sites of a lattice.
pub(crate) struct TileField {
    pub lattice: Lattice,
    /// Whether the lattice's extent means nothing, and the chunks say how far the tiles go.
    pub is_infinite: bool,
    /// The corner of the site at column 0 and row 0.
    pub origin: Point,
    /// How far below its site's corner a tile's bottom left corner stands.
    pub baseline: u32,
    pub chunks: Vec<Chunk>,
}

/// A block of a layer's tiles. A finite layer is one.
pub(crate) struct Chunk {
    /// In columns and rows.
    pub area: Rect,
    /// Row by row.
    pub tiles: Vec<u32>,
}

impl Chunk {
    /// Each tile but [`NO_TILE`], with its column and row.
    pub fn occupied(&self) -> impl Iterator<Item = ([i32; 2], u32)> {
        let Rect { left, top, .. } = self.area;
        let rows = self.tiles.chunks(self.area.width().max(1) as usize).zip(top..);
        rows.flat_map(move |(tiles, row)| tiles.iter().zip(left..).map(move |(&tile, column)| ([column, row], tile)))
            .filter(|&(_, tile)| tile != NO_TILE)
    }
}

/// A tile that stands anywhere.
pub(crate) struct MapObject {
    /// What reports call it.
    pub id: u32,
    pub tile: u32,
    pub position: [f64; 2],
    /// A side of zero stands for the tile's own.
    pub size: [f64; 2],
    /// Degrees clockwise about its position.
    pub rotation: f64,
    pub opacity: f64,
}

/// One way of showing one of a tileset's tiles.
#[derive(Clone)]
pub(crate) struct MapTile {
    /// What it shows in turn, and for how many milliseconds. There is at least one, and all fill the same box.
    pub steps: Vec<(ImagePart, u64)>,
    /// Whether it starts again after its last step, rather than stay there.
    pub loops: bool,
    /// Its box as an object.
    pub size: Size,
    /// Its box in a [`TileField`].
    pub size_on_lattice: Size,
    /// Whether it keeps its shape in a box of another, and is centred there.
    pub keeps_aspect: bool,
    /// The point of its box that sits at an object's position, as a share of the size.
    pub alignment: [f64; 2],
    /// Moves it, in its own pixels.
    pub offset: [f64; 2],
    /// Swaps x and y before the flips. The box keeps its bottom left corner.
    pub is_transposed: bool,
    pub flip: [bool; 2],
    /// Degrees clockwise about its centre, after the flips.
    pub turn: f64,
    pub opacity: f64,
}

impl MapTile {
    /// A still image as it is, which as an object hangs from its top-left corner.
    pub fn still(image: ImagePart) -> Self {
        let size = image.rect.size();
        Self {
            steps: vec![(image, 0)],
            loops: false,
            size,
            size_on_lattice: size,
            keeps_aspect: false,
            alignment: [0.0; 2],
            offset: [0.0; 2],
            is_transposed: false,
            flip: [false; 2],
            turn: 0.0,
            opacity: 1.0,
        }
    }
}
