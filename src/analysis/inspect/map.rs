//! What a map holds. A Tiled map's pictures are its tiles, and an LDtk project's are its levels.

use super::{
    Contents,
    contact_sheet::Thumbnail,
    contents::{LayerEntry, LevelContents, counted},
};
use crate::{
    Result,
    geometry::Size,
    import::{
        MapSource,
        map::{LayerPart, Map, MapRequest},
    },
    input::Files,
    scene::MapFile,
};
use std::path::Path;

/// The global ids that a contact sheet goes up to. A map gives no list of them, so each is asked for.
const MOST_TILES: u32 = 1 << 16;

pub(super) fn contents(path: &Path, with_pictures: bool, files: &Files) -> Result<Contents> {
    let source = MapSource::open(path, files)?;
    let request = MapRequest { is_whole: true, ..MapRequest::default() };
    if let MapSource::Tiled(_) = source {
        let ids: Vec<u32> = if with_pictures { (1..=MOST_TILES).collect() } else { Vec::new() };
        let map = source.read(0, MapRequest { extra_tiles: &ids, ..request }, files)?;
        let mut contents =
            Contents { kind: "map", size: Some(size_of(&map)), layers: layers(&map), ..Contents::default() };
        let thumbnail = |(id, number): (&u32, &Result<u32, _>)| {
            let tile = map.tiles[*number.as_ref().ok()? as usize].as_ref()?;
            Some(Thumbnail::of_cell(id, &tile.steps[0].0.to_cell()))
        };
        contents.own.thumbnails = ids.iter().zip(&map.extra_tiles).filter_map(thumbnail).collect();
        return Ok(contents);
    }

    let mut contents = Contents { kind: "project", ..Contents::default() };
    let project = with_pictures.then(|| MapFile::open(path)).transpose()?;
    for (place, name) in source.levels().into_iter().enumerate() {
        // Each level has the limits to itself, as it does when it is rendered.
        let of_level = Files::default();
        let map = source.read(place, request, &of_level)?;
        contents.inputs.extend(of_level.into_paths());
        contents.levels.push(LevelContents { name: name.to_owned(), size: size_of(&map), layers: layers(&map) });
        if let Some(project) = &project {
            let scene = project.still(Some(name))?;
            let picture = scene.frame(0)?;
            let pixel = |x, y| image::Pixel::to_rgba(&picture[(x, y)]).0;
            contents.own.thumbnails.push(Thumbnail::new(name, scene.size(), pixel));
        }
    }
    Ok(contents)
}

fn size_of(map: &Map) -> Size {
    let extent = map.bounds[1] - map.bounds[0];
    Size::from([extent.x, extent.y].map(|side| side.clamp(0, u32::MAX.into()) as u32))
}

/// Those that are drawn, and then the other names that `only` may give.
fn layers(map: &Map) -> Vec<LayerEntry> {
    let part = |part: &LayerPart| match part {
        LayerPart::Tiles(field) => counted(field.chunks.iter().map(|chunk| chunk.occupied().count()).sum(), "tile"),
        LayerPart::Objects(objects) => counted(objects.len(), "object"),
        LayerPart::Image { image, .. } => format!("an image of {}", image.rect.size()),
    };
    let drawn = map.layers.iter().map(|layer| {
        let parts: Vec<String> = layer.parts.iter().map(part).collect();
        LayerEntry {
            name: Some(layer.name.clone()),
            shows: if parts.is_empty() { "nothing".into() } else { parts.join(", ") },
        }
    });
    let drawn_names: rustc_hash::FxHashSet<&String> = map.layers.iter().map(|layer| &layer.name).collect();
    let others = map.names.iter().filter(|name| !drawn_names.contains(name));
    let others = others.map(|name| LayerEntry { name: Some(name.clone()), shows: "a group, or not drawn".into() });
    drawn.chain(others).collect()
}
