//! Sorts a scene's `backdrop` and `layers` into scenery and sprite layers.

use super::{Materials, check_count, map, sheets::Sheets, tiling, tracks};
use crate::{
    Result,
    input::{At, Cause, Locate, OneOrMany, cause, limits, unknown},
    scene::{
        Track,
        format::{LayerSpec, OffsetSpec, TrackSpec},
        scenery::{Motion, Scenery},
        sprites::LayerStyle,
    },
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Layers {
    pub backdrop: Vec<Scenery>,
    /// The scenery above the backdrop. Each knows its place among the sprite layers, and they know theirs.
    pub scenery: Vec<Scenery>,
    pub sprite_layers: Vec<LayerStyle>,
    sprite_layer_numbers: FxHashMap<String, u32>,
}

impl Layers {
    pub fn load(
        backdrop: Option<&OneOrMany<LayerSpec>>,
        above: Option<&[LayerSpec]>,
        sheets: &Sheets,
        materials: Materials,
        top: At,
    ) -> Result<Self> {
        let mut layers = Self::default();
        let at = top.key("backdrop");
        match backdrop {
            None => {}
            Some(OneOrMany::One(spec)) => layers.backdrop = scenery(spec, sheets, materials, at)?,
            Some(OneOrMany::Many(specs)) => {
                check_count(specs.len(), limits::LAYERS, "layers").at(at)?;
                for (index, spec) in specs.iter().enumerate() {
                    layers.backdrop.extend(scenery(spec, sheets, materials, at.index(index))?);
                    check_count(layers.backdrop.len(), limits::LAYERS, "layers").at(at)?;
                }
            }
        }
        let one_sprite_layer = [LayerSpec::default()];
        layers.add_above(above.unwrap_or(&one_sprite_layer), sheets, materials, top.key("layers"))?;
        Ok(layers)
    }

    fn add_above(&mut self, specs: &[LayerSpec], sheets: &Sheets, materials: Materials, at: At) -> Result<()> {
        check_count(specs.len(), limits::LAYERS, "layers").at(at)?;
        for (index, spec) in specs.iter().enumerate() {
            if spec.sheet.is_none() && spec.map.is_none() {
                self.add_sprite_layer(spec, at.index(index))?;
            } else {
                for scenery in scenery(spec, sheets, materials, at.index(index))? {
                    self.scenery.push(Scenery { layer: self.next_place(), ..scenery });
                }
                check_count(self.scenery.len(), limits::LAYERS, "layers").at(at)?;
            }
        }
        // Each of these is a stamp on every frame.
        let tiles: u64 = self.scenery.iter().map(|scenery| scenery.crowd(materials.view)).sum();
        check_count(tiles as usize, limits::SPRITE_TILES, "tiles in view above the backdrop").at(at)
    }

    fn next_place(&self) -> u32 {
        (self.scenery.len() + self.sprite_layers.len()) as u32
    }

    fn add_sprite_layer(&mut self, spec: &LayerSpec, at: At) -> Result<()> {
        let for_scenery = [
            ("tiles", spec.tiles.is_some()),
            ("level", spec.level.is_some()),
            ("only", spec.only.is_some()),
            ("offset", spec.offset.is_some()),
            ("opacity", spec.opacity.is_some()),
            ("blend", spec.blend.is_some()),
            ("repeat", spec.repeat.is_some()),
            ("edits", spec.edits.is_some()),
        ];
        if let Some((key, _)) = for_scenery.into_iter().find(|&(_, is_given)| is_given) {
            return Err(at
                .key(key)
                .error(format_args!("{key:?} is for scenery, which needs a \"sheet\" or a \"map\"")));
        }
        if let Some(name) = &spec.name {
            let is_new = self.sprite_layer_numbers.insert(name.clone(), self.sprite_layers.len() as u32).is_none();
            at.key("name").ensure(is_new, format_args!("there is already a sprite layer called {name:?}"))?;
        }
        let style = LayerStyle { place: self.next_place(), parallax: spec.parallax(), sorts_by_y: spec.sorts_by_y() };
        self.sprite_layers.push(style);
        Ok(())
    }

    /// The sprite layer that a sprite names. If it names none, that is the first, or `None` for its parent's.
    pub fn sprite_layer(&self, name: Option<&str>, has_parent: bool) -> Result<Option<u32>, Cause> {
        let numbers = &self.sprite_layer_numbers;
        match name.map(|name| (name, numbers.get(name))) {
            Some((_, Some(&number))) => Ok(Some(number)),
            Some((name, None)) => Err(unknown("sprite layer", name, numbers.keys())),
            None if has_parent => Ok(None),
            None if self.sprite_layers.is_empty() => {
                Err(cause!("\"layers\" has only scenery; add a sprite layer like {{\"name\": \"actors\"}}"))
            }
            None => Ok(Some(0)),
        }
    }
}

/// One piece for a sheet, or one for each layer of a map.
fn scenery(spec: &LayerSpec, sheets: &Sheets, materials: Materials, at: At) -> Result<Vec<Scenery>> {
    at.key("sort").ensure(spec.sort.is_none(), "\"sort\" is for sprite layers, not scenery")?;
    let motion = Arc::new(motion(spec, at)?);
    let mut pieces = match (&spec.sheet, &spec.map) {
        (Some(name), None) => {
            at.key("only").ensure(spec.only.is_none(), "\"only\" goes with \"map\"")?;
            at.key("level").ensure(spec.level.is_none(), "\"level\" goes with \"map\"")?;
            vec![tiling::tile(spec, sheets.cells(name).at(at.key("sheet"))?, materials, at)?]
        }
        (None, Some(path)) => map::scenery(path, spec, &materials, at)?,
        _ => return Err(at.error("scenery needs exactly one of \"sheet\" and \"map\"")),
    };
    pieces.iter_mut().for_each(|piece| piece.motion = motion.clone());
    Ok(pieces)
}

/// The offset and the opacity, where they are not constant.
fn motion(spec: &LayerSpec, at: At) -> Result<Motion> {
    let offset = spec.offset.as_ref().filter(|offset| offset.constant().is_none());
    match offset {
        None => {}
        Some(OffsetSpec::Together(track)) => tracks::check_form(track, at.key("offset"))?,
        Some(OffsetSpec::Apart(both)) => {
            (0..2).try_for_each(|axis| tracks::check(&both[axis], at.key("offset").index(axis)))?;
        }
    }
    let opacity = match &spec.opacity {
        None | Some(TrackSpec(Track::Constant(_))) => None,
        Some(TrackSpec(track)) => tracks::check(track, at.key("opacity")).map(|()| Some(track.clone()))?,
    };
    Ok(Motion { offset: offset.map(OffsetSpec::tracks), opacity })
}
