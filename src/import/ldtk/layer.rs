//! The tiles of one layer.
//!
//! LDtk lists tiles in drawing order, each at any pixel. One that fits a square of the grid on which nothing lies yet
//! goes into a [`TileField`]. The rest, stacked or off the grid, become objects above that, in their order.

use super::format::{LayerDefinition, LayerInstance, TileSpec, TilesetDefinition};
use crate::{
    geometry::{Lattice, Point, Rect, Size, round},
    import::{
        image::ImagePart,
        map::{Chunk, LayerPart, MapObject, MapTile, NO_TILE, TileField},
    },
    input::{Cause, Files, limits},
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Numbers the distinct tiles that a layer shows.
pub(super) struct LayerTiles<'a> {
    image: Arc<RgbaImage>,
    tileset: &'a TilesetDefinition,
    /// Those of the whole map.
    tiles: &'a mut Vec<Option<MapTile>>,
    /// By the rect of the image, the flips, and the bits of the opacity.
    numbers: FxHashMap<(Rect, [bool; 2], u64), u32>,
    files: &'a Files,
}

impl<'a> LayerTiles<'a> {
    pub fn new(
        image: Arc<RgbaImage>,
        tileset: &'a TilesetDefinition,
        tiles: &'a mut Vec<Option<MapTile>>,
        files: &'a Files,
    ) -> Self {
        Self { image, tileset, tiles, numbers: FxHashMap::default(), files }
    }

    /// Places the layer's tiles, cut off at the edges of a level of this size.
    pub fn lay_out(
        &mut self,
        layer: &LayerInstance,
        definition: &LayerDefinition,
        level: Size,
        repeats: bool,
    ) -> Result<Vec<LayerPart>, Cause> {
        let count = layer.grid_tiles.len() + layer.auto_layer_tiles.len();
        let limit = limits::MAP_ITEMS;
        Cause::unless(count <= limit, format_args!("the layer is over the limit of {limit} tiles"))?;
        let side = self.tileset.tile_grid_size.0 as i32;
        let step = layer.grid_size.u32();
        let within = level.rect().translated(-layer.offset_x.0 as i32, -layer.offset_y.0 as i32);
        // A grid can only repeat by whole squares.
        let is_whole_squares = level.width.is_multiple_of(step) && level.height.is_multiple_of(step);
        let has_grid = side as u32 <= step && (is_whole_squares || !repeats);
        let mut squares = has_grid.then(|| Squares::new(level, step, self.files)).transpose()?;
        let mut objects = Vec::new();

        let by_hand = layer.grid_tiles.iter().map(|tile| (tile, true));
        let by_rule = layer.auto_layer_tiles.iter().map(|tile| (tile, false));
        for ((tile, is_by_hand), id) in by_hand.chain(by_rule).zip(0..) {
            let flip = [tile.flips.0 & 1 != 0, tile.flips.0 & 2 != 0];
            let [x, y] = corner(tile, flip, is_by_hand, definition, [step.into(), side.into()]);
            let whole = Rect::from_xywh(x, y, side, side);
            let Some(shown) = whole.intersection(within) else { continue };
            let cut_x = if flip[0] { whole.right - shown.right } else { shown.left - x };
            let cut_y = if flip[1] { whole.bottom - shown.bottom } else { shown.top - y };
            let source = shown.size().rect().translated(tile.src[0].0 as i32 + cut_x, tile.src[1].0 as i32 + cut_y);
            let number = self.number(source, flip, tile.alpha.map_or(1.0, |alpha| alpha.0.clamp(0.0, 1.0)))?;
            if !squares.as_mut().is_some_and(|squares| squares.try_to_hold(shown, number)) {
                let position = [shown.left, shown.top].map(f64::from);
                objects.push(MapObject { id, tile: number, position, size: [0.0; 2], rotation: 0.0, opacity: 1.0 });
            }
        }
        let objects = (!objects.is_empty()).then_some(LayerPart::Objects(objects));
        Ok(squares.map(|squares| LayerPart::Tiles(squares.into_field())).into_iter().chain(objects).collect())
    }

    /// The number of the tile that LDtk calls `id`. It counts a square that the image only partly fills.
    pub fn with_id(&mut self, id: u32) -> Result<u32, Cause> {
        let TilesetDefinition { tile_grid_size: side, spacing, padding, .. } = self.tileset;
        let step = side.u32() + spacing.u32();
        let count = |length: u32| length.saturating_sub(2 * padding.u32()).div_ceil(step);
        let extent = Size::new(count(self.image.width()), count(self.image.height()));
        Cause::unless(u64::from(id) < extent.area(), format_args!("the layer's tileset has no tile {id}"))?;
        let [x, y] = [id % extent.width, id / extent.width].map(|index| (padding.u32() + index * step) as i32);
        self.number(Rect::from_xywh(x, y, side.0 as i32, side.0 as i32), [false; 2], 1.0)
    }

    fn number(&mut self, source: Rect, flip: [bool; 2], opacity: f64) -> Result<u32, Cause> {
        let key = (source, flip, opacity.to_bits());
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        self.files.reserve_cells(1)?;
        // With these, it hangs from its top-left corner both as an object and on a baseline of 0.
        let alignment = [0.0, 1.0];
        let offset = [0.0, source.height().into()];
        self.tiles.push(Some(MapTile { flip, opacity, alignment, offset, ..MapTile::still(self.part(source)?) }));
        Ok(*self.numbers.entry(key).or_insert(self.tiles.len() as u32 - 1))
    }

    /// Where a tile runs off its image, LDtk shows the pixels of the edge.
    fn part(&self, rect: Rect) -> Result<ImagePart, Cause> {
        let whole = ImagePart::whole(self.image.clone());
        if whole.rect.contains(rect) {
            return Ok(ImagePart { rect, ..whole });
        }
        self.files.reserve_pixels(rect.size())?;
        let nearest = |start: i32, step: u32, end: i32| (start + step as i32).clamp(0, end - 1) as u32;
        let pixel =
            |x, y| self.image[(nearest(rect.left, x, whole.rect.right), nearest(rect.top, y, whole.rect.bottom))];
        Ok(ImagePart::whole(Arc::new(RgbaImage::from_fn(rect.size().width, rect.size().height, pixel))))
    }
}

/// Where LDtk draws a tile's top-left, for a grid's step and a tile's side. It is the tile's own place, unless the
/// two differ or the layer has a pivot.
fn corner(
    tile: &TileSpec,
    flip: [bool; 2],
    is_by_hand: bool,
    layer: &LayerDefinition,
    [step, side]: [f64; 2],
) -> [i32; 2] {
    let pivot = [layer.tile_pivot_x.0, layer.tile_pivot_y.0];
    // A point of the tile is put on a point of the square. For tiles placed by hand, LDtk takes both shares of the
    // square from the pivot's x.
    let (of_square, of_tile) = if is_by_hand { ([pivot[0]; 2], pivot) } else { (pivot, [0.0; 2]) };
    [0, 1].map(|axis| {
        let shift = match flip[axis] {
            false => of_square[axis] * step - of_tile[axis] * side,
            true => (of_square[axis] + 1.0) * step - (1.0 - of_tile[axis]) * side,
        };
        (tile.px[axis].0 + round(shift)) as i32
    })
}

/// The squares of a layer's grid, as they fill.
struct Squares {
    extent: Size,
    step: i32,
    tiles: Vec<u32>,
    /// Whether any tile lies on each, on the grid or not.
    is_covered: Vec<bool>,
}

impl Squares {
    fn new(level: Size, step: u32, files: &Files) -> Result<Self, Cause> {
        let extent = Size::new(level.width.div_ceil(step), level.height.div_ceil(step));
        files.reserve_tiles(extent.area())?;
        let count = extent.area() as usize;
        Ok(Self { extent, step: step as i32, tiles: vec![NO_TILE; count], is_covered: vec![false; count] })
    }

    /// Takes a tile, which is no larger than a square, if it can be the first on one. Either way it covers some.
    fn try_to_hold(&mut self, area: Rect, tile: u32) -> bool {
        let [left, top, right, bottom] =
            [area.left, area.top, area.right - 1, area.bottom - 1].map(|edge| edge.div_euclid(self.step));
        let Some(touched) = Rect { left, top, right: right + 1, bottom: bottom + 1 }.intersection(self.extent.rect())
        else {
            return false;
        };
        let index = |column: i32, row: i32| row as usize * self.extent.width as usize + column as usize;
        let first = index(touched.left, touched.top);
        let is_on_grid = [area.left, area.top] == [touched.left, touched.top].map(|edge| edge * self.step);
        let is_held = is_on_grid && !self.is_covered[first];
        if is_held {
            self.tiles[first] = tile;
        }
        for row in touched.top..touched.bottom {
            self.is_covered[index(touched.left, row)..index(touched.right, row)].fill(true);
        }
        is_held
    }

    fn into_field(self) -> TileField {
        let pitch = Size::new(self.step as u32, self.step as u32);
        TileField {
            lattice: Lattice::orthogonal(self.extent, pitch, [false; 2]),
            is_infinite: false,
            origin: Point::default(),
            baseline: 0,
            chunks: vec![Chunk { area: self.extent.rect(), tiles: self.tiles }],
        }
    }
}
