//! Checks one sprite that the scene lists. It needs to know nothing of the others, so many are checked at once.

use super::{
    art::{self, check_anchor, check_pivot},
    fonts::tidy_text,
    layers::Layers,
    sheet::find_cell,
    sheets::Sheets,
    tracks,
};
use crate::{
    Result,
    input::{At, Locate},
    scene::{
        Track,
        format::{AnimationRef, SpriteSpec, TrackSpec},
        sprites::{
            Anchor, Art, Content, Cue, Properties, PropertyTrack, SceneSprite, Sheet, SpriteSetup, check_scale,
            with_properties,
        },
    },
};
use std::ops::Range;

/// What a sprite says that can be settled only when all of them are known.
pub(super) struct Links {
    pub id: Option<String>,
    pub sheet: Option<String>,
    pub parent: Option<String>,
    pub has_own_start: bool,
}

macro_rules! take_properties {
    (properties { $($(#[$doc:meta])* $key:ident: $Variant:ident($value:ty) -> $field:ty = $default:expr;)* }) => {
        /// The track of each property that `spec` still has.
        fn take_properties(spec: &mut SpriteSpec, at: At) -> Result<Box<[PropertyTrack]>> {
            let mut all = Vec::new();
            $(if let Some(TrackSpec(track)) = spec.$key.take() {
                tracks::check(&track, at.key(stringify!($key)))?;
                all.push(PropertyTrack::$Variant(track));
            })*
            Ok(all.into())
        }
    };
}
with_properties!(take_properties! {});

pub(super) fn load_sprite(
    mut spec: SpriteSpec,
    sheets: &Sheets,
    layers: &Layers,
    frames: u32,
    at: At,
) -> Result<(SceneSprite, Links)> {
    let setup = setup(&spec, sheets, layers, at)?;
    let life = spec.from.unwrap_or_default().u32()..spec.until.map_or(u32::MAX, |until| until.u32());
    at.key("until")
        .ensure(life.start <= life.end, format_args!("it is removed before it is added on frame {}", life.start))?;
    let sprite = SceneSprite {
        content: content(&mut spec, &setup, at)?,
        x: tracks::or_zero(spec.x.take(), at.key("x"))?,
        y: tracks::or_zero(spec.y.take(), at.key("y"))?,
        tracks: take_properties(&mut spec, at)?,
        life,
        setup,
    };
    check_scales(&sprite, sprite.life.start..sprite.life.end.min(frames), at)?;
    let SpriteSpec { id, sheet, parent, from, .. } = spec;
    Ok((sprite, Links { id, sheet, parent, has_own_start: from.is_some() }))
}

fn setup(spec: &SpriteSpec, sheets: &Sheets, layers: &Layers, at: At) -> Result<SpriteSetup> {
    let sheet = spec.sheet.as_deref().map(|name| sheets.number(name)).transpose().at(at.key("sheet"))?;
    let layer = layers.sprite_layer(spec.layer.as_deref(), spec.parent.is_some()).at(at.key("layer"))?;
    let align = spec.align.map(|align| align.0).unwrap_or_default();
    let wrap = spec.wrap.map(|wrap| wrap.u32());
    let art = art::art(sheets, sheet, spec.text.is_some(), align, wrap).at(at.key("sheet"))?;
    if let keys @ 1.. = spec.keys() & art::meaningless_keys(&art)
        && let Some((key, need)) = art::needs(keys).min_by_key(|&(key, _)| key != "text")
    {
        return Err(at.key(key).error(format_args!("{key:?} needs {need}")));
    }
    let anchor = spec.anchor.map(|anchor| anchor.0);
    check_anchor(anchor, &art).at(at.key("anchor"))?;
    Ok(SpriteSetup { art, anchor, layer, parent: None })
}

fn content(spec: &mut SpriteSpec, setup: &SpriteSetup, at: At) -> Result<Content> {
    if let Some(TrackSpec(texts)) = spec.text.take() {
        return tracks::look_up(texts, at.key("text"), |text| tidy_text(text)).map(Content::Text);
    }
    let Art::Cells(sheet) = &setup.art else { return Ok(Content::Cells { cell: Track::Constant(0), animation: None }) };
    let cell = match spec.cell.take() {
        Some(TrackSpec(cells)) => tracks::look_up(cells, at.key("cell"), |cell| find_cell(cell, sheet))?,
        None => Track::Constant(0),
    };
    let animation = spec.animation.take().map(|track| cues(track.0, sheet, at.key("animation"))).transpose()?;
    if setup.anchor == Some(Anchor::Pivot) {
        check_pivots(&cell, animation.as_ref(), sheet, at.key("anchor"))?;
    }
    Ok(Content::Cells { cell, animation })
}

fn cues(track: Track<AnimationRef>, sheet: &Sheet, at: At) -> Result<Track<Cue>> {
    let cue = |AnimationRef(name): &AnimationRef| {
        Ok(Cue { animation: name.as_deref().map(|name| sheet.animation_number(name)).transpose()?, began: 0 })
    };
    let mut track = tracks::look_up(track, at, cue)?;
    if let Track::List(cues) = &mut track {
        for index in 1..cues.len() {
            let goes_on = cues[index].animation == cues[index - 1].animation;
            cues[index].began = if goes_on { cues[index - 1].began } else { index as u32 };
        }
    }
    Ok(track)
}

fn check_pivots(cells: &Track<u32>, cues: Option<&Track<Cue>>, sheet: &Sheet, at: At) -> Result<()> {
    let mut animations: Vec<Option<u32>> =
        cues.map_or(vec![None], |cues| cues.values().map(|cue| cue.animation).collect());
    animations.sort_unstable();
    animations.dedup();
    let check = |animation: Option<u32>| match animation {
        Some(number) => sheet.animations[number as usize].cells().try_for_each(|cell| check_pivot(sheet, cell)),
        None => cells.values().try_for_each(|&cell| check_pivot(sheet, cell)),
    };
    animations.into_iter().try_for_each(check).at(at)
}

/// Holds the product of `scale` and each of `scale_x` and `scale_y` to the limit on each of `frames`.
fn check_scales(sprite: &SceneSprite, frames: Range<u32>, at: At) -> Result<()> {
    const ONE: &Track<f64> = &Track::Constant(Properties::DEFAULT.scale);
    let mut both = ONE;
    let mut stretches = [ONE; 2];
    for track in &sprite.tracks {
        match track {
            PropertyTrack::Scale(track) => both = track,
            PropertyTrack::ScaleX(track) => stretches[0] = track,
            PropertyTrack::ScaleY(track) => stretches[1] = track,
            _ => {}
        }
    }
    let largest = |track: &Track<f64>| track.range().map(f64::abs).into_iter().fold(0.0, f64::max);
    let from = frames.start;
    for (stretch, key) in stretches.into_iter().zip(["scale_x", "scale_y"]) {
        // Two tracks may never be at their largest together, so only a frame can convict them.
        if check_scale(largest(both) * largest(stretch)).is_err() {
            let at = at.key(if largest(both) >= largest(stretch) { "scale" } else { key });
            let rest = both.rests_from(from).max(stretch.rests_from(from));
            for frame in frames.clone().take_while(|&frame| frame <= rest) {
                if let Err(cause) = check_scale(both.mixed(frame, from) * stretch.mixed(frame, from)) {
                    return Err(at.error(format_args!("on frame {frame}, {cause}")));
                }
            }
        }
    }
    Ok(())
}
