//! One level, as a map.

use super::{
    background,
    format::{LayerDefinition, LayerInstance, LevelSpec, TilesetDefinition},
    layer::LayerTiles,
};
use crate::{
    Result,
    geometry::{Point, Size},
    import::{
        image,
        map::{Appearance, Map, MapLayer, MapRequest},
    },
    input::{At, Files, Locate, limits},
    raster::Rgb,
};
use rustc_hash::FxHashMap;

/// What `only` and reports call the background image. No layer's name has a space in it.
const BACKGROUND_NAME: &str = "background image";

/// What the levels of a project share.
pub(super) struct ProjectDefinitions {
    pub layers: FxHashMap<i64, LayerDefinition>,
    /// Each with its place in the file's list.
    pub tilesets: FxHashMap<i64, (usize, TilesetDefinition)>,
    pub background: Rgb,
}

pub(super) struct LevelReader<'a> {
    /// The top of the project's file, from whose folder every path leads.
    pub project: At<'a>,
    pub definitions: &'a ProjectDefinitions,
    pub request: MapRequest<'a>,
    pub files: &'a Files,
}

impl LevelReader<'_> {
    /// Reads the level at `at`. `in_project` is its entry in the project, which is the same unless it has its own file.
    pub fn read(&self, level: LevelSpec, at: At, in_project: At) -> Result<Map> {
        let size = Size::new(level.px_wid.u32(), level.px_hei.u32());
        let far_corner = Point::new(level.px_wid.0, level.px_hei.0);
        let mut map = Map {
            background: level.bg_color.map_or(self.definitions.background, |color| color.0),
            bounds: [Point::default(), far_corner],
            period: Ok(far_corner),
            parallax_origin: [0.0; 2],
            layers: Vec::new(),
            names: Vec::new(),
            tiles: vec![None],
            extra_tiles: Vec::new(),
        };
        if let Some(path) = &level.bg_rel_path {
            map.names.push(BACKGROUND_NAME.to_owned());
            if self.is_shown(BACKGROUND_NAME, true) {
                let image = in_project.key("bgRelPath").follow(path, |path| image::read(path, None, self.files))?;
                let placed = background::place(&level, image, self.files).at(at.key("__bgPos"))?;
                map.layers.extend(placed.map(|(offset, part)| MapLayer {
                    name: BACKGROUND_NAME.to_owned(),
                    appearance: Appearance { offset, ..Appearance::PLAIN },
                    parts: vec![part],
                }));
            }
        }
        let at = at.key("layerInstances");
        let too_many = format_args!("the level is over the limit of {} layers", limits::LAYERS);
        at.ensure(level.layer_instances.len() <= limits::LAYERS, too_many)?;
        for (index, layer) in level.layer_instances.iter().enumerate().rev() {
            map.names.push(layer.name.clone());
            if self.is_shown(&layer.name, layer.visible != Some(false)) {
                self.add_layer(layer, size, &mut map, at.index(index))?;
            }
        }
        Ok(map)
    }

    fn is_shown(&self, name: &str, is_visible: bool) -> bool {
        self.request.only.map_or(is_visible, |only| only.iter().any(|named| named == name))
    }

    /// Adds nothing for entities, a bare int grid or the editor's own icons.
    fn add_layer(&self, layer: &LayerInstance, level: Size, map: &mut Map, at: At) -> Result<()> {
        let definition = layer.layer_def_uid.and_then(|uid| self.definitions.layers.get(&uid.0));
        let definition = definition.copied().unwrap_or_default();
        let has_tiles = !(layer.grid_tiles.is_empty() && layer.auto_layer_tiles.is_empty());
        let uid = layer.tileset_uid.or(definition.tileset_def_uid).or(definition.auto_tileset_def_uid);
        let Some((place, tileset)) = uid.and_then(|uid| self.definitions.tilesets.get(&uid.0)) else {
            return at
                .key("__tilesetDefUid")
                .ensure(!has_tiles, "the layer has tiles, but the project has no such tileset");
        };
        let Some(path) = tileset.rel_path.as_ref().filter(|_| has_tiles || self.request.has_edits) else {
            return Ok(());
        };
        let read = |path: &_| image::read(path, None, self.files);
        let image = self.project.key("defs").key("tilesets").index(*place).key("relPath").follow(path, read)?;

        let mut tiles = LayerTiles::new(image, tileset, &mut map.tiles, self.files);
        let parts = tiles.lay_out(layer, &definition, level, self.request.repeats).at(at)?;
        map.extra_tiles = self.request.extra_tiles.iter().map(|&id| tiles.with_id(id)).collect();
        let appearance = Appearance {
            offset: [layer.offset_x, layer.offset_y].map(|offset| offset.0 as f64),
            parallax: [definition.parallax_factor_x, definition.parallax_factor_y].map(|factor| 1.0 - factor.0),
            opacity: layer.opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0)),
            ..Appearance::PLAIN
        };
        map.layers.push(MapLayer { name: layer.name.clone(), appearance, parts });
        Ok(())
    }
}
