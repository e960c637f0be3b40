//! Lays out one layer of a map. Every error here is a cause.

use super::stance::{Stance, both, check_near, sides, split};
use crate::{
    geometry::{Lattice, Point, Rect, Size, round},
    import::tiled::{Chunk, Map, Object, Style, TileUse},
    input::Files,
    raster::Transform,
    scene::{
        scenery::{BLOCK, EMPTY, Figure, Grid, Numbers, Scatter, Spot, Tiles},
        sprites::{Animation, Clock, Sheet, opacity_byte},
    },
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// What the layers of one map share.
pub(super) struct Setting<'a> {
    pub map: &'a Map,
    /// One for each tileset, with a cell for each of its pictures.
    pub sheets: Vec<Arc<Sheet>>,
    pub files: &'a Files,
    pub fps: f64,
    /// The whole map and its repeats, as a lattice with one site.
    pub copies: Lattice,
}

pub(super) struct Builder<'a> {
    setting: &'a Setting<'a>,
    style: Style,
    /// The layer's offset, in whole pixels and a rest.
    pub offset: Point,
    rest: [f64; 2],
    pub tiles: Tiles,
    by_gid: FxHashMap<u32, u32>,
    by_stance: FxHashMap<(TileUse, [u64; 6]), u32>,
}

impl<'a> Builder<'a> {
    pub fn new(setting: &'a Setting, style: Style) -> Self {
        let ((offset, rest), (by_gid, by_stance)) = (split(style.offset), Default::default());
        Self { setting, style, offset, rest, tiles: Tiles::new(), by_gid, by_stance }
    }

    pub fn grid(&mut self, mut chunks: Vec<Chunk>) -> Result<Grid, String> {
        let Setting { map, copies, .. } = self.setting;
        let whole = map.projection.lattice.extent.rect();
        let grid = match &mut chunks[..] {
            [Chunk { area, gids }] if *area == whole => {
                gids.iter_mut().try_for_each(|gid| self.number(*gid).map(|number| *gid = number))?;
                Grid::dense(Lattice { repeat: copies.repeat, ..map.projection.lattice }, std::mem::take(gids))
            }
            [_, ..] if copies.repeat != [false; 2] => {
                return Err("it is not the map's size, so it cannot repeat".into());
            }
            chunks => self.sparse_grid(chunks, (!map.is_infinite).then_some(whole))?,
        };
        let to_first = grid.lattice.corner(grid.first) - grid.lattice.corner(Point::default());
        self.offset = self.offset + map.projection.origin() + to_first;
        Ok(grid)
    }

    fn sparse_grid(&mut self, chunks: &[Chunk], at_least: Option<Rect>) -> Result<Grid, String> {
        let Setting { map, files, .. } = self.setting;
        // Starting on an even column and row keeps the stagger as it is.
        let area = chunks.iter().map(|chunk| chunk.area).chain(at_least).reduce(Rect::hull);
        let area = area.unwrap_or_default().snapped_outward(Size::new(BLOCK, BLOCK));
        let lattice = Lattice { extent: area.size(), ..map.projection.lattice };
        let mut grid = Grid { lattice, first: area.origin(), numbers: Numbers::Sparse(FxHashMap::default()) };
        let mut blocks = FxHashSet::default();
        for ([column, row], gid) in chunks.iter().flat_map(Chunk::tiles) {
            let site = [column - area.left, row - area.top].map(|index| index as u32);
            if blocks.insert(site.map(|index| index / BLOCK)) {
                files.reserve_tiles((BLOCK * BLOCK).into())?;
            }
            grid.set(site, self.number(gid)?);
        }
        Ok(grid)
    }

    pub fn scatter(&mut self, objects: &[Object]) -> Result<Scatter, String> {
        let spot = |object: &Object| self.spot(object).map_err(|cause| format!("object {}: {cause}", object.id));
        let spots: Vec<Spot> = objects.iter().map(spot).collect::<Result<_, _>>()?;
        Ok(Scatter::new(spots, &self.tiles, self.setting.copies.clone()))
    }

    /// A sheet's first cell, which repeats by its own size where `repeat` says, and otherwise with the map.
    pub fn image(&mut self, sheet: &Arc<Sheet>, repeat: [bool; 2]) -> Grid {
        let Lattice { extent, pitch: period, repeat: with_map, .. } = self.setting.copies;
        let [own, period] = [sheet.cells[0].size(), period].map(<[u32; 2]>::from);
        let pitch = [0, 1].map(|axis| if with_map[axis] && !repeat[axis] { period[axis] } else { own[axis] });
        let lattice = Lattice::orthogonal(extent, pitch.into(), [0, 1].map(|axis| repeat[axis] || with_map[axis]));
        let transform =
            Transform { tint: self.tint(), opacity: opacity_byte(self.style.opacity), ..Transform::IDENTITY };
        Grid::dense(lattice, vec![self.tiles.add_still(Figure::upright(sheet, 0, transform))])
    }

    /// The number of the tile that a global id puts on the grid.
    #[inline]
    pub fn number(&mut self, gid: u32) -> Result<u32, String> {
        match self.by_gid.get(&gid) {
            Some(&number) => Ok(number),
            None => self.add_to_grid(gid).inspect(|&number| _ = self.by_gid.insert(gid, number)),
        }
    }

    fn add_to_grid(&mut self, gid: u32) -> Result<u32, String> {
        let Map { catalog, projection, .. } = self.setting.map;
        let Some(tile) = catalog.find(gid)? else { return Ok(EMPTY) };
        let stance = Stance {
            pivot: [self.rest[0], self.rest[1] + f64::from(projection.cell.height)],
            size: if catalog.tilesets[tile.tileset].fits_grid { sides(projection.tile) } else { self.size_of(tile) },
            alignment: [0.0, 1.0],
            rotation: 0.0,
            tint: self.tint(),
            opacity: opacity_byte(self.style.opacity),
        };
        self.add(tile, stance)
    }

    fn spot(&mut self, object: &Object) -> Result<Spot, String> {
        let (&Object { id, tile, size, rotation, .. }, map) = (object, self.setting.map);
        let (position, natural) = (map.projection.locate(object.position), self.size_of(tile));
        check_near(position)?;
        let (corner, pivot) = split(both(|axis| position[axis] + self.rest[axis]));
        let stance = Stance {
            pivot,
            size: both(|axis| if size[axis] == 0.0 { natural[axis] } else { size[axis] }),
            alignment: map.catalog.tilesets[tile.tileset].alignment.unwrap_or(map.projection.alignment()),
            rotation,
            tint: self.tint(),
            opacity: opacity_byte(self.style.opacity * object.opacity.clamp(0.0, 1.0)),
        };
        let key = (tile, stance.key());
        let number = self.by_stance.get(&key).copied().map_or_else(|| self.add(tile, stance), Ok)?;
        self.by_stance.insert(key, number);
        Ok(Spot { id, corner: [corner.x as i32, corner.y as i32], tile: number })
    }

    /// Each frame of an animated tile fills the same box, whatever its own size.
    fn add(&mut self, tile: TileUse, stance: Stance) -> Result<u32, String> {
        let Setting { map, sheets, files, fps, .. } = self.setting;
        let (tileset, sheet) = (&map.catalog.tilesets[tile.tileset], &sheets[tile.tileset]);
        let mut still = |picture| {
            files.reserve_cells(1)?;
            let figure = stance.figure(TileUse { picture, ..tile }, tileset, sheet, map.projection.is_hexagonal)?;
            Ok(self.tiles.add_still(figure))
        };
        let Some(frames) = tileset.animations.get(&tile.picture) else { return still(tile.picture) };
        let step = |&(id, milliseconds)| {
            let picture = tileset.picture(id).map_err(|cause| format!("in an animation, {cause}"))?;
            Ok((still(picture)?, milliseconds))
        };
        let steps: Vec<_> = frames.iter().map(step).collect::<Result<_, String>>()?;
        Ok(self.tiles.add_animated(Animation::looping(steps, Clock::Milliseconds { fps: *fps })))
    }

    fn size_of(&self, tile: TileUse) -> [f64; 2] {
        sides(self.setting.sheets[tile.tileset].cells[tile.picture as usize].size())
    }

    fn tint(&self) -> [u8; 3] {
        self.style.tint.map(|channel| round(channel * 255.0) as u8)
    }
}
