//! A sprite of the scene file, checked and ready to be read at any frame.

use super::{
    pose::{Pose, check_scale, opacity_byte},
    sheet::Sheet,
};
use crate::{
    Result,
    geometry::{Point, round},
    input::{At, OpaqueColor, Real},
    raster::Transform,
    scene::format::{AnimationRef, CellRef, Number, SpriteSpec, Track},
};
use std::{ops::Range, sync::Arc};

pub(crate) struct Sprite {
    /// The frames on which it is there.
    pub life: Range<u32>,
    sheet: Arc<Sheet>,
    anchor: Option<[i32; 2]>,
    x: Track<Number>,
    y: Track<Number>,
    cell: Track<u32>,
    animation: Option<Track<Cue>>,
    /// Most sprites have none of these, and are read much faster without.
    effects: Option<Box<Effects>>,
}

#[derive(Clone, Copy)]
struct Cue {
    animation: Option<u32>,
    /// In a list: how far into it this animation began.
    began: u32,
}

struct Effects {
    z: Track<Number>,
    offset: [Track<Number>; 2],
    rotation: Track<Number>,
    scale: Track<Number>,
    stretch: [Track<Number>; 2],
    opacity: Track<Number>,
    tint: Track<OpaqueColor>,
    visible: Track<bool>,
    flip: [Track<bool>; 2],
}

/// Checks tracks and fills in their defaults, noting whether any was given.
struct Tracks<'a> {
    at: At<'a>,
    given: bool,
}

impl Tracks<'_> {
    fn mixed<T>(&mut self, key: &str, track: Option<Track<T>>, default: T) -> Result<Track<T>> {
        self.given |= track.is_some();
        let track = track.unwrap_or(Track::Constant(default));
        track.check(self.at.key(key)).map(|()| track)
    }

    fn number(&mut self, key: &str, track: Option<Track<Number>>, default: f64) -> Result<Track<Number>> {
        self.mixed(key, track, Real(default))
    }

    fn held<T: PartialEq>(&mut self, key: &str, track: Option<Track<T>>, default: T) -> Result<Track<T>> {
        let track = self.mixed(key, track, default)?;
        track.check_held(self.at.key(key)).map(|()| track)
    }
}

impl Sprite {
    pub fn new(spec: SpriteSpec, sheet: Arc<Sheet>, frames: u32, at: At) -> Result<Self> {
        let life = spec.from.unwrap_or_default().u32()..spec.until.map_or(u32::MAX, |until| until.u32());
        at.key("until")
            .ensure(life.start <= life.end, format_args!("it is removed before it is added on frame {}", life.start))?;
        let mut tracks = Tracks { at, given: false };
        let effects = Effects {
            z: tracks.number("z", spec.z, 0.0)?,
            offset: [tracks.number("offset_x", spec.offset_x, 0.0)?, tracks.number("offset_y", spec.offset_y, 0.0)?],
            rotation: tracks.number("rotation", spec.rotation, 0.0)?,
            scale: tracks.number("scale", spec.scale, 1.0)?,
            stretch: [tracks.number("scale_x", spec.scale_x, 1.0)?, tracks.number("scale_y", spec.scale_y, 1.0)?],
            opacity: tracks.number("opacity", spec.opacity, 1.0)?,
            tint: tracks.mixed("tint", spec.tint, OpaqueColor([255; 3]))?,
            visible: tracks.held("visible", spec.visible, true)?,
            flip: [tracks.held("flip_x", spec.flip_x, false)?, tracks.held("flip_y", spec.flip_y, false)?],
        };
        effects.check_scale(life.start..life.end.min(frames), at)?;
        let effects = tracks.given.then(|| Box::new(effects));
        let cell = tracks.held("cell", spec.cell, CellRef::Number(0))?;
        Ok(Self {
            life,
            anchor: spec.anchor.map(|anchor| anchor.map(|part| part.0 as i32)),
            x: tracks.number("x", spec.x, 0.0)?,
            y: tracks.number("y", spec.y, 0.0)?,
            cell: cell.try_map(at.key("cell"), |cell| sheet.use_cell(&cell))?,
            animation: spec.animation.map(|track| cues(track, &sheet, at.key("animation"))).transpose()?,
            effects,
            sheet,
        })
    }

    /// Whether a tint or an opacity may give colours that its cells do not have.
    pub fn mixes_colors(&self) -> bool {
        self.effects.as_ref().is_some_and(|effects| {
            opacity_byte(effects.opacity.range()[0]) < 255
                || !matches!(effects.tint, Track::Constant(OpaqueColor([255, 255, 255])))
        })
    }

    /// How it stands on `frame`, unless it is absent or invisible.
    #[inline]
    pub fn pose(&self, frame: u32) -> Option<Pose<'_>> {
        let from = self.life.contains(&frame).then_some(self.life.start)?;
        let number = |track: &Track<Number>| track.mixed(frame, from).0;
        let animated = self.animation.as_ref().and_then(|track| {
            let cue = track.held(frame, from);
            let age = (frame - from - cue.began).min(track.frames_since_key(frame).unwrap_or(u32::MAX));
            Some(self.sheet.animated(cue.animation?, age))
        });
        let mut pose = Pose {
            cell: animated.unwrap_or_else(|| &self.sheet.cells[*self.cell.held(frame, from) as usize]),
            position: Point::new(round(number(&self.x)), round(number(&self.y))),
            offset: Point::default(),
            z: 0.0,
            transform: Transform { anchor: self.anchor, ..Transform::IDENTITY },
        };
        if let Some(effects) = &self.effects {
            pose.z = number(&effects.z);
            pose.offset = Point::new(round(number(&effects.offset[0])), round(number(&effects.offset[1])));
            pose.transform = Transform {
                anchor: self.anchor,
                rotation: number(&effects.rotation),
                scale: effects.scale(frame, from),
                flip: effects.flip.each_ref().map(|flip| *flip.held(frame, from)),
                tint: effects.tint.mixed(frame, from).0,
                opacity: opacity_byte(number(&effects.opacity)),
            };
            return effects.visible.held(frame, from).then_some(pose);
        }
        Some(pose)
    }
}

impl Effects {
    fn scale(&self, frame: u32, from: u32) -> [f64; 2] {
        let both = self.scale.mixed(frame, from).0;
        self.stretch.each_ref().map(|stretch| both * stretch.mixed(frame, from).0)
    }

    fn check_scale(&self, frames: Range<u32>, at: At) -> Result<()> {
        let largest = |track: &Track<Number>| track.range().map(f64::abs).into_iter().fold(0.0, f64::max);
        for (axis, key) in ["scale_x", "scale_y"].into_iter().enumerate() {
            let [both, stretch] = [&self.scale, &self.stretch[axis]].map(largest);
            // Two tracks may never be at their largest together, so only a frame can convict them.
            if check_scale(both * stretch).is_err() {
                let at = at.key(if both >= stretch { "scale" } else { key });
                let rest = self.scale.rests_from(frames.start).max(self.stretch[axis].rests_from(frames.start));
                for frame in frames.clone().take_while(|&frame| frame <= rest) {
                    let scale = self.scale(frame, frames.start)[axis];
                    check_scale(scale).map_err(|cause| at.error(format_args!("on frame {frame}, {cause}")))?;
                }
            }
        }
        Ok(())
    }
}

fn cues(track: Track<AnimationRef>, sheet: &Sheet, at: At) -> Result<Track<Cue>> {
    track.check_held(at)?;
    let cue =
        |AnimationRef(name)| Ok(Cue { animation: name.map(|name| sheet.use_animation(&name)).transpose()?, began: 0 });
    let mut track = track.try_map(at, cue)?;
    if let Track::List(cues) = &mut track {
        for index in 1..cues.len() {
            let goes_on = cues[index].animation == cues[index - 1].animation;
            cues[index].began = if goes_on { cues[index - 1].began } else { index as u32 };
        }
    }
    Ok(track)
}
