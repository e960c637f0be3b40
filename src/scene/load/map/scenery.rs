//! Builds scenery from a map: one piece for each part of each of its layers.

use super::layer::{LayerBuilder, MapArt};
use crate::{
    Result,
    geometry::{Lattice, Size},
    import::{
        MapSource,
        map::{LayerPart, Map, MapLayer, MapRequest, NO_TILE},
    },
    input::{At, Cause, Locate, Location, cause, limits, unknown},
    raster::Blend,
    scene::{
        format::{LayerSpec, TileRef},
        load::{Materials, tiling},
        scenery::{Layout, Scenery, SiteGrid},
    },
};

/// The layers of the map at `path` that `spec` asks for, with its options.
pub(in crate::scene::load) fn scenery(
    path: &str,
    spec: &LayerSpec,
    materials: &Materials,
    at: At,
) -> Result<Vec<Scenery>> {
    at.key("tiles").ensure(spec.tiles.is_none(), "\"tiles\" goes with \"sheet\"; a map has its own")?;
    let edited_ids = edited_ids(spec);
    let request = MapRequest {
        only: spec.only.as_deref(),
        extra_tiles: &edited_ids,
        until: (f64::from(materials.frames - 1) * 1000.0 / materials.fps) as u64,
        has_edits: spec.edits.is_some(),
        repeats: spec.repeat() != [false; 2],
        is_whole: false,
    };
    let files = materials.files;
    let source = at.key("map").follow(path, |path| MapSource::open(path, files))?;
    let level = source.find_level(spec.level.as_deref()).at(at.key("level"))?;
    let mut map = at.key("map").follow(path, |_| source.read(level, request, files))?;
    check_options(&map, spec, at)?;
    apply_options(&mut map, spec, at)?;
    let copies = copies(&map, spec.repeat()).at(at.key("repeat"))?;

    let edited_tiles = std::mem::take(&mut map.extra_tiles);
    let edit = |grid: &mut SiteGrid, builder: &mut LayerBuilder| {
        let number = |tile: &TileRef| match tile {
            TileRef::None => builder.number(NO_TILE),
            TileRef::Cell(id) => builder.number(edited_tiles[edited_ids.partition_point(|other| other < id)].clone()?),
            TileRef::Animation(_) => Err(cause!("a map's tiles have no names; give the tile's id")),
        };
        grid.edit(tiling::edits(spec, grid, at, number)?, &mut builder.tiles);
        Ok(())
    };
    build(map, copies, materials, edit, &at.key("map"))
}

/// The ids of the tiles that edits bring in, in rising order.
fn edited_ids(spec: &LayerSpec) -> Vec<u32> {
    let id = |tile: &TileRef| if let &TileRef::Cell(id) = tile { Some(id) } else { None };
    let mut ids: Vec<u32> = spec.edits.iter().flatten().filter_map(|edit| id(&edit.tile)).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn check_options(map: &Map, spec: &LayerSpec, at: At) -> Result<()> {
    if let Some((index, name)) = spec.only.iter().flatten().enumerate().find(|(_, name)| !map.names.contains(name)) {
        return Err(at.key("only").index(index).error(unknown("layer", name, &map.names)));
    }
    let parts = map.layers.iter().flat_map(|layer| &layer.parts);
    let tile_layers = parts.filter(|part| matches!(part, LayerPart::Tiles(_))).count();
    at.key("edits").ensure(
        tile_layers == 1 || spec.edits.as_ref().is_none_or(Vec::is_empty),
        format_args!("edits need one tile layer, but there are {tile_layers}; choose it with \"only\""),
    )
}

/// Gives each layer the scene's name, offset, parallax, opacity and blend mode.
fn apply_options(map: &mut Map, spec: &LayerSpec, at: At) -> Result<()> {
    let is_alone = map.layers.len() == 1;
    let offset = [spec.offset().x, spec.offset().y];
    for MapLayer { name, appearance, .. } in &mut map.layers {
        match &spec.name {
            Some(given) if is_alone => name.clone_from(given),
            Some(given) => *name = format!("{given}/{name}"),
            None => {}
        }
        for (axis, origin) in map.parallax_origin.into_iter().enumerate() {
            appearance.offset[axis] += offset[axis] as f64;
            appearance.offset[axis] -= (1.0 - appearance.parallax[axis]) * origin;
            appearance.parallax[axis] *= spec.parallax()[axis];
        }
        appearance.opacity *= spec.opacity();
        if appearance.blend == Blend::Normal {
            appearance.blend = spec.blend();
        }
        at.key("parallax").ensure(
            appearance.parallax.iter().all(|factor| factor.abs() <= limits::PARALLAX as f64),
            format_args!("with that of {name:?}, it is over the limit of {}", limits::PARALLAX),
        )?;
    }
    Ok(())
}

/// The whole map and its repeats, as a lattice with one site.
pub(super) fn copies(map: &Map, repeat: [bool; 2]) -> Result<Lattice, Cause> {
    let one = Size::new(1, 1);
    if repeat == [false; 2] {
        return Ok(Lattice::orthogonal(one, one, repeat));
    }
    let period = map.period.clone().map(|period| [period.x, period.y])?;
    Cause::unless(
        period.iter().all(|side| (1..=limits::MAP_COORDINATE).contains(side)),
        format_args!("only a map of 1 to {} pixels a side can repeat", limits::MAP_COORDINATE),
    )?;
    Ok(Lattice::orthogonal(one, period.map(|side| side as u32).into(), repeat))
}

pub(super) fn build(
    map: Map,
    copies: Lattice,
    materials: &Materials,
    edit: impl Fn(&mut SiteGrid, &mut LayerBuilder) -> Result<()>,
    blame: &dyn Location,
) -> Result<Vec<Scenery>> {
    let art = MapArt::new(map.tiles, &map.layers, copies, materials.fps, materials.files).at(blame)?;
    let mut all = Vec::new();
    for MapLayer { name, appearance, parts } in map.layers {
        let layer = format!("layer {name:?}");
        for part in parts {
            let mut builder = LayerBuilder::new(&art, appearance);
            let layout = match part {
                LayerPart::Tiles(field) => {
                    let mut grid = builder.grid(field).context(&layer).at(blame)?;
                    edit(&mut grid, &mut builder)?;
                    Layout::Grid(grid)
                }
                LayerPart::Objects(objects) => Layout::Scatter(builder.scatter(&objects).context(&layer).at(blame)?),
                LayerPart::Image { image, repeat } => Layout::Grid(builder.image(&image, repeat)),
            };
            let scenery = Scenery::new(name.clone(), builder.offset, appearance.parallax, layout, builder.tiles);
            scenery.check_density(materials.view).context(&layer).at(blame)?;
            all.push(scenery);
        }
    }
    Ok(all)
}
