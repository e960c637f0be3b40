//! Builds scenery from a sheet and rows of tiles.

use super::Materials;
use crate::{
    Result,
    geometry::{Lattice, Size},
    input::{At, Cause, Locate},
    raster::Transform,
    scene::{
        format::{LayerSpec, TileRef},
        scenery::{EMPTY, Edit, Figure, Layout, Scenery, SiteGrid, Tiles},
        sprites::{Sheet, opacity_byte},
    },
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Numbers the distinct tiles of one layer.
struct SheetTiles<'a> {
    sheet: &'a Arc<Sheet>,
    transform: Transform,
    tiles: Tiles,
    stills: FxHashMap<u32, u32>,
    animations: FxHashMap<u32, u32>,
}

impl SheetTiles<'_> {
    fn number(&mut self, tile: &TileRef) -> Result<u32, Cause> {
        match tile {
            TileRef::None => Ok(EMPTY),
            &TileRef::Cell(cell) => Ok(self.still(self.sheet.cell_numbered(cell)?)),
            TileRef::Animation(name) => Ok(self.animated(self.sheet.animation_number(name)?)),
        }
    }

    fn still(&mut self, cell: u32) -> u32 {
        let add = || self.tiles.add_still(Figure::upright(self.sheet, cell, self.transform));
        *self.stills.entry(cell).or_insert_with(add)
    }

    fn animated(&mut self, animation: u32) -> u32 {
        if let Some(&number) = self.animations.get(&animation) {
            return number;
        }
        let of_tiles = self.sheet.animations[animation as usize].renumbered(|cell| self.still(cell));
        *self.animations.entry(animation).or_insert(self.tiles.add_animated(of_tiles))
    }
}

pub(super) fn tile(spec: &LayerSpec, sheet: &Arc<Sheet>, materials: Materials, at: At) -> Result<Scenery> {
    let once = vec![vec![TileRef::Cell(0)]];
    let rows = spec.tiles.as_ref().unwrap_or(&once);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    materials.files.reserve_tiles(columns as u64 * rows.len() as u64).at(at.key("tiles"))?;
    let extent = Size::new(columns as u32, rows.len() as u32);

    let transform = Transform { opacity: opacity_byte(spec.opacity()), blend: spec.blend(), ..Transform::IDENTITY };
    let mut set = SheetTiles {
        sheet,
        transform,
        tiles: Tiles::new(),
        stills: FxHashMap::default(),
        animations: FxHashMap::default(),
    };
    let mut numbers = vec![EMPTY; columns * rows.len()];
    for (y, row) in rows.iter().enumerate() {
        for (x, tile) in row.iter().enumerate() {
            numbers[y * columns + x] = set.number(tile).at(at.key("tiles").index(y).index(x))?;
        }
    }
    let mut grid = SiteGrid::dense(Lattice::orthogonal(extent, sheet.cells[0].size(), spec.repeat()), numbers);
    grid.edit(edits(spec, &grid, at, |tile| set.number(tile))?, &mut set.tiles);

    let name = spec.name.clone().unwrap_or_default();
    let scenery = Scenery::new(name, spec.offset(), spec.parallax(), Layout::Grid(grid), set.tiles);
    scenery.check_density(materials.view).at(at)?;
    Ok(scenery)
}

/// The edits of `spec`, checked against `grid`. `number` gives a tile's number, or a cause to refuse it.
pub(super) fn edits(
    spec: &LayerSpec,
    grid: &SiteGrid,
    at: At,
    mut number: impl FnMut(&TileRef) -> Result<u32, Cause>,
) -> Result<Vec<Edit>> {
    let at = at.key("edits");
    let mut edits = Vec::new();
    for (index, edit) in spec.edits.iter().flatten().enumerate() {
        let site = grid.site(edit.at.map(|index| index.0)).at(at.index(index).key("at"))?;
        let tile = number(&edit.tile).at(at.index(index).key("tile"))?;
        edits.push(Edit { frame: edit.frame.u32(), site, tile });
    }
    Ok(edits)
}
