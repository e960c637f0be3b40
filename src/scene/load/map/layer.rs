//! Lays out one part of a map's layer.

use super::tile_box::{TileBox, both, check_near, sides, split};
use crate::{
    geometry::{Lattice, Point, Rect, Size, round},
    import::{
        image::ImagePart,
        map::{Appearance, Chunk, LayerPart, MapLayer, MapObject, MapTile, TileField},
    },
    input::{Cause, Files, Locate, cause},
    raster::Transform,
    scene::{
        scenery::{BLOCK, EMPTY, Figure, Numbers, Scatter, SiteGrid, Spot, Tiles},
        sprites::{Animation, Clock, Sheet, opacity_byte},
    },
};
use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// What the layers of one map share.
pub(super) struct MapArt<'a> {
    /// With a cell for each part of an image that the map shows.
    pub sheet: Arc<Sheet>,
    cell_numbers: FxHashMap<(*const RgbaImage, Rect), u32>,
    tiles: Vec<Option<MapTile>>,
    /// The whole map and its repeats, as a lattice with one site.
    copies: Lattice,
    fps: f64,
    files: &'a Files,
}

impl<'a> MapArt<'a> {
    pub fn new(
        tiles: Vec<Option<MapTile>>,
        layers: &[MapLayer],
        copies: Lattice,
        fps: f64,
        files: &'a Files,
    ) -> Result<Self, Cause> {
        let of_tiles = tiles.iter().flatten().flat_map(|tile| &tile.steps).map(|(image, _)| image);
        let of_layers = layers.iter().flat_map(|layer| &layer.parts).filter_map(|part| match part {
            LayerPart::Image { image, .. } => Some(image),
            _ => None,
        });
        let mut cells = Vec::new();
        let mut cell_numbers = FxHashMap::default();
        for part in of_tiles.chain(of_layers) {
            cell_numbers.entry((Arc::as_ptr(&part.image), part.rect)).or_insert_with(|| {
                cells.push(part.to_cell());
                cells.len() as u32 - 1
            });
        }
        files.reserve_cells(cells.len() as u64)?;
        Ok(Self { sheet: Arc::new(Sheet::new(cells)), cell_numbers, tiles, copies, fps, files })
    }

    fn cell(&self, part: &ImagePart) -> u32 {
        self.cell_numbers[&(Arc::as_ptr(&part.image), part.rect)]
    }
}

pub(super) struct LayerBuilder<'a> {
    art: &'a MapArt<'a>,
    appearance: Appearance,
    /// The layer's offset, in whole pixels and a rest.
    pub offset: Point,
    rest: [f64; 2],
    /// How far below a site's corner its tile stands.
    baseline: u32,
    pub tiles: Tiles,
    /// From the map's numbers for tiles to the layer's own.
    on_grid: FxHashMap<u32, u32>,
    as_objects: FxHashMap<(u32, [u64; 6]), u32>,
}

impl<'a> LayerBuilder<'a> {
    pub fn new(art: &'a MapArt, appearance: Appearance) -> Self {
        let (offset, rest) = split(appearance.offset);
        Self {
            art,
            appearance,
            offset,
            rest,
            baseline: 0,
            tiles: Tiles::new(),
            on_grid: FxHashMap::default(),
            as_objects: FxHashMap::default(),
        }
    }

    pub fn grid(&mut self, field: TileField) -> Result<SiteGrid, Cause> {
        let TileField { lattice, is_infinite, origin, baseline, mut chunks } = field;
        let repeat = self.art.copies.repeat;
        let whole = lattice.extent.rect();
        self.baseline = baseline;
        let grid = match &mut chunks[..] {
            [Chunk { area, tiles }] if *area == whole => {
                for run in tiles.chunk_by_mut(|tile, next| tile == next) {
                    run.fill(self.number(run[0])?);
                }
                SiteGrid::dense(Lattice { repeat, ..lattice }, std::mem::take(tiles))
            }
            [_, ..] if repeat != [false; 2] => return Err(cause!("it is not the map's size, so it cannot repeat")),
            chunks => self.sparse_grid(lattice, chunks, (!is_infinite).then_some(whole))?,
        };
        let to_first = grid.lattice.corner(grid.first) - grid.lattice.corner(Point::default());
        self.offset = self.offset + origin + to_first;
        Ok(grid)
    }

    fn sparse_grid(&mut self, lattice: Lattice, chunks: &[Chunk], at_least: Option<Rect>) -> Result<SiteGrid, Cause> {
        // Starting on an even column and row keeps the stagger as it is.
        let area = chunks.iter().map(|chunk| chunk.area).chain(at_least).reduce(Rect::hull);
        let area = area.unwrap_or_default().snapped_outward(Size::new(BLOCK, BLOCK));
        let lattice = Lattice { extent: area.size(), ..lattice };
        let mut grid = SiteGrid { lattice, first: area.origin(), numbers: Numbers::Sparse(FxHashMap::default()) };
        let mut blocks = FxHashSet::default();
        for ([column, row], tile) in chunks.iter().flat_map(Chunk::occupied) {
            let site = [column - area.left, row - area.top].map(|index| index as u32);
            if blocks.insert(site.map(|index| index / BLOCK)) {
                self.art.files.reserve_tiles((BLOCK * BLOCK).into())?;
            }
            grid.set(site, self.number(tile)?);
        }
        Ok(grid)
    }

    pub fn scatter(&mut self, objects: &[MapObject]) -> Result<Scatter, Cause> {
        let mut spots = Vec::new();
        for object in objects {
            spots.extend(self.spot(object).context(format_args!("object {}", object.id))?);
        }
        Ok(Scatter::new(spots, &self.tiles, self.art.copies.clone()))
    }

    /// An image, which repeats by its own size where `repeat` says, and otherwise with the map.
    pub fn image(&mut self, image: &ImagePart, repeat: [bool; 2]) -> SiteGrid {
        let Lattice { extent, pitch: period, repeat: with_map, .. } = self.art.copies;
        let [own, period] = [image.rect.size(), period].map(<[u32; 2]>::from);
        let pitch = [0, 1].map(|axis| if with_map[axis] && !repeat[axis] { period[axis] } else { own[axis] });
        let lattice = Lattice::orthogonal(extent, pitch.into(), [0, 1].map(|axis| repeat[axis] || with_map[axis]));
        let opacity = opacity_byte(self.appearance.opacity);
        let transform = Transform { tint: self.tint(), opacity, blend: self.appearance.blend, ..Transform::IDENTITY };
        let figure = Figure::upright(&self.art.sheet, self.art.cell(image), transform);
        SiteGrid::dense(lattice, vec![self.tiles.add_still(figure)])
    }

    /// The layer's number for one of the map's tiles, as it stands on the grid.
    #[inline]
    pub fn number(&mut self, tile: u32) -> Result<u32, Cause> {
        match self.on_grid.get(&tile) {
            Some(&number) => Ok(number),
            None => self.add_to_grid(tile).inspect(|&number| _ = self.on_grid.insert(tile, number)),
        }
    }

    fn add_to_grid(&mut self, tile: u32) -> Result<u32, Cause> {
        let Some(tile) = &self.art.tiles[tile as usize] else { return Ok(EMPTY) };
        let tile_box = TileBox {
            pivot: [self.rest[0], self.rest[1] + f64::from(self.baseline)],
            size: sides(tile.size_on_lattice),
            alignment: [0.0, 1.0],
            rotation: 0.0,
            tint: self.tint(),
            blend: self.appearance.blend,
            opacity: opacity_byte(self.appearance.opacity * tile.opacity),
        };
        self.add(tile, tile_box)
    }

    fn spot(&mut self, object: &MapObject) -> Result<Option<Spot>, Cause> {
        let &MapObject { id, position, size, rotation, opacity, .. } = object;
        let Some(tile) = &self.art.tiles[object.tile as usize] else { return Ok(None) };
        check_near(position)?;
        let (corner, pivot) = split(both(|axis| position[axis] + self.rest[axis]));
        let tile_box = TileBox {
            pivot,
            size: both(|axis| if size[axis] == 0.0 { sides(tile.size)[axis] } else { size[axis] }),
            alignment: tile.alignment,
            rotation,
            tint: self.tint(),
            blend: self.appearance.blend,
            opacity: opacity_byte(self.appearance.opacity * opacity * tile.opacity),
        };
        let key = (object.tile, tile_box.key());
        let number = self.as_objects.get(&key).copied().map_or_else(|| self.add(tile, tile_box), Ok)?;
        self.as_objects.insert(key, number);
        Ok(Some(Spot { id, corner: [corner.x as i32, corner.y as i32], tile: number }))
    }

    fn add(&mut self, tile: &MapTile, tile_box: TileBox) -> Result<u32, Cause> {
        let art = self.art;
        art.files.reserve_cells(tile.steps.len() as u64)?;
        let mut steps = Vec::new();
        for (image, milliseconds) in &tile.steps {
            let figure = tile_box.figure(tile, &art.sheet, art.cell(image))?;
            // A last step of no length still has to be reached.
            steps.push((self.tiles.add_still(figure), (*milliseconds).max(1)));
        }
        if let [(still, _)] = steps[..] {
            return Ok(still);
        }
        let animation = Animation::looping(steps, Clock::Milliseconds { fps: art.fps });
        let period = animation.period();
        Ok(self.tiles.add_animated(if tile.loops { animation } else { animation.stopping_at(period) }))
    }

    fn tint(&self) -> [u8; 3] {
        self.appearance.tint.map(|channel| round(channel * 255.0) as u8)
    }
}
