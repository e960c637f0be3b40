//! Sorts a scene file's scenery and sprites into the backdrop and the layers above it.

use super::{map, tiling};
use crate::{
    Result,
    geometry::Size,
    input::{At, Cause, Files, Locate, Location, OneOrMany, limits, try_map, unknown},
    scene::{
        format::{LayerSpec, SpriteSpec},
        scenery::Scenery,
        sprites::{LayerStyle, Sheets, Sprite, SpriteLayer},
    },
};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

#[derive(Default)]
pub(crate) struct Layers {
    pub backdrop: Vec<Scenery>,
    /// The scenery above the backdrop. Each knows its place among the sprite layers, and they know theirs.
    pub scenery: Vec<Scenery>,
    pub sprites: Vec<SpriteLayer>,
    sprite_layer_numbers: FxHashMap<String, usize>,
}

/// What layers are made from.
pub(crate) struct Materials<'a> {
    pub sheets: &'a mut Sheets,
    pub files: &'a Files,
    pub view: Size,
    pub fps: f64,
    pub frames: u32,
}

impl Layers {
    /// A backdrop with nothing above it.
    pub fn of_backdrop(backdrop: Vec<Scenery>) -> Self {
        Self { backdrop, ..Self::default() }
    }

    pub fn new(
        backdrop: Option<OneOrMany<LayerSpec>>,
        above: Option<Vec<LayerSpec>>,
        materials: &mut Materials,
        top: At,
    ) -> Result<Self> {
        let mut layers = Self::default();
        let at = top.key("backdrop");
        match backdrop {
            None => {}
            Some(OneOrMany::One(spec)) => layers.backdrop = materials.scenery(&spec, at)?,
            Some(OneOrMany::Many(specs)) => {
                check_count(specs.len(), limits::LAYERS, "layers", at)?;
                for (index, spec) in specs.iter().enumerate() {
                    layers.backdrop.extend(materials.scenery(spec, at.index(index))?);
                    check_count(layers.backdrop.len(), limits::LAYERS, "layers", at)?;
                }
            }
        }
        let Some(specs) = above else {
            layers.sprites.push(SpriteLayer::new(LayerStyle { layer: 0, parallax: [1.0; 2], sorts_by_y: false }));
            return Ok(layers);
        };
        let at = top.key("layers");
        check_count(specs.len(), limits::LAYERS, "layers", at)?;
        for (index, spec) in specs.iter().enumerate() {
            if spec.sheet.is_none() && spec.map.is_none() {
                layers.add_sprite_layer(spec, at.index(index))?;
            } else {
                for scenery in materials.scenery(spec, at.index(index))? {
                    layers.scenery.push(Scenery { layer: layers.next_place(), ..scenery });
                }
                check_count(layers.scenery.len(), limits::LAYERS, "layers", at)?;
            }
        }
        // Each of these is a stamp on every frame.
        let tiles: u64 = layers.scenery.iter().map(|scenery| scenery.crowd(materials.view)).sum();
        check_count(tiles as usize, limits::SPRITE_TILES, "tiles in view above the backdrop", at)?;
        Ok(layers)
    }

    fn next_place(&self) -> u32 {
        (self.scenery.len() + self.sprites.len()) as u32
    }

    fn add_sprite_layer(&mut self, spec: &LayerSpec, at: At) -> Result<()> {
        let LayerSpec { tiles, only, offset, opacity, repeat, edits, .. } = spec;
        let given =
            [tiles.is_some(), only.is_some(), offset.is_some(), opacity.is_some(), repeat.is_some(), edits.is_some()];
        for (key, given) in ["tiles", "only", "offset", "opacity", "repeat", "edits"].into_iter().zip(given) {
            at.key(key).ensure(!given, format_args!("{key:?} is for scenery, which needs a \"sheet\" or a \"map\""))?;
        }
        if let Some(name) = &spec.name {
            let is_new = self.sprite_layer_numbers.insert(name.clone(), self.sprites.len()).is_none();
            at.key("name").ensure(is_new, format_args!("there is already a sprite layer called {name:?}"))?;
        }
        let style = LayerStyle { layer: self.next_place(), parallax: spec.parallax(), sorts_by_y: spec.sorts_by_y() };
        self.sprites.push(SpriteLayer::new(style));
        Ok(())
    }

    /// The sprite layer of this name, or the first. The error is the cause.
    pub fn sprite_layer_number(&self, name: Option<&str>) -> Result<usize, String> {
        let numbers = &self.sprite_layer_numbers;
        match name {
            Some(name) => numbers.get(name).copied().ok_or_else(|| unknown("sprite layer", name, numbers.keys())),
            None if self.sprites.is_empty() => {
                Err("\"layers\" has only scenery; add a sprite layer like {\"name\": \"actors\"}".into())
            }
            None => Ok(0),
        }
    }

    /// Returns each sprite's place in the list, by its id.
    pub fn add_sprites(
        &mut self,
        specs: &[&RawValue],
        sheets: &Sheets,
        frames: u32,
        at: At,
    ) -> Result<FxHashMap<String, usize>> {
        check_count(specs.len(), limits::SPRITES, "sprites", at)?;
        let resolve = |index, text: &&RawValue| {
            let at = at.index(index);
            let mut spec: SpriteSpec = at.parse(text.get())?;
            let sheet = sheets.number(&spec.sheet).map_err(|cause| at.key("sheet").error(cause))?;
            let layer =
                self.sprite_layer_number(spec.layer.as_deref()).map_err(|cause| at.key("layer").error(cause))?;
            let names = (spec.id.take(), std::mem::take(&mut spec.sheet));
            Ok((names, sheet, layer, Sprite::new(spec, sheets.all[sheet].clone(), frames, at)?))
        };
        let (mut ids, mut counts) = (FxHashMap::default(), vec![0; sheets.all.len()]);
        for (index, ((id, sheet_name), sheet, layer, sprite)) in try_map(specs, resolve)?.into_iter().enumerate() {
            let id = id.unwrap_or_else(|| format!("{sheet_name}#{}", counts[sheet]));
            counts[sheet] += 1;
            if let Some(earlier) = ids.insert(id.clone(), index) {
                return Err(at
                    .index(index)
                    .key("id")
                    .error(format_args!("the id {id:?} is already that of sprites[{earlier}]")));
            }
            self.sprites[layer].push(id, sprite);
        }
        Ok(ids)
    }
}

impl Materials<'_> {
    fn scenery(&mut self, spec: &LayerSpec, at: At) -> Result<Vec<Scenery>> {
        at.key("sort").ensure(spec.sort.is_none(), "\"sort\" is for sprite layers, not scenery")?;
        match (&spec.sheet, &spec.map) {
            (Some(name), None) => {
                at.key("only").ensure(spec.only.is_none(), "\"only\" goes with \"map\"")?;
                let sheet = self.sheets.number(name).map_err(|cause| at.key("sheet").error(cause))?;
                Ok(vec![tiling::tile(spec, &self.sheets.all[sheet], self.view, self.files, at)?])
            }
            (None, Some(path)) => map::scenery(path, spec, self, at),
            _ => Err(at.error("scenery needs exactly one of \"sheet\" and \"map\"")),
        }
    }
}

fn check_count(count: usize, limit: usize, what: &str, at: impl Location) -> Result<()> {
    Cause::unless(count <= limit, format_args!("{count} {what} are over the limit of {limit}")).at(at)
}
