//! Sheets, text and parents: what each sprite is on a frame.
//!
//! A sprite is either *listed* in the scene, with tracks, or *recorded* in a trace, with a row for each frame. On a
//! given frame both kinds give a [`Pose`]. Its parents then carry the pose into the plane (`family`), and the
//! painter of its layer turns it into stamps (`stamper`): one for a cell, or one for each glyph or piece of a
//! nine-slice.

mod animation;
mod family;
mod font;
mod layer;
mod lifetimes;
mod nine_slice;
mod pose;
mod properties;
mod recording;
mod sheet;
mod sprite;
mod stamper;
mod text;

pub(crate) use animation::{Animation, Clock, there_and_back};
pub(super) use font::{Font, Glyph};
pub(super) use layer::{LayerStyle, SpriteLayer};
pub(super) use nine_slice::NineSlice;
pub(super) use pose::{Anchor, Art, Pose, SpriteSetup, check_scale, opacity_byte, scroll};
pub(super) use properties::{Properties, Property, PropertyTrack, with_properties};
pub(super) use recording::{Look, RecordedRow, Recording};
pub(crate) use sheet::Sheet;
pub(super) use sprite::{Content, Cue, SceneSprite};
pub use text::Align;
pub(super) use text::{Part, TextStyle, parts};

use lifetimes::Lifetimes;
use rustc_hash::FxHashMap;

/// A sprite's place among those of its scene: the listed ones first, then the recorded ones.
pub(super) type SpriteNumber = u32;

/// All the sprites of a scene.
#[derive(Default)]
pub(crate) struct Sprites {
    /// By sprite.
    pub ids: Vec<Box<str>>,
    pub listed: Vec<SceneSprite>,
    pub recording: Recording,
    pub fonts: Vec<Font>,
    pub layers: Vec<SpriteLayer>,
    /// By sprite, whether it ever has a child.
    is_parent: Vec<bool>,
    /// The listed children of each parent.
    children: FxHashMap<SpriteNumber, Lifetimes>,
    /// The most stamps that they give on one frame, or a few more.
    pub most_stamps: u64,
}

impl Sprites {
    /// Indexes checked sprites by layer, by parent and by frame.
    pub fn new(
        ids: Vec<Box<str>>,
        listed: Vec<SceneSprite>,
        recording: Recording,
        fonts: Vec<Font>,
        styles: &[LayerStyle],
    ) -> Self {
        let mut by_layer = vec![Vec::new(); styles.len()];
        let mut by_parent = FxHashMap::<_, Vec<_>>::default();
        for (number, sprite) in (0..).zip(&listed) {
            if let Some(layer) = sprite.setup.layer {
                by_layer[layer as usize].push((number, sprite.life.clone()));
            }
            if let Some(parent) = sprite.setup.parent {
                by_parent.entry(parent).or_default().push((number, sprite.life.clone()));
            }
        }
        let mut is_parent = vec![false; ids.len()];
        for parent in by_parent.keys().copied().chain(recording.setups.iter().filter_map(|setup| setup.parent)) {
            is_parent[parent as usize] = true;
        }
        let members = by_layer.into_iter().zip(recording.rows_by_layer(styles.len()));
        let layer = |(&style, (listed, rows))| SpriteLayer { style, listed: Lifetimes::new(listed), rows };
        let stamps = listed.iter().map(|sprite| (sprite.life.clone(), sprite.most_stamps()));
        Self {
            most_stamps: lifetimes::most_at_once(stamps) + recording.most_stamps(),
            layers: styles.iter().zip(members).map(layer).collect(),
            children: by_parent.into_iter().map(|(parent, children)| (parent, Lifetimes::new(children))).collect(),
            is_parent,
            ids,
            listed,
            recording,
            fonts,
        }
    }

    /// How a sprite stands relative to its parent, if its own life or its rows put it on `frame`.
    fn own_pose(&self, sprite: SpriteNumber, frame: u32) -> Option<Pose<'_>> {
        match self.listed.get(sprite as usize) {
            Some(listed) => listed.life.contains(&frame).then(|| listed.pose(sprite, frame)),
            None => self.recording.find(sprite, frame).map(|row| self.recording.pose(row)),
        }
    }
}
