//! Loads all the sprites of a scene and its trace, and settles what they say of each other.

use super::{
    Materials,
    ancestry::parents_first,
    check_count,
    fonts::Fonts,
    ids::Ids,
    layers::Layers,
    replay::Replay,
    sheets::Sheets,
    sprite::{Links, load_sprite},
    tracks,
};
use crate::{
    Result,
    geometry::Point,
    import::trace::Trace,
    input::{At, Locate, limits, try_map},
    scene::{
        format::{SpriteKey, SpriteSpec},
        sprites::{Art, Content, Part, Recording, SceneSprite, SpriteNumber, Sprites, parts},
    },
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;

/// One entry of a scene's `sprites`.
pub(in crate::scene) trait ListedSprite: Sync {
    fn spec(&self, at: At) -> Result<SpriteSpec>;
}

impl ListedSprite for &RawValue {
    fn spec(&self, at: At) -> Result<SpriteSpec> {
        at.parse(self.get())
    }
}

impl ListedSprite for SpriteSpec {
    fn spec(&self, _: At) -> Result<SpriteSpec> {
        Ok(self.clone())
    }
}

pub(super) struct SpriteLoader<'a> {
    pub sheets: &'a Sheets,
    pub layers: &'a Layers,
    pub materials: Materials<'a>,
    /// The id that the camera follows.
    pub followed: Option<&'a str>,
    pub top: At<'a>,
}

pub(super) struct LoadedSprites {
    pub sprites: Sprites,
    pub followed: Option<SpriteNumber>,
    /// From the trace, by rising frame.
    pub camera_moves: Vec<(u32, Point)>,
    pub notes: Vec<String>,
}

impl SpriteLoader<'_> {
    /// A trace comes with the path that the scene gives it.
    pub fn load(
        &self,
        entries: &[impl ListedSprite],
        trace: Option<(Trace<SpriteKey>, &str)>,
    ) -> Result<LoadedSprites> {
        let at = self.top.key("sprites");
        let at_trace = self.top.key("trace");
        check_count(entries.len(), limits::SPRITES, "sprites").at(at)?;
        let load = |index, entry: &dyn ListedSprite| {
            let at = at.index(index);
            load_sprite(entry.spec(at)?, self.sheets, self.layers, self.materials.frames, at)
        };
        let (mut listed, mut links): (Vec<_>, Vec<_>) =
            try_map(entries, |index, entry| load(index, entry))?.into_iter().unzip();

        // Either kind of sprite may name the other, so all are numbered before any is looked up.
        let mut ids = number(&listed, &mut links, at)?;
        let replay = match trace {
            Some((trace, path)) => Some((at_trace.follow(path, |_| Replay::new(trace, &mut ids))?, path)),
            None => None,
        };
        link_parents(&mut listed, &links, &ids, at)?;
        let followed = self.followed.map(|id| ids.number(id)).transpose().at(self.top.key("camera").key("follow"))?;

        let mut fonts = Fonts::new(self.sheets, self.materials.files);
        listed.iter().enumerate().try_for_each(|(index, sprite)| admit_texts(sprite, &mut fonts, at.index(index)))?;
        let (recording, notes) = match &replay {
            Some((replay, path)) => {
                at_trace.follow(path, |_| replay.record(self.sheets, self.layers, &ids, &listed, &mut fonts))?
            }
            None => (Recording::default(), Vec::new()),
        };

        // A sprite with no art is more often a forgotten sheet than meant, unless something has a use for it.
        let setups = listed.iter().map(|sprite| &sprite.setup).chain(&recording.setups);
        let is_used: FxHashSet<SpriteNumber> = setups.filter_map(|setup| setup.parent).chain(followed).collect();
        let is_idle = |(number, sprite): (_, &SceneSprite)| {
            matches!(sprite.setup.art, Art::Nothing) && !is_used.contains(&number)
        };
        if let Some(index) = (0..).zip(&listed).position(is_idle) {
            return Err(at.index(index).error("missing key \"sheet\" or \"text\""));
        }
        if let Some((replay, path)) = &replay {
            at_trace.follow(path, |_| replay.check_art(&recording, &is_used))?;
        }

        let sprites = Sprites::new(ids.list, listed, recording, fonts.finish(), &self.layers.sprite_layers);
        let what = "cells, glyphs and pieces of nine-slices on one frame";
        check_count(sprites.most_stamps as usize, limits::STAMPS, what).at(if replay.is_some() {
            at_trace
        } else {
            at
        })?;
        let camera_moves = replay.map(|(replay, _)| replay.camera_moves()).unwrap_or_default();
        Ok(LoadedSprites { sprites, followed, camera_moves, notes })
    }
}

/// A sprite that has no id is called after its sheet.
fn number(listed: &[SceneSprite], links: &mut [Links], at: At) -> Result<Ids> {
    let mut ids = Ids::default();
    let mut counts = FxHashMap::<&str, u32>::default();
    for (index, (sprite, Links { id, sheet, .. })) in listed.iter().zip(links).enumerate() {
        let stem = sheet.as_deref().unwrap_or(if matches!(sprite.content, Content::Text(_)) { "text" } else { "" });
        let count = counts.entry(stem).or_default();
        ids.add(id.take().unwrap_or_else(|| format!("{stem}#{count}")).into()).at(at.index(index).key("id"))?;
        *count += 1;
    }
    Ok(ids)
}

fn link_parents(listed: &mut [SceneSprite], links: &[Links], ids: &Ids, at: At) -> Result<()> {
    if links.iter().all(|links| links.parent.is_none()) {
        return Ok(());
    }
    for (index, (sprite, links)) in listed.iter_mut().zip(links).enumerate() {
        let parent = links.parent.as_deref().map(|id| ids.number(id));
        sprite.setup.parent = parent.transpose().at(at.index(index).key("parent"))?;
    }
    let count = listed.len();
    let listed_parent =
        |sprite: &SceneSprite| sprite.setup.parent.map(|parent| parent as usize).filter(|&at| at < count);
    let order = parents_first(count, |index| listed_parent(&listed[index]).map(|parent| (parent, 1)));
    for index in order.map_err(|(index, fault)| at.index(index).key("parent").error(fault))? {
        if let Some(parent) = listed_parent(&listed[index]).filter(|_| !links[index].has_own_start) {
            listed[index].life.start = listed[parent].life.start;
        }
    }
    Ok(())
}

fn admit_texts(sprite: &SceneSprite, fonts: &mut Fonts, at: At) -> Result<()> {
    let (Art::Text(style), Content::Text(texts)) = (&sprite.setup.art, &sprite.content) else { return Ok(()) };
    let number = sprite.number();
    tracks::each_value(texts, at.key("text"), |text| fonts.admit_text(style.font, text, number.is_some()))?;
    let Some(number) = number else { return Ok(()) };
    let is_shown = texts.values().flat_map(|text| parts(text)).any(|part| matches!(part, Part::Number { .. }));
    at.key("number").ensure(is_shown, "the text has no {} for it to fill")?;
    fonts.admit_numbers(style.font, number).at(at.key("number"))
}
