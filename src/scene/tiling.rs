//! Builds scenery from a sheet and rows of tiles.

use super::{
    format::{CellRef, LayerSpec, TileRef},
    pose::opacity_byte,
    scenery::{Scenery, Tile},
    sheet::Sheet,
};
use crate::{
    Result,
    geometry::{Lattice, Point, Rect, Size, round},
    input::{At, Files, limits},
};
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, sync::Arc};

/// The distinct tiles of one layer. Number 0 is the empty one.
struct TileSet<'a> {
    sheet: &'a Arc<Sheet>,
    tiles: Vec<Tile>,
    numbers: FxHashMap<&'a TileRef, u32>,
    reach: Rect,
}

impl<'a> TileSet<'a> {
    fn number(&mut self, tile: &'a TileRef, at: At) -> Result<u32> {
        if let Some(&number) = self.numbers.get(tile) {
            return Ok(number);
        }
        let sheet = self.sheet;
        let (new, cells) = match tile {
            TileRef::None => return Ok(0),
            &TileRef::Cell(cell) => {
                sheet.use_cell(&CellRef::Number(cell)).map_err(|cause| at.error(cause))?;
                (Tile::Still(sheet.clone(), cell), vec![cell])
            }
            TileRef::Animation(name) => {
                let animation = sheet.use_animation(name).map_err(|cause| at.error(cause))?;
                (
                    Tile::Animated(sheet.clone(), animation),
                    sheet.animations[animation as usize].cells().collect(),
                )
            }
        };
        self.reach = cells
            .into_iter()
            .map(|cell| sheet.cells[cell as usize].size().rect())
            .fold(self.reach, Rect::hull);
        self.numbers.insert(tile, self.tiles.len() as u32);
        self.tiles.push(new);
        Ok(self.tiles.len() as u32 - 1)
    }
}

pub(super) fn tile(
    spec: &LayerSpec,
    sheet: &Arc<Sheet>,
    view: Size,
    files: &Files,
    at: At,
) -> Result<Scenery> {
    let once = vec![vec![TileRef::Cell(0)]];
    let rows = spec.tiles.as_ref().unwrap_or(&once);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    files.reserve_tiles(columns as u64 * rows.len() as u64).map_err(|cause| at.key("tiles").error(cause))?;
    let extent = Size::new(columns as u32, rows.len() as u32);

    let mut set =
        TileSet { sheet, tiles: vec![Tile::Empty], numbers: FxHashMap::default(), reach: Rect::default() };
    let mut grid = vec![0; columns * rows.len()];
    for (y, row) in rows.iter().enumerate() {
        for (x, tile) in row.iter().enumerate() {
            grid[y * columns + x] = set.number(tile, at.key("tiles").index(y).index(x))?;
        }
    }

    let mut histories = BTreeMap::new();
    for (index, edit) in spec.edits.iter().flatten().enumerate() {
        let (edits, [x, y]) = (at.key("edits"), edit.at.map(|index| index.0));
        let (at, inside) = (
            edits.index(index),
            (0..extent.width.into()).contains(&x) && (0..extent.height.into()).contains(&y),
        );
        at.key("at").ensure(inside, format_args!("[{x}, {y}] is outside the grid of {extent} tiles"))?;
        let site = y as usize * columns + x as usize;
        let history = histories.entry(site).or_insert_with(|| vec![(0, grid[site])]);
        history.push((edit.frame.u32(), set.number(&edit.tile, at.key("tile"))?));
    }
    let TileSet { mut tiles, reach, .. } = set;
    for (site, mut history) in histories {
        history.sort_by_key(|&(frame, _)| frame);
        grid[site] = tiles.len() as u32;
        tiles.push(Tile::Edited(history));
    }

    let is_restless = |&tile: &u32| matches!(tiles[tile as usize], Tile::Animated(..) | Tile::Edited(_));
    let [x, y] = spec.offset.unwrap_or_default().map(|part| round(part.0));
    let scenery = Scenery {
        name: spec.name.clone().unwrap_or_default(),
        layer: 0,
        offset: Point::new(x, y),
        parallax: spec.parallax(),
        opacity: opacity_byte(spec.opacity.map_or(1.0, |opacity| opacity.0)),
        lattice: Lattice::orthogonal(
            extent,
            sheet.cells[0].size(),
            spec.repeat.map_or([false; 2], |pair| pair.0),
        ),
        restless: (0..tiles.len() as u32).filter(is_restless).collect(),
        grid,
        tiles,
        reach,
    };
    check_density(&scenery, view).map_err(|cause| at.error(cause))?;
    Ok(scenery)
}

/// The cause, if tiles are so small or overlap so far that one frame would take too long.
fn check_density(scenery: &Scenery, view: Size) -> Result<(), String> {
    let (in_view, on_a_pixel) = (scenery.crowd(view), scenery.crowd(Size::new(0, 0)));
    if in_view > limits::TILES_IN_VIEW {
        Err(format!("the view would show {in_view} tiles of it, over the limit of {}", limits::TILES_IN_VIEW))
    } else if on_a_pixel > limits::TILE_OVERDRAW && scenery.lattice.repeat != [false; 2] {
        Err(format!(
            "its repeats would overlap {on_a_pixel} deep, over the limit of {}",
            limits::TILE_OVERDRAW
        ))
    } else {
        Ok(())
    }
}
