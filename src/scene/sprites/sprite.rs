//! A sprite that the scene lists, checked and ready to be read at any frame.

use super::{Art, Pose, Properties, PropertyTrack, SpriteNumber, SpriteSetup, text};
use crate::scene::Track;
use std::ops::Range;

pub(crate) struct SceneSprite {
    /// The frames on which it is there, if its parent is.
    pub life: Range<u32>,
    pub setup: SpriteSetup,
    pub content: Content,
    pub x: Track<f64>,
    pub y: Track<f64>,
    /// The other properties that it gives. Most sprites give none, and pay for none.
    pub tracks: Box<[PropertyTrack]>,
}

/// Which part of its art a sprite shows.
pub(crate) enum Content {
    Cells { cell: Track<u32>, animation: Option<Track<Cue>> },
    Text(Track<Box<str>>),
}

/// A value of an animation track.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub animation: Option<u32>,
    /// In a list: how far into it this animation began.
    pub began: u32,
}

/// The values of the tracks that every sprite has.
#[derive(Clone, Copy)]
pub(super) struct Basics<'art> {
    cell: u32,
    text: &'art str,
    x: f64,
    y: f64,
}

impl SceneSprite {
    /// How it stands on a frame of its life.
    #[inline]
    pub fn pose(&self, sprite: SpriteNumber, frame: u32) -> Pose<'_> {
        self.tracked_pose(sprite, self.basics(frame), frame)
    }

    /// The same, given its `basics` on that frame.
    #[inline]
    pub(super) fn tracked_pose<'art>(&'art self, sprite: SpriteNumber, basics: Basics<'art>, frame: u32) -> Pose<'art> {
        let mut pose = self.plain_pose(sprite, basics);
        self.tracks.iter().for_each(|track| track.apply(frame, self.life.start, &mut pose.properties));
        pose
    }

    /// The same without its `tracks`. Inlined, the defaults are constants and cost nothing.
    #[inline(always)]
    pub(super) fn plain_pose<'art>(&'art self, sprite: SpriteNumber, basics: Basics<'art>) -> Pose<'art> {
        let Basics { cell, text, x, y } = basics;
        Pose { sprite, setup: &self.setup, cell, text, properties: Properties { x, y, ..Properties::DEFAULT } }
    }

    #[inline(always)]
    pub(super) fn basics(&self, frame: u32) -> Basics<'_> {
        let from = self.life.start;
        let (cell, text) = match &self.content {
            Content::Cells { cell, animation: None } => (*cell.held(frame, from), ""),
            Content::Cells { cell, animation: Some(cues) } => {
                (self.animated_cell(cues, frame).unwrap_or_else(|| *cell.held(frame, from)), "")
            }
            Content::Text(text) => (0, &**text.held(frame, from)),
        };
        Basics { cell, text, x: self.x.mixed(frame, from), y: self.y.mixed(frame, from) }
    }

    #[inline]
    fn animated_cell(&self, cues: &Track<Cue>, frame: u32) -> Option<u32> {
        let Art::Cells(sheet) = &self.setup.art else { return None };
        let cue = cues.held(frame, self.life.start);
        let age = (frame - self.life.start - cue.began).min(cues.frames_since_key(frame).unwrap_or(u32::MAX));
        Some(sheet.animations[cue.animation? as usize].cell(age))
    }

    /// The track that fills its text.
    pub fn number(&self) -> Option<&Track<f64>> {
        self.tracks.iter().find_map(|track| match track {
            PropertyTrack::Number(number) => Some(number),
            _ => None,
        })
    }

    pub(super) fn most_stamps(&self) -> u64 {
        match (&self.content, &self.setup.art) {
            (Content::Text(texts), _) => {
                let largest = self.number().map(|track| track.range().map(f64::abs)).map(|[a, b]| a.max(b));
                texts.values().map(|text| text::most_characters(text, largest)).max().unwrap_or(0)
            }
            (_, Art::Cells(sheet)) => sheet.stamps_for_a_cell(),
            _ => 0,
        }
    }
}
