//! Builds scenery from a Tiled map: one piece for each of its layers.

mod builder;
mod stance;

use super::{layers::Materials, tiling};
use crate::{
    Error, Result,
    geometry::{Lattice, Pattern, Size},
    import::tiled::{Content, Document, Layer, Map},
    input::{At, limits, unknown},
    raster::Cell,
    scene::{
        format::{LayerSpec, TileRef},
        scenery::{EMPTY, Grid, Layout, Scenery},
        sprites::Sheet,
    },
};
use builder::{Builder, Setting};
use image::RgbaImage;
use stance::both;
use std::sync::Arc;

/// The layers of the map at `path` that `spec` asks for, with its options.
pub(super) fn scenery(path: &str, spec: &LayerSpec, materials: &mut Materials, at: At) -> Result<Vec<Scenery>> {
    at.key("tiles").ensure(spec.tiles.is_none(), "\"tiles\" goes with \"sheet\"; a map has its own")?;
    let (only, files, at_map) = (spec.only.as_deref(), materials.files, at.key("map"));
    let mut map = at_map.follow(path, |path| Map::read(&Document::open(path, files)?, only, files))?;
    if let Some((index, name)) = only.into_iter().flatten().enumerate().find(|(_, name)| !map.names.contains(name)) {
        return Err(at.key("only").index(index).error(unknown("layer", name, &map.names)));
    }
    let copies = copies(&map, spec.repeat()).map_err(|cause| at.key("repeat").error(cause))?;
    let tile_layers = map.layers.iter().filter(|layer| matches!(layer.content, Content::Tiles(_))).count();
    at.key("edits").ensure(
        tile_layers == 1 || spec.edits.as_ref().is_none_or(Vec::is_empty),
        format_args!("edits need one tile layer, but there are {tile_layers}; choose it with \"only\""),
    )?;

    let is_alone = map.layers.len() == 1;
    for Layer { name, style, .. } in &mut map.layers {
        match &spec.name {
            Some(given) if is_alone => name.clone_from(given),
            Some(given) => *name = format!("{given}/{name}"),
            None => {}
        }
        let (origin, offset) = (map.parallax_origin, [spec.offset().x, spec.offset().y]);
        style.offset =
            both(|axis| style.offset[axis] + offset[axis] as f64 - (1.0 - style.parallax[axis]) * origin[axis]);
        style.parallax = both(|axis| style.parallax[axis] * spec.parallax()[axis]);
        style.opacity *= spec.opacity();
        let too_fast = format_args!("with that of {name:?}, it is over the limit of {}", limits::PARALLAX);
        at.key("parallax")
            .ensure(style.parallax.iter().all(|factor| factor.abs() <= limits::PARALLAX as f64), too_fast)?;
    }
    let edit = |grid: &mut Grid, builder: &mut Builder| {
        let number = |tile: &TileRef| match tile {
            TileRef::None => Ok(EMPTY),
            &TileRef::Cell(gid) => builder.number(gid),
            TileRef::Animation(_) => Err("a map's tiles have no names; give the tile's global id".into()),
        };
        grid.edit(tiling::edits(spec, grid, at, number)?, &mut builder.tiles);
        Ok(())
    };
    build(map, copies, materials, edit, |cause| at_map.error(cause))
}

/// The layers of a map as the editor lines them up, without parallax. `fault` makes an error of a cause.
pub(super) fn whole(mut map: Map, materials: &mut Materials, fault: impl Fn(String) -> Error) -> Result<Vec<Scenery>> {
    map.layers.iter_mut().for_each(|layer| layer.style.parallax = [1.0; 2]);
    let copies = copies(&map, [false; 2]).map_err(&fault)?;
    build(map, copies, materials, |_, _| Ok(()), fault)
}

/// The whole map and its repeats, as a lattice with one site. The error is the cause.
fn copies(map: &Map, repeat: [bool; 2]) -> Result<Lattice, String> {
    let (Lattice { extent, pitch, pattern, .. }, one) = (&map.projection.lattice, Size::new(1, 1));
    let period = [(extent.width, pitch.width), (extent.height, pitch.height)]
        .map(|(count, step)| i64::from(count) * i64::from(step));
    if repeat == [false; 2] {
        Ok(Lattice::orthogonal(one, one, repeat))
    } else if map.is_infinite {
        Err("an infinite map has no size to repeat by".into())
    } else if *pattern == Pattern::Diamond {
        Err("an isometric map is a diamond, which cannot repeat along x or y".into())
    } else if period.iter().all(|side| (1..=limits::MAP_COORDINATE).contains(side)) {
        Ok(Lattice::orthogonal(one, period.map(|side| side as u32).into(), repeat))
    } else {
        Err(format!("only a map of 1 to {} pixels a side can repeat", limits::MAP_COORDINATE))
    }
}

fn build(
    mut map: Map,
    copies: Lattice,
    materials: &mut Materials,
    edit: impl Fn(&mut Grid, &mut Builder) -> Result<()>,
    fault: impl Fn(String) -> Error,
) -> Result<Vec<Scenery>> {
    let &mut Materials { files, view, fps, .. } = materials;
    let mut add_sheet = |pictures: &[(Arc<RgbaImage>, _)]| {
        let sheet =
            Arc::new(Sheet::new(pictures.iter().map(|(image, rect)| Cell::region(image.clone(), *rect)).collect()));
        materials.sheets.all.push(sheet.clone());
        sheet
    };
    let layers = std::mem::take(&mut map.layers);
    let sheets = map.catalog.tilesets.iter().map(|tileset| add_sheet(&tileset.pictures)).collect();
    let setting = Setting { map: &map, sheets, files, fps, copies };

    let build_layer = |Layer { name, style, content }| {
        let fault = |cause| fault(format!("layer {name:?}: {cause}"));
        let mut builder = Builder::new(&setting, style);
        let layout = match content {
            Content::Tiles(chunks) => {
                let mut grid = builder.grid(chunks).map_err(fault)?;
                edit(&mut grid, &mut builder)?;
                Layout::Grid(grid)
            }
            Content::Objects(objects) => Layout::Scatter(builder.scatter(&objects).map_err(fault)?),
            Content::Image { image, repeat } => {
                let whole = Size::new(image.width(), image.height()).rect();
                Layout::Grid(builder.image(&add_sheet(&[(image, whole)]), repeat))
            }
        };
        let scenery = Scenery::new(name.clone(), builder.offset, style.parallax, layout, builder.tiles);
        scenery.check_density(view).map_err(fault)?;
        Ok(scenery)
    };
    layers.into_iter().map(build_layer).collect()
}
